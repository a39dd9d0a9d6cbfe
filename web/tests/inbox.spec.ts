import { checkScreen, expect, test } from "./fixture";
import { button, card, field, goTo, messages } from "./screens";
import type { World } from "./world";

const longTitle = "Decide whether tax is rounded on each line of an order or once on its total, "
  .repeat(3)
  .trim();

/** A question, a failure that passes when retried, and two pieces of work to review. */
async function fillInbox(world: World) {
  await world.addShop("--check", "true");
  await world.cli("add", "test -f ~/mended || { echo No such table; exit 3; }; echo a > a");
  await world.cli("add", "echo b > b");
  await world.cli("add", "--after", "SHOP-2", "--backlog", "Document the refund endpoint");
  await world.cli("task", "wait", "SHOP-2");
  await world.cli("add", "echo c > c");
  await world.cli("task", "wait", "SHOP-4");
  await world.write(
    ".agentboard/vault/projects/shop/tasks/SHOP-5.md",
    `---\ntitle: ${longTitle}\nstatus: backlog\nblocked: true\nlabels: [billing]\n---\n## Description\nPer line or per order?\n`,
  );
}

test("the inbox is cleared from the keyboard alone", async ({ page, world, signIn }) => {
  await fillInbox(world);
  await page.clock.install();
  await signIn("/board?project=shop");
  await expect(page).toHaveTitle("(4) agentboard");
  await expect(page.getByRole("figure", { name: "Progress" })).toHaveText(
    "0 of 5 done · 1 waiting for you · 1 failed",
  );
  await checkScreen(page, "board");
  const press = (key: string) => page.keyboard.press(key);
  const opened = (id: string) => expect(card(page, id).getByRole("tablist")).toBeVisible();

  const decide = async (key: string) => {
    await expect(button(page, "Merge")).toBeEnabled();
    await press(key);
  };

  await press("o");
  await press("i");
  await opened("SHOP-5");
  await checkScreen(page, "inbox-question");
  await press("r");
  await expect(field(page, "Comment")).toBeFocused();
  // None of these letters is a shortcut while a field has them.
  await page.keyboard.type("Per line, and never per order");
  await press("Enter");

  await opened("SHOP-1");
  expect(await world.cli("task", "show", "SHOP-5")).toContain("Per line, and never per order");
  await expect(page.getByRole("region", { name: "Last output" })).toContainText("No such table");
  await checkScreen(page, "inbox-failure");
  await world.write("mended", "");
  await press("t");

  await opened("SHOP-2");
  await expect(page.getByRole("region", { name: "Inbox" }).getByRole("link")).toHaveText([
    /echo b/,
    /echo c/,
    /mended.*Ready for review/,
  ]);
  await checkScreen(page, "inbox-review");
  await expect(button(page, "Merge")).toBeEnabled();
  // Neither a title typed straight after G, nor a key that completes no sequence, is a shortcut.
  await page.keyboard.type("gHome page");
  await expect(field(page, "Title of the batch")).toHaveValue("Home page");
  await press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await press("o");
  await press("j");
  await opened("SHOP-2");
  expect(await world.sh("ls")).toBe("README");
  // The second click of a double click decides nothing, and nor does a key on what has only just opened.
  await button(page, "Merge").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.clock.pauseAt(Date.now() + 10_000);
  await press("j");
  await opened("SHOP-4");
  await press("m");
  await page.clock.resume();
  await decide("Shift+D");
  await expect(messages(page)).toContainText("Discarded the work on SHOP-4.");

  await opened("SHOP-1");
  await press("Enter");
  await expect(page).toHaveURL(/tasks\/SHOP-1/);
  await expect(page.getByRole("tab", { name: "Runs 2" })).toBeInViewport({ ratio: 0.99 });
  await press("Escape");
  await expect(page).toHaveURL(/inbox/);
  await opened("SHOP-1");
  await press("k");
  await opened("SHOP-2");
  await decide("m");
  await expect(messages(page)).toContainText("SHOP-2 landed on main.");
  await opened("SHOP-1");
  await decide("m");
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
  await expect(messages(page)).toContainText("SHOP-1 landed on main.");
  expect(await world.sh("ls")).toBe("README\na\nb");
});

test("a phone shows the list, then one item, and a discard can be undone @phone-only", async ({
  page,
  world,
  signIn,
}) => {
  await fillInbox(world);
  await signIn("/board?project=shop");
  await expect(page).toHaveTitle("(4) agentboard");
  await checkScreen(page, "board");
  await goTo(page, "Inbox");
  const items = page.getByRole("region", { name: "Inbox" }).getByRole("link");
  await checkScreen(page, "inbox-list");

  await items.first().tap();
  await expect(page.getByText("Per line or per order?")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toHaveCSS("-webkit-line-clamp", "3");
  await checkScreen(page, "inbox-question");
  await button(page, "Back to the inbox").tap();
  await items.last().tap();
  await button(page, "Discard").tap();
  await expect(items).toHaveCount(3);
  await button(messages(page), "Undo").tap();
  await expect(items).toHaveCount(4);
});

test("a failure turns its card red, and the browser tells someone who is elsewhere", async ({
  page,
  world,
  signIn,
}) => {
  // A headless browser always has the focus and allows no notifications, so the page's own calls are watched.
  const told: string[] = [];
  await page.exposeFunction("tell", (title: string) => told.push(title));
  await page.addInitScript(`
    document.hasFocus = () => false;
    Notification = class extends Notification {
      static permission = "granted";
      constructor(title, options) { super(title, options); tell(title); }
    };`);
  await world.addShop();
  await world.cli("add", "gate fail; exit 3");
  await signIn("/board?project=shop");
  await expect(card(page, "SHOP-1")).toContainText("Working");

  await world.openGate("fail");
  await expect(card(page, "SHOP-1")).toContainText("code 3");
  await expect(card(page, "SHOP-1")).toHaveCSS("border-color", "rgb(198, 47, 47)");
  await expect.poll(() => told).toEqual(["Failed: gate fail; exit 3"]);
  await button(messages(page), "Open").click();
  await expect(page).toHaveURL(/\/inbox\?item=shop\/SHOP-1/);

  // A link to something that needs nobody does not open another item in its place.
  await world.cli("add", "--backlog", "Later");
  await signIn("/inbox?item=shop/SHOP-2");
  await expect(page.getByRole("heading", { name: "SHOP-2 is not in this inbox" })).toBeVisible();
  await page.getByRole("link", { name: "Open the task" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Later");
});
