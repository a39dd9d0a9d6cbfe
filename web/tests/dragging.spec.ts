import type { Locator, Page } from "@playwright/test";
import { checkScreen, expect, test } from "./fixture";
import { button, card, column, field, messages } from "./screens";

const titles = (page: Page, name: string) => column(page, name).getByRole("link");

test.beforeEach(async ({ world, signIn }) => {
  await world.addShop();
  await world.cli("queue", "off");
  await world.cli("add", "--backlog", "gate one\ngate two\ngate three");
  await signIn("/board?project=shop");
});

/** A point near the top of an element, which on a card means "above it". */
async function topOf(element: Locator) {
  await expect(element).toBeVisible();
  const box = await element.boundingBox();
  if (!box) throw new Error("It has no box.");
  return { x: box.x + box.width / 2, y: box.y + 12 };
}

async function dragByMouse(page: Page, id: string, target: Locator) {
  const [from, to] = [await topOf(card(page, id)), await topOf(target)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + 10, from.y, { steps: 2 });
  await expect(card(page, id)).toHaveCount(2);
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await expect(page.locator(".drop-line")).toBeAttached();
  await page.mouse.up();
  await expect(page.locator(".card-in-hand .card")).toHaveCount(0);
}

async function dragByTouch(page: Page, id: string, target: Locator) {
  const [from, to] = [await topOf(card(page, id)), await topOf(target)];
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
  await expect(card(page, id)).toHaveCount(2);
  await browser.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
  await expect(page.locator(".drop-line")).toBeAttached();
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect(page.locator(".card-in-hand .card")).toHaveCount(0);
}

test("the mouse reorders, queues, starts and stops tasks, and a senseless drop is refused", async ({
  page,
  world,
}) => {
  await dragByMouse(page, "SHOP-3", card(page, "SHOP-1"));
  await expect(titles(page, "Backlog")).toHaveText(["gate three", "gate one", "gate two"]);

  await dragByMouse(page, "SHOP-1", column(page, "In review"));
  await expect(messages(page)).toContainText("SHOP-1 cannot move there: it has no finished work to review.");
  await expect(titles(page, "Backlog")).toHaveText(["gate three", "gate one", "gate two"]);
  await page.reload();
  await expect(titles(page, "Backlog")).toHaveText(["gate three", "gate one", "gate two"]);

  await dragByMouse(page, "SHOP-1", column(page, "Queued"));
  await expect(card(column(page, "Queued"), "SHOP-1")).toContainText("The queue is off.");

  await dragByMouse(page, "SHOP-2", column(page, "In progress"));
  const form = page.getByRole("dialog", { name: "Start SHOP-2" });
  await expect(field(form, "Title")).toHaveValue("gate two");
  await checkScreen(page, "run-form");
  await field(form, "Branch name").fill("try/two");
  await page.keyboard.press("Enter");
  await expect(card(column(page, "In progress"), "SHOP-2")).toContainText("Working");
  expect(await world.sh("git branch --list 'try/*'")).toContain("try/two");

  await dragByMouse(page, "SHOP-2", column(page, "Done"));
  await expect(messages(page)).toContainText("SHOP-2 cannot move there: it is not finished.Stop it first.");
  await dragByMouse(page, "SHOP-2", card(page, "SHOP-3"));
  await expect(card(column(page, "Backlog"), "SHOP-2")).toContainText(/stopped/i);
  await expect(titles(page, "Backlog")).toHaveText(["gate two", "gate three"]);
  await expect(messages(page)).toContainText("Stopped SHOP-2.");
  await button(messages(page), "Undo").click();
  await expect(card(column(page, "In progress"), "SHOP-2")).toContainText("Working");

  await world.cli("add", "--backlog", "echo a > a");
  await world.cli("task", "start", "SHOP-4");
  await expect(card(column(page, "In review"), "SHOP-4")).toContainText("Ready for review");
  await dragByMouse(page, "SHOP-4", card(page, "SHOP-3"));
  await expect(card(column(page, "Backlog"), "SHOP-4")).toContainText(/stopped/i);
  await button(messages(page), "Undo").click();
  await expect(card(column(page, "In review"), "SHOP-4")).toContainText("Ready for review");
});

test("the keyboard walks the cards, and picks one up, aims it and drops it", async ({ page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const link = (name: string) => page.getByRole("link", { name, exact: true });
  await expect(link("gate one")).toBeVisible();
  await press("ArrowDown", "Space", "ArrowDown");
  await expect(page.getByText("Backlog, above gate three.")).toBeAttached();
  await press("Space");
  await expect(titles(page, "Backlog")).toHaveText(["gate two", "gate one", "gate three"]);
  await expect(link("gate one")).toBeFocused();

  await press("Space", "ArrowRight", "Escape");
  await expect(page.getByText("Put back.")).toBeAttached();
  await press("Space", "ArrowRight", "ArrowRight", "ArrowRight", "Space");
  await expect(messages(page)).toContainText("SHOP-1 cannot move there: it has no finished work to review.");
  await expect(card(column(page, "Backlog"), "SHOP-1").getByRole("link")).toBeFocused();

  await press("Space", "ArrowRight", "Space");
  await expect(card(column(page, "Queued"), "SHOP-1")).toContainText("The queue is off.");
  await expect(link("gate one")).toBeFocused();

  await press("ArrowLeft", "ArrowDown");
  await expect(link("gate three")).toBeFocused();
  await press("Space", "ArrowRight", "ArrowRight", "Enter");
  await expect(button(page.getByRole("dialog", { name: "Start SHOP-3" }), "Start")).toBeFocused();
  await press("Enter");
  await expect(card(column(page, "In progress"), "SHOP-3")).toContainText("Working");
});

test("a finger holds a card to move it, within its column or onto another's tab @phone-only", async ({
  page,
}) => {
  const tab = (name: string) =>
    page.getByRole("navigation", { name: "Columns" }).getByRole("button", { name });
  await dragByTouch(page, "SHOP-3", card(page, "SHOP-1"));
  await expect(titles(page, "Backlog")).toHaveText(["gate three", "gate one", "gate two"]);

  await dragByTouch(page, "SHOP-1", tab("In review"));
  await expect(messages(page)).toContainText("SHOP-1 cannot move there: it has no finished work to review.");

  await dragByTouch(page, "SHOP-2", tab("In progress"));
  await checkScreen(page, "run-form");
  await button(page, "Start").tap();
  await tab("In progress").tap();
  await expect(card(column(page, "In progress"), "SHOP-2")).toBeInViewport({ ratio: 1 });
  await card(page, "SHOP-2").tap();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("gate two");
});
