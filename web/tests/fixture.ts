import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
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
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    if (process.env.SCREENSHOTS) {
      const file = `${name}-${test.info().project.name}-${colorScheme}.png`;
      await page.screenshot({ path: join(process.env.SCREENSHOTS, file) });
    }
    // Only colours differ between the themes. The legacy mode saves opening a blank page for each run.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    // A program has asked for that to be faint.
    axe.exclude(".xterm-dim");
    const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    expect(serious, `${name} in the ${colorScheme} theme`).toEqual([]);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width, `the width of ${name}`).toBe(page.viewportSize()?.width);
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
