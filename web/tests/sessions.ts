import { expect, type Locator, type Page } from "@playwright/test";
import type { World } from "./world";

export const markup = `<img src=x onerror=alert(1)><script>alert(2)</script>`;

/** Starts a session that runs a shell script, and returns its id. */
export async function startScript(world: World, title: string, script: string): Promise<string> {
  const file = `scripts/${crypto.randomUUID()}`;
  await world.write(file, script);
  const command = `exec bash ~/${file}`;
  return (
    await world.json<{ id: string }>("session", "start", "--agent", "script", "--title", title, command)
  ).id;
}

export function terminalOf(page: Page): Locator {
  return page.getByRole("region", { name: "Terminal", exact: true });
}

/** The rows of the terminal's screen. */
export function rowsOf(page: Page): Locator {
  return terminalOf(page).locator(".xterm-rows > div");
}

/** Drops or pastes a file, which no driver can take from the desktop. */
export function giveFile(target: Locator, how: "drop" | "paste", name: string, bytes: number) {
  return target.evaluate(
    (element, { how, name, bytes }) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes).fill(65)], name));
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      element.dispatchEvent(how === "drop" ? new DragEvent(how, init) : new ClipboardEvent(how, init));
    },
    { how, name, bytes },
  );
}

type Point = { x: number; y: number };

/** A terminal replaces its rows when it redraws, so an element may go between being found and measured. */
export async function middleOf(target: Locator): Promise<Point> {
  let middle: Point | undefined;
  await expect
    .poll(async () => {
      const box = await target.boundingBox();
      middle = box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : undefined;
      return middle;
    })
    .toBeDefined();
  return middle as Point;
}

/** A finger that can be held down and moved, which Playwright's `tap` cannot. */
export async function finger(page: Page) {
  const browser = await page.context().newCDPSession(page);
  const send = (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: Point[]) =>
    browser.send("Input.dispatchTouchEvent", { type, touchPoints });
  let at = { x: 0, y: 0 };
  return {
    async down(point: Point) {
      at = point;
      await send("touchStart", at);
    },
    async move(to: Point) {
      for (let left = 8; left > 0; left--) {
        at = { x: at.x + (to.x - at.x) / left, y: at.y + (to.y - at.y) / left };
        await send("touchMove", at);
      }
    },
    up: () => send("touchEnd"),
  };
}
