// The canvas with 50 cards, of which 10 print all the time. Each figure stands beside a baseline from the same run.

import type { Page } from "@playwright/test";
import { hideBars, screenOf, thing } from "../tests/canvas";
import { expect, test } from "../tests/fixture";
import { asAgent } from "../tests/outside";
import { rowsOf, startScript } from "../tests/sessions";
import { blankCards, droppedPanning, watchEchoes } from "./canvas-probes";
import { heading, percentile, row, SCALE } from "./figures";

const CARDS = 50 * SCALE;
const PRINTING = 10;
const FRAMES = 600;
const KEYS = 500;
const MINUTES = Number(process.env.MINUTES ?? 10);
const ZOOMS = [1, 0.5, 0.2];

const line = String.raw`printf '\033[32mCompiling\033[m the module of refunds, part \033[1m%s\033[m, with no warnings so far\n' $((++part))`;
/** Twenty lines a second, with no process started for the wait. */
const printing = `mkfifo ~/idle$$; exec 9<> ~/idle$$; while :; do ${line}; read -t 0.05 -u 9; done`;
const resting = `for _ in {1..60}; do ${line}; done; read -r`;
const counting = String.raw`stty -echo; while printf '\rkeys: %s' $((keys++)); read -rn 1; do :; done`;

test("the canvas meets its goals", async ({ world, browser, page, signIn }) => {
  test.setTimeout((MINUTES + 10 * SCALE) * 60_000);
  await world.addShop();
  await hideBars(world);
  // The first are laid out next to each other, so those that print are on screen with the one that is typed in.
  const typed = await startScript(world, "Typed", counting);
  for (let card = 1; card < CARDS; card++)
    await startScript(world, `Card ${card}`, card <= PRINTING ? printing : resting);
  const owner = await asAgent(world, await world.read(".agentboard/token"));
  await signIn(`/sessions/${typed}`);
  await expect(rowsOf(page).first()).toContainText("keys:");
  const alone = await echoes(page);

  const [dropped, echoed, blank] = [[], [], []] as [number[], number[], number[]];
  for (const zoom of ZOOMS) {
    await page.goto(new URL("/assets/none", page.url()).href);
    await owner("PATCH", "/canvas", { viewport: { x: 10, y: 10, zoom } });
    await page.goto(new URL("/canvas", page.url()).href);
    await thing(page, "Typed").click();
    await expect(screenOf(thing(page, "Typed"))).toContainText("keys:");
    await expect.poll(() => page.evaluate(blankCards)).toBe(0);
    await expect(page.locator('[data-connection="connecting"]')).toHaveCount(0);
    echoed.push(percentile(await echoes(page), 0.99));
    await page.keyboard.press("F6");
    dropped.push(await page.evaluate(droppedPanning, { frames: FRAMES }));
  }

  // Terminals come and go: it is zoomed in and out, and panned.
  const memory: number[] = [];
  await page.keyboard.type("0---");
  for (let minute = 0; minute < MINUTES; minute++) {
    for (const end = Date.now() + 60_000; Date.now() < end; ) {
      for (const step of [
        () => page.keyboard.type("----"),
        () => page.keyboard.type("===="),
        () => page.mouse.wheel(1400, 500),
        () => page.mouse.wheel(-1400, -500),
      ]) {
        await step();
        for (let look = 0; look < 10; look++) {
          blank.push(await page.evaluate(blankCards));
          await page.waitForTimeout(250);
        }
      }
    }
    memory.push(await megabytes(page));
  }

  await page.goto(new URL("/assets/none", page.url()).href);
  await page.setContent("<!doctype html><body>");
  heading(browser.version());
  for (const [index, zoom] of ZOOMS.entries()) {
    const plain = await page.evaluate(droppedPanning, { frames: FRAMES, plainZoom: zoom });
    row(`Frames dropped of ${FRAMES}, panning at ${zoom * 100}%`, dropped[index] ?? 0, plain, FRAMES / 50);
    row(`Key echo at ${zoom * 100}%, p99 (ms)`, echoed[index] ?? 0, percentile(alone, 0.99), 50);
  }
  const [first = 0, last = 0] = [memory[0], memory.at(-1)];
  row(`Page's memory after ${MINUTES} minutes and one (MB)`, last, first, Math.round(first * 1.15));
  row(
    `Blank cards in ${blank.length} looks`,
    blank.reduce((sum, count) => sum + count, 0),
    0,
    0,
  );
  console.log(`Memory by the minute (MB): ${memory.map((it) => it.toFixed(1)).join(" ")}`);
});

async function echoes(page: Page): Promise<number[]> {
  await page.evaluate(watchEchoes);
  const times: number[] = [];
  for (let key = 0; key < KEYS; key++) {
    await page.keyboard.press("a");
    times.push(await page.evaluate(() => window.echo));
    // As a fast typist, and at no fixed point of a frame.
    await page.waitForTimeout(40 + (key % 17));
  }
  return times;
}

/** Script objects, terminals' buffers and the document, after a collection. */
async function megabytes(page: Page): Promise<number> {
  const browser = await page.context().newCDPSession(page);
  await browser.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize, backingStorageSize } = await browser.send("Runtime.getHeapUsage");
  await browser.detach();
  return (usedSize + embedderHeapUsedSize + backingStorageSize) / 1e6;
}
