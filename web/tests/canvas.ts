// Where things are on the canvas.

import { expect, type Locator, type Page } from "@playwright/test";
import { asAgent } from "./outside";
import type { World } from "./world";

export const thing = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
export const screenOf = (card: Locator) => card.locator(".xterm-screen");

/** Its place and size on the canvas, whatever the view. */
export function placeOf(thing: Locator) {
  return thing.evaluate((node: HTMLElement) => {
    const { e: x, f: y } = new DOMMatrix(node.style.transform);
    return { x, y, width: node.offsetWidth, height: node.offsetHeight };
  });
}

export function viewOf(page: Page) {
  return page
    .locator(".react-flow__viewport")
    .evaluate((it: HTMLElement) => it.style.transform + getComputedStyle(it).getPropertyValue("--zoom"));
}

export async function isInside(inner: Locator, outer: Locator) {
  const [a, b] = [await placeOf(inner), await placeOf(outer)];
  return a.x > b.x && a.y > b.y && a.x + a.width < b.x + b.width && a.y + a.height < b.y + b.height;
}

export async function boxOf(target: Locator) {
  await expect(target).toBeVisible();
  return (await target.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
}

/** By so many pixels of the screen. */
export async function drag(handle: Locator, x: number, y: number) {
  // A tab in the background may get no frames, and a mouse move waits for one.
  await handle.page().bringToFront();
  await handle.hover();
  const { mouse } = handle.page();
  const box = await boxOf(handle);
  const from = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  await mouse.down();
  // The first pixels only start it.
  await mouse.move(from.x + 2, from.y);
  await mouse.move(from.x + 2 + x, from.y + y, { steps: 4 });
  await mouse.up();
}

/** Does something, and waits until the daemon has been told that part of the canvas. */
export function saving(page: Page, part: "places" | "viewport", act: () => Promise<unknown>) {
  return untilSaved(page, (change) => !!change[part] && !change.basedOn, act);
}

/** The view is also saved at any pause between two keys, so this waits for the save with the last zoom. */
export function zoomTo(page: Page, percent: number, keys: string) {
  const isLast = ({ viewport }: Change) => !!viewport && Math.round(viewport.zoom * 100) === percent;
  return untilSaved(page, isLast, () => page.keyboard.type(keys));
}

type Change = { places?: unknown; viewport?: { zoom: number }; basedOn?: unknown };

async function untilSaved(page: Page, isAwaited: (change: Change) => boolean, act: () => Promise<unknown>) {
  const saved = page.waitForResponse(
    (response) =>
      response.url().includes("/api/canvas") && isAwaited(response.request().postDataJSON() ?? {}),
  );
  await act();
  await saved;
}

export async function startShell(world: World, title: string, ...options: string[]) {
  return (
    await world.json<{ id: string }>("session", "start", "--agent", "shell", "--title", title, ...options)
  ).id;
}

export async function hideBars(world: World) {
  await world.cli("daemon", "start");
  const owner = await asAgent(world, await world.read(".agentboard/token"));
  for (const panel of ["agents", "tasks", "approvals", "queue"])
    await owner("PATCH", "/side-bars", { do: "hide", panel, hidden: true });
}
