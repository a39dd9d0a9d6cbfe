// Where things are on the screens, as a user would find them.

import type { Locator, Page } from "@playwright/test";

export const card = (within: Page | Locator, id: string) =>
  within.getByRole("article", { name: id, exact: true });
export const column = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });
export const field = (within: Page | Locator, name: string) =>
  within.getByRole("textbox", { name, exact: true });
export const select = (within: Page | Locator, name: string) =>
  within.getByRole("combobox", { name, exact: true });
export const messages = (page: Page) => page.getByRole("region", { name: "Messages" });

export const row = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });

/** Presses a menu's button, and picks from the menu. */
export async function fromMenu(opener: Locator, entry: string) {
  await opener.click();
  await opener.page().getByRole("menuitem", { name: entry, exact: true }).click();
}

export function goTo(page: Page, screen: string) {
  return page
    .getByRole("navigation", { name: "Screens" })
    .getByRole("link", { name: new RegExp(`^${screen}`) })
    .first()
    .click();
}

export async function fromPalette(page: Page, action: string) {
  await button(page, "Search or run").click();
  await page.getByRole("combobox", { name: "Search or run" }).fill(action);
  await page.getByRole("option", { name: action }).first().click();
}

/** Pastes a file into a field, as from the clipboard. Says whether the browser was left to paste the text. */
export function pasteFile(field: Locator, name: string, bytes: Buffer, text = "") {
  return field.evaluate(
    (element, [name, base64, text]) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      clipboardData.setData("text/plain", text);
      return element.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    },
    [name, bytes.toString("base64"), text] as const,
  );
}

/** From the next load on, no socket opens. */
export const withoutSocket = (page: Page) =>
  page.addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      constructor(url: string | URL) {
        super(new URL("/no-socket", url));
      }
    };
  });

export const onePixel = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
