import type { Page } from "@playwright/test";
import { checkScreen, expect, test } from "./fixture";
import { rowsOf, startScript, terminalOf } from "./sessions";

/** Opens a session's page, and returns the size that it offered and the first frame that it got. */
async function join(page: Page, url: string) {
  const joined = new Promise<{ size: string; firstFrame: string }>((resolve) => {
    page.on("websocket", (socket) => {
      const { pathname, searchParams } = new URL(socket.url());
      if (!pathname.endsWith("/terminal")) return;
      const size = `${searchParams.get("rows")} ${searchParams.get("cols")}`;
      socket.once("framereceived", ({ payload }) => resolve({ size, firstFrame: payload.toString() }));
    });
  });
  await page.goto(url);
  return joined;
}

/** A headless page is never in the background by itself. */
function setHidden(page: Page, hidden: boolean) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

test("the program has the size of the viewer in control, and no other viewer changes it", async ({
  world,
  signIn,
  page: desktop,
  browser,
}) => {
  const id = await startScript(
    world,
    "Sizes",
    `{ trap 'stty size < /dev/tty >> ~/sizes' WINCH; : > ~/sizes; echo ready; gate never & while :; do wait; done; } &
     while read -r word; do echo "$word: $(stty size)"; done`,
  );
  await expect.poll(() => world.cli("session", "read", id)).toContain("ready");
  const sizes = async () => (await world.read("sizes")).trim().split("\n");
  const notice = (size: string) => `\x1b[8;${size.replace(" ", ";")}t`;
  await signIn("/sessions");
  const address = new URL(`/sessions/${id}`, desktop.url()).href;

  const wide = await join(desktop, address);
  expect(wide.firstFrame.slice(0, notice(wide.size).length)).toBe(notice(wide.size));
  await expect.poll(sizes).toEqual([wide.size]);

  const phone = await browser.newPage({
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
    storageState: await desktop.context().storageState(),
  });
  const narrow = await join(phone, address);
  expect(narrow.size).not.toBe(wide.size);
  expect(narrow.firstFrame.slice(0, notice(wide.size).length)).toBe(notice(wide.size));
  await expect(rowsOf(phone)).toHaveCount(Number.parseInt(wide.size, 10));
  await checkScreen(phone, "terminal-watched");

  // Turning the watching phone changes nothing.
  await phone.setViewportSize({ width: 844, height: 390 });
  await phone.setViewportSize({ width: 390, height: 844 });
  await desktop.keyboard.type("watched\n");
  await expect(terminalOf(phone)).toContainText(`watched: ${wide.size}`);
  expect(await sizes()).toEqual([wide.size]);

  await phone.getByRole("button", { name: "Fit to this window" }).tap();
  await expect.poll(sizes).toEqual([wide.size, narrow.size]);
  await expect(terminalOf(desktop)).toContainText("Sized for another window");

  await desktop.keyboard.type("typed\n");
  await expect(terminalOf(desktop)).toContainText(`typed: ${wide.size}`);
  await expect.poll(sizes).toEqual([wide.size, narrow.size, wide.size]);

  // A hidden viewer lets go, and neither its resizing nor its return takes the size back.
  await setHidden(desktop, true);
  await expect.poll(sizes).toEqual([wide.size, narrow.size, wide.size, narrow.size]);
  await desktop.setViewportSize({ width: 1000, height: 700 });
  await setHidden(desktop, false);
  await expect(desktop.getByRole("button", { name: "Fit to this window" })).toBeVisible();
  await terminalOf(phone).getByRole("textbox").pressSequentially("last\n");
  await expect(terminalOf(desktop)).toContainText(`last: ${narrow.size}`);
  expect(await sizes()).toHaveLength(4);
  await phone.close();
});
