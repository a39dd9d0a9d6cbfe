// The web app on a board of 5,000 tasks. Each figure stands beside a baseline from the same run.

import { gzipSync } from "node:zlib";
import type { Browser, Page } from "@playwright/test";
import { expect, test } from "../tests/fixture";
import type { World } from "../tests/world";
import { heading, percentile, row, SCALE } from "./figures";
import { droppedFrames, seenOnScreen, seenOnSocket, usableAt } from "./probes";

const TASKS = 5000 * SCALE;
const LOADS = 7;
const CHANGES = 300;
const FRAMES = 600;

test("the web app meets its goals", async ({ world, browser, page, signIn }) => {
  await world.addShop();
  await world.cli("queue", "off");
  await world.cli("add", "The card that moves");
  await signIn("/board");
  const small = await loads(browser, page);
  await fillVault(world);
  await expect(page.getByRole("article", { name: "SHOP-2", exact: true })).toBeVisible();
  const large = await loads(browser, page);
  await page.reload();

  await expect(page.getByRole("article", { name: "SHOP-1", exact: true })).toBeVisible();
  await page.evaluate(seenOnScreen, "SHOP-1");
  const onScreen = await changes(world, page);
  const selector = '[data-status="done"] .column-scroller';
  const board = await page.evaluate(droppedFrames, { frames: FRAMES, selector });

  // The baselines are a page of the same origin, without the app.
  await page.goto(new URL("/assets/none", page.url()).href);
  await page.setContent("<!doctype html><body>");
  await page.evaluate(seenOnSocket, await world.read(".agentboard/token"));
  const onSocket = await changes(world, page);
  const plainList = await page.evaluate(droppedFrames, { frames: FRAMES, plainRows: TASKS });

  heading(browser.version());
  row("Change of state on screen, p99 (ms)", percentile(onScreen, 0.99), percentile(onSocket, 0.99), 100);
  row(`Board of ${TASKS} tasks usable, median (ms)`, large.milliseconds, small.milliseconds, 1000);
  row(`Frames dropped of ${FRAMES}, scrolling`, board, plainList, plainList);
  row("Script of the first screen, gzipped (KB)", large.kilobytes, 0, 300);
});

/** Opens the board with an empty cache. All script that it has asked for once it is quiet counts. */
async function loads(browser: Browser, signedIn: Page) {
  const storageState = await signedIn.context().storageState();
  const times: number[] = [];
  let bytes = 0;
  for (let load = 0; load < LOADS; load++) {
    const page = await browser.newPage({ storageState, viewport: signedIn.viewportSize() });
    const scripts: Promise<Buffer>[] = [];
    page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
    await page.addInitScript(usableAt);
    await page.goto(signedIn.url(), { waitUntil: "networkidle" });
    times.push(await page.evaluate(() => window.usable));
    bytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
    await page.close();
  }
  return { milliseconds: percentile(times, 0.5), kilobytes: bytes / 1000 };
}

/** Stops and queues a task in turn. Each time counts from when the engine changed its run's phase. */
async function changes(world: World, page: Page) {
  const headers = { authorization: `Bearer ${await world.read(".agentboard/token")}` };
  const times: number[] = [];
  for (let change = 0; change < CHANGES; change++) {
    const [action, status] = change % 2 ? ["queue", "todo"] : ["stop", "backlog"];
    const address = new URL(`/api/projects/shop/tasks/SHOP-1/${action}`, page.url());
    const { run } = await (await fetch(address, { method: "POST", headers })).json();
    times.push((await page.evaluate((status) => window.seen(status), status)) - Date.parse(run.since));
  }
  return times;
}

async function fillVault(world: World) {
  const statuses = [
    "backlog",
    "todo",
    "backlog",
    "in_progress",
    "in_review",
    "done",
    "done",
    "done",
    "done",
    "done",
  ];
  const description =
    "Users report a long pause, then an empty page. It happens once in twenty tries.\n\n".repeat(6);
  for (let number = 2; number <= TASKS; number++) {
    const text = `---
id: SHOP-${number}
title: Fix the export of ${number} rows${number % 3 ? "" : " for large accounts, after an upgrade"}
status: ${statuses[number % statuses.length]}
priority: ${["low", "medium", "high"][number % 3]}
assignee: agent
parent: null
order: ${number * 10}
blockedBy: []
labels: ${number % 4 ? "[]" : "[api, bug]"}
created: '2026-01-05T09:00:00.000Z'
updated: '2026-01-05T09:00:00.000Z'
version: 1
blocked: false
---
## Description
${description}
## Updates
### v1 — 2026-01-05T09:00:00.000Z — human
Summary: Task created.

Task text at this point:
${description}`;
    await world.write(`.agentboard/vault/projects/shop/tasks/SHOP-${number}.md`, text);
  }
}
