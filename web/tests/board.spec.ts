import { checkScreen, compose, expect, test } from "./fixture";
import { button, card, column, field, goTo, messages, onePixel, pasteFile, select } from "./screens";

test.beforeEach(({ world }) => world.addShop());

test("the composer shows what it understood, for one line, a list and a page with files @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.cli("queue", "off");
  await signIn("/board?project=shop");
  const composer = page.getByRole("region", { name: "Composer" });
  const text = field(page, "New tasks");

  await text.fill("add rate limiting to the checkout API @script #backend !!");
  await expect(composer.getByText("heavy model")).toBeVisible();
  await expect(composer.getByText("backend", { exact: true })).toBeVisible();
  await checkScreen(page, "composer-line");
  await goTo(page, "Inbox");
  await goTo(page, "Board");
  await button(composer, "Open the full form").click();
  const form = page.getByRole("dialog");
  await expect(field(form, "Title")).toHaveValue("add rate limiting to the checkout API");
  await expect(form.getByLabel("Agent")).toHaveValue("script");
  await expect(form.getByLabel("Model")).toHaveValue("heavy");
  await expect(select(form, "Group")).toHaveValue("backend");
  // Back closes the form, and leaves the page.
  await page.evaluate(() => history.back());
  await expect(form).toBeHidden();
  await expect(page).toHaveURL(/board/);
  await text.press("Enter");
  await expect(card(column(page, "Queued"), "SHOP-1")).toContainText("script · heavy");

  await text.fill("one more\n".repeat(80));
  await expect(composer).toContainText("80 tasks in all");
  await text.fill("# Today\n- [x] done already\n- [ ] first");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("> second");
  await expect(composer.getByRole("listitem")).toHaveText([/first/, /secondafter the one above/]);
  await expect(composer).toContainText("Leaves out 2 lines");
  await checkScreen(page, "composer-list");
  await button(composer, "Backlog").click();
  await expect(column(page, "Backlog").getByRole("link")).toHaveText(["first", "second"]);

  await text.fill('printf %s "$PROMPT" > ~/prompt\n\nThe page is **slow**.\n\n- on phones');
  await page.getByRole("checkbox", { name: "Keep as one task" }).check();
  await page.reload();
  await expect(composer.getByRole("list", { name: "Tasks to add" }).getByRole("listitem")).toHaveCount(1);
  await pasteFile(text, "slow page.png", onePixel);
  await expect(composer.getByRole("list", { name: "Attachments" })).toHaveText("slow page.png");
  await button(composer, "Queue").click();
  await card(page, "SHOP-4").getByRole("link").click();
  const description = page.getByRole("region", { name: "Description" });
  await expect(description.getByRole("listitem")).toHaveText("on phones");
  await expect(description.getByRole("img", { name: "slow page.png" })).toHaveJSProperty("naturalWidth", 1);

  // The agent gets a path that it can read.
  await button(page, "Start now").click();
  await button(page.getByRole("dialog"), "Start").click();
  await expect(button(page, "Mark as done")).toBeVisible();
  const path = /!\[slow page\.png\]\(<?([^>)]+)/.exec(await world.read("prompt"))?.[1];
  expect(await world.sh(`wc -c < '${path}'`)).toBe(`${onePixel.length}`);
});

test("the full form, the filters, the archive and the palette all keep to the URL and the keys", async ({
  page,
  world,
  signIn,
}) => {
  await world.cli("add", "--backlog", "Replace the date picker #frontend\nFix error 404 on refunds");
  await signIn("/board?project=shop");
  const titles = column(page, "Backlog").getByRole("link");

  await expect(titles).toHaveCount(2);
  await page.keyboard.press("n");
  const form = page.getByRole("dialog", { name: "New task in shop" });
  await field(form, "Title").fill("Round the tax");
  await page.keyboard.press("Escape");
  await page.keyboard.press("n");
  await expect(field(form, "Title")).toHaveValue("Round the tax");
  await form.getByLabel("Agent").selectOption("script");
  await form.getByLabel("Model").selectOption("Light");
  await form.getByLabel("Priority").selectOption("Urgent");
  await field(form, "Labels").fill("billing, tax");
  await form.getByLabel("Base branch").fill("main");
  await form.getByLabel("Time limit").fill("15");
  await form.getByLabel("When to start").selectOption("Keep in the backlog");
  await checkScreen(page, "task-form");
  await field(form, "Description").fill("Per line.");
  await page.keyboard.press("Control+Enter");
  await expect(card(page, "SHOP-3")).toContainText("urgentbillingtax");
  expect(await world.json("task", "show", "SHOP-3")).toMatchObject({
    description: "Per line.",
    agent: "script",
    model: "light",
    base: "main",
    timeLimit: 15,
  });

  await page.getByLabel("Sort").selectOption("By priority");
  await expect(titles.first()).toHaveText("Round the tax");
  for (const [filter, choice] of [
    ["label", "tax"],
    ["agent", "script"],
    ["priority", "Urgent"],
  ] as const) {
    await page.getByLabel(`Filter by ${filter}`).selectOption(choice);
    await expect(titles).toHaveText(["Round the tax"]);
    await button(page, "Clear").click();
    await expect(titles).toHaveCount(3);
  }
  await page.keyboard.press("/");
  await page.keyboard.type("per line");
  await expect(titles).toHaveText(["Round the tax"]);
  await page.keyboard.press("Control+a");
  await page.keyboard.type("404");
  await expect(page).toHaveURL(/q=404/);
  await page.reload();
  await expect(titles).toHaveText(["Fix error 404 on refunds"]);
  await page.getByLabel("Filter by status").selectOption("Done");
  await button(page, "Clear filters").click();

  await titles.first().press("Shift+A");
  await expect(titles).toHaveCount(2);
  await button(page, "Archived").click();
  await button(card(page, "SHOP-3"), "Restore").click();
  await button(page, "Back to the board").click();
  await expect(titles).toHaveCount(3);

  const palette = page.getByRole("combobox", { name: "Search or run" });
  const run = async (text: string) => {
    await page.keyboard.press("Control+k");
    await palette.fill(text);
    await page.keyboard.press("Enter");
  };
  await run("translate the invoices");
  await expect(titles.last()).toHaveText("translate the invoices");
  await run("picker date");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Replace the date picker");
  await page.keyboard.press("Control+k");
  await checkScreen(page, "palette");
  await page.keyboard.press("Escape");
  await run("archive");
  await expect(messages(page)).toContainText("Archived SHOP-1.");
  await page.keyboard.press("z");
  await expect(page.getByText("SHOP-1 · Backlog")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(titles).toHaveCount(4);

  await run("dark theme");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(14, 15, 18)");
  await page.reload();
  await expect(titles).toHaveCount(4);
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(14, 15, 18)");
  await run("automatic theme");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(247, 247, 249)");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("New taskN");
  await checkScreen(page, "shortcuts");
});

test("the Enter that confirms a composition submits nothing, and the text arrives once", async ({
  page,
  world,
  signIn,
}) => {
  await world.cli("add", "--backlog", "A task");
  await signIn("/board?project=shop");
  const composeIn = async (name: string, role: "textbox" | "combobox", text: string) => {
    await page.getByRole(role, { name, exact: true }).focus();
    await compose(page, text);
    await expect(page.getByRole(role, { name, exact: true })).toHaveValue(text);
    await page.keyboard.press("Escape");
  };

  await composeIn("New tasks", "textbox", "日本語");
  await page.keyboard.press("n");
  await composeIn("Title", "textbox", "한국어");
  await page.keyboard.press("Control+k");
  await composeIn("Search or run", "combobox", "検索");
  await card(page, "SHOP-1").click();
  await composeIn("Comment", "textbox", "確認");

  await field(page, "Comment").fill("確認!");
  await button(page, "Comment").click();
  await expect(page.getByRole("region", { name: "Comments" }).getByRole("article")).toHaveText([/確認!$/]);
  expect(await world.json("task", "list")).toHaveLength(1);
});

test("a column of thousands renders only what is on show, and its end can be reached", async ({
  page,
  world,
  signIn,
}) => {
  await world.sh(`cd ~/.agentboard/vault/projects/shop; mkdir -p tasks
    for n in $(seq 2000); do printf -- '---\\ntitle: Task %s\\nstatus: backlog\\norder: %s\\n---\\n' $n $n > tasks/SHOP-$n.md; done
    printf -- '---\\ntitle: Odd one\\nstatus: someday\\n---\\n' > tasks/SHOP-2001.md`);
  await signIn("/board?project=shop");
  await expect(page.getByRole("heading", { name: "Backlog 2,000" })).toBeVisible();
  await expect(card(column(page, "someday"), "SHOP-2001")).toBeAttached();
  await card(page, "SHOP-1").hover();
  await page.mouse.wheel(0, 1_000_000);
  await expect(card(page, "SHOP-2000")).toBeVisible();
  expect(await page.getByRole("article").count()).toBeLessThan(30);
});
