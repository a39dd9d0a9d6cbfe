import { checkScreen, expect, test } from "./fixture";
import { button, card, column, field, fromPalette, goTo, messages, select } from "./screens";

test("a batch survives Escape and a refusal, is one card, and opens to its tasks with Retry @phone", async ({
  page,
  world,
  signIn,
  isMobile,
}) => {
  await world.addShop();
  await signIn("/board?project=shop");
  const open = (key: string) => (isMobile ? fromPalette(page, "New batch") : page.keyboard.press(key));
  await expect(field(page, "New tasks")).toBeVisible();
  await open("g");
  const part = (number: number) => page.getByRole("group", { name: `Task ${number}` });
  await field(page, "Title of the batch").fill("Tidy the shop");
  await field(part(1), "Title").fill("gate first; touch a");
  await field(part(1), "Description").fill("Mind the till.");
  await field(part(2), "Title").fill("test -e ~/mended && touch b");
  await button(page, "Add a task").click();
  await page.keyboard.type("  ");
  await button(page, "Create").click();
  await expect(field(part(3), "Title")).toBeFocused();
  await field(part(3), "Title").fill("touch c");
  await button(page, "Remove task 1").click();
  await expect(field(part(1), "Title")).toBeFocused();
  await checkScreen(page, "batch-form-undo");
  await button(page.getByRole("dialog"), "Undo").press("Enter");
  await button(page, "Clear").click();
  await button(page.getByRole("dialog"), "Undo").press("Enter");
  await select(part(3), "Agent").selectOption("script");
  await select(part(3), "Works in").selectOption("Its own worktree");
  await select(page, "Priority").selectOption("High");
  await page.getByRole("slider", { name: "Run at once" }).fill("1");
  await page.getByLabel("Base branch").fill("nowhere");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await open("Shift+G");
  await button(page, "Create and run").click();
  await expect(page.getByRole("alert")).toContainText("nowhere");
  await expect(field(part(1), "Description")).toHaveValue("Mind the till.");
  await checkScreen(page, "batch-form");
  await page.getByLabel("Base branch").fill("main");
  await expect(page.getByRole("alert")).toBeHidden();
  if (isMobile) {
    await button(page, "Create").click();
    await expect(card(column(page, "Backlog"), "SHOP-1")).toContainText("3 not queued");
    await card(page, "SHOP-1").getByRole("link").click();
    await button(page, "Queue").click();
    await goTo(page, "Board");
  } else {
    await button(page, "Create and run").click();
  }

  await expect(card(page, "SHOP-1")).toContainText(/1 at a time.*Batch of 3 · 1 working · 2 queued.*high/);
  await expect(page.getByRole("article")).toHaveCount(1);
  await card(page, "SHOP-1").getByRole("link").click();
  const row = (id: string) => page.getByRole("listitem", { name: id });
  await expect(row("SHOP-3")).toContainText(/batch/i);
  await select(page, "How many run at once").selectOption("2 at a time");
  await expect(card(page, "SHOP-1")).toContainText("1 ready · 1 working · 1 failed");
  await checkScreen(page, "batch");

  await goTo(page, "Inbox");
  await expect(page.getByRole("region", { name: "Inbox" }).getByRole("link")).toHaveText([
    /mended/,
    /touch c/,
  ]);
  await goTo(page, "Board");
  await page.getByRole("searchbox", { name: "Filter tasks" }).fill("mended");
  await card(page, "SHOP-1").scrollIntoViewIfNeeded();
  await checkScreen(page, "board-batch");
  await card(page, "SHOP-1").getByRole("link").click();
  await world.write("mended", "");
  await button(page, "Retry SHOP-3").click();
  await world.openGate("first");
  await goTo(page, "Board");
  await expect(card(column(page, "In review"), "SHOP-1")).toContainText("Batch of 3 · 3 ready");
});

test("the queue says why it stands still, and everything is paused, resumed and retried at once", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await signIn("/board?project=shop");
  await button(page, "Route on").click();
  await expect(button(page, "Route off")).toBeVisible();

  await button(page, "More for the queue").click();
  await page.getByRole("menuitem", { name: "Queue options" }).click();
  await select(page, "Tasks that run at once").selectOption("4");
  await select(page, "Tasks on one account").selectOption("3");
  await select(page, "Most tasks that wait for review").selectOption("2");
  await page.getByRole("checkbox", { name: "Switch agents" }).check();
  for (const name of ["Route plain lines", "Wait for parked accounts", "Keep this machine awake"])
    await page.getByRole("checkbox", { name }).uncheck();
  await checkScreen(page, "queue-options");
  await page.getByRole("link", { name: "group", exact: true }).click();
  await button(page, "New group").click();
  await select(page, "Name").fill("billing");
  await select(page, "Tasks at once").selectOption("1 at a time");
  await button(page, "Create").click();
  await expect(page.getByRole("listitem", { name: "billing" })).toContainText("1 at a time");
  expect(await world.json("queue")).toMatchObject({
    parallel: 4,
    perAccount: 3,
    maxReviews: 2,
    groups: { billing: 1 },
    switchAgents: true,
    route: false,
    resume: false,
    keepAwake: false,
  });

  await goTo(page, "Board");
  const notice = page.getByRole("status", { name: "Queue" });
  await world.cli("add", "test -e ~/go || gate never; test -e ~/mended && touch a #billing");
  await world.cli("add", "test -e ~/mended && touch b #billing");
  await expect(card(page, "SHOP-1")).toContainText("Working");
  await expect(card(column(page, "Queued"), "SHOP-2")).toContainText(/group billing/);
  await fromPalette(page, "Pause all");
  await expect(notice).toContainText("All work is paused.");
  await expect(card(page, "SHOP-1")).toContainText("paused");
  await checkScreen(page, "board-paused");
  await world.write("go", "");
  await button(notice, "Resume all").click();

  await expect(notice).toContainText("2 tasks have failed.");
  await world.write("mended", "");
  await button(notice, "Retry failed").click();
  await expect(messages(page)).toContainText("Retrying 2 tasks.");
  await expect(notice).toContainText("The queue has paused at 2 tasks to review.");

  // With no CLI to ask, Split says so and proposes the lines. A text that is refused stays.
  await field(page, "New tasks").fill("x".repeat(100_001));
  await button(page, "Split").click();
  await expect(page.getByRole("alert")).toContainText("Give it in parts.");
  await page.keyboard.press("Escape");
  expect(await field(page, "New tasks").inputValue()).toHaveLength(100_001);
  await field(page, "New tasks").fill("touch c\ntouch d");
  await button(page, "Split").click();
  await expect(page.getByRole("dialog")).toContainText("so each line is a task");
  await field(page.getByRole("group", { name: "Task 1" }), "Title").fill("touch c #billing");
  await button(page, "Add 2 to the backlog").click();
  await expect(column(page, "Backlog").getByRole("heading", { level: 3 })).toHaveText(["touch c", "touch d"]);
  await button(messages(page), "Put my text back").click();
  await expect(field(page, "New tasks")).toHaveValue("touch c\ntouch d");

  await world.cli("add", "--batch", "Later", "touch e\ntouch f");
  await expect(card(page, "SHOP-5")).toContainText(/to review.*Batch of 2 · 2 queued/);
  await card(page, "SHOP-5").getByRole("link").click();
  await button(page, "Edit the details").click();
  await page.getByLabel("Base branch").fill("main");
  await expect(select(page, "Agent")).toBeHidden();
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await world.json("task", "show", "SHOP-6")).toMatchObject({ base: "main" });
});
