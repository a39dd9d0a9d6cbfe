import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { type Wish, World } from "./world";

export { expect };

interface Fixtures {
  /** Set with `test.use({ wish })`. */
  wish: Wish;
  world: World;
  /** Opens a path through a fresh sign-in link. */
  signIn: (path?: string) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  wish: [{}, { option: true }],

  world: async ({ wish }, use, info) => {
    const world = await World.start(wish);
    await use(world);
    // Its home is about to go.
    if (info.status !== info.expectedStatus)
      console.log(await world.read(".agentboard/daemon.log").catch(String));
    await world.end();
  },

  // Every journey also shows that nothing throws, breaks the content security policy or leaves this host.
  // It asks for the world so that the page is looked at before that ends.
  page: async ({ page, world: _ }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("dialog", (dialog) => faults.push(`A script opened a dialog: ${dialog.message()}`));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!/^(blob:|data:|http:\/\/(127\.0\.0\.1|localhost|board\.example):)/.test(request.url()))
        faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },

  signIn: async ({ world, page }, use) => {
    await use(async (path = "/") => {
      const link = new URL(await world.cli("url"));
      await page.goto(link.origin + path + link.hash);
      await expect(page.getByRole("navigation", { name: "Screens" })).toBeVisible();
    });
  },
});

/**
 * Checks the screen in both themes: axe finds nothing serious, and the page is no wider than the window.
 * With `SCREENSHOTS` set to a folder, it also leaves pictures there.
 */
export async function checkScreen(page: Page, name: string) {
  // Loading axe takes longer than running it, so a page gets it once.
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(`${axe.source};0`);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    if (process.env.SCREENSHOTS) {
      const file = `${name}-${test.info().project.name}-${colorScheme}.png`;
      await page.screenshot({ path: join(process.env.SCREENSHOTS, file) });
    }
    // Only colours differ between the themes.
    const serious = await violationsOf(page, colorScheme === "dark" ? ["color-contrast"] : undefined);
    expect(serious, `${name} in the ${colorScheme} theme`).toEqual([]);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width, `the width of ${name}`).toBe(page.viewportSize()?.width);
}

function violationsOf(page: Page, runOnly?: string[]) {
  return page.evaluate(async (runOnly) => {
    // A program has asked for that to be faint.
    const context = { exclude: ".xterm-dim" };
    const { axe: loaded } = window as unknown as { axe: typeof axe };
    const { violations } = await loaded.run(context, {
      resultTypes: ["violations"],
      runOnly,
      elementRef: true,
    });
    // A card's terminal scrolls until it has the card's size. The keyboard reaches it through the card.
    const isExcused = (id: string, element?: Element) =>
      id === "scrollable-region-focusable" && element?.matches(".canvas-card .xterm");
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes
          .filter(({ element }) => !isExcused(id, element))
          .map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
      );
  }, runOnly);
}

/** Composes text with an input method in the focused field, and confirms it with Enter. */
export async function compose(page: Page, text: string) {
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.imeSetComposition", {
    text,
    selectionStart: text.length,
    selectionEnd: text.length,
  });
  await browser.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    code: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await browser.send("Input.insertText", { text });
  await browser.send("Input.dispatchKeyEvent", {
    type: "keyUp",
    key: "Enter",
    code: "Enter",
    windowsVirtualKeyCode: 13,
  });
  await browser.detach();
}
