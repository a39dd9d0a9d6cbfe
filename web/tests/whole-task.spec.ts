import { checkScreen, expect, test } from "./fixture";
import { asAgent } from "./outside";
import { button, card, column, field, fromPalette, goTo, messages } from "./screens";

test("a task gets subtasks and prerequisites, but no cycle, and comes back from the bin with them @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.cli(
    "add",
    "--backlog",
    "Split the invoice module into parts that can be tested without a database\nPick a PDF library",
  );
  await world.cli("task", "edit", "SHOP-2", "--after", "SHOP-1");
  await signIn("/projects/shop/tasks/SHOP-1");
  const subtasks = page.getByRole("region", { name: "Subtasks" });
  const details = page.getByRole("region", { name: "Details" });
  const addSubtask = async (title: string) => {
    await field(page, "New subtask").fill(title);
    await page.keyboard.press("Enter");
    await expect(field(page, "New subtask")).toBeEmpty();
  };

  await addSubtask("Move the totals");
  await addSubtask("Move the layout");
  await subtasks.getByRole("link", { name: "Move the totals" }).click();
  await page.getByLabel("Status").selectOption("Done");
  await page.getByLabel("Assignee").selectOption("A person");
  await page.getByRole("navigation", { name: "Parents" }).getByRole("link").click();
  await expect(subtasks).toContainText("1 of 2 subtasks");

  await page.getByLabel("Add a label").fill("billing");
  await page.keyboard.press("Enter");
  await button(details, "Wait for a task").click();
  await page.getByRole("menuitem", { name: "Pick a PDF library" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("SHOP-2");
  await checkScreen(page, "task-picker");
  await page.getByLabel("Find a task").pressSequentially("layout");
  await expect(page.getByRole("menuitem")).toHaveAttribute("data-focused");
  await page.keyboard.press("Enter");
  await expect(details.getByRole("link")).toHaveText("SHOP-4");
  await checkScreen(page, "task-whole");
  await button(details, "Stop waiting for SHOP-4").click();
  await expect(details.getByRole("link")).toBeHidden();

  await fromPalette(page, "Delete the task");
  await expect(messages(page)).toContainText("SHOP-1 and 2 subtasks");
  await expect(card(page, "SHOP-2")).toBeVisible();
  await button(messages(page), "Undo").click();
  await expect(card(page, "SHOP-1")).toContainText(/1 of 2 subtasks.*billing/);
  await expect(card(page, "SHOP-3")).toContainText(/↳ SHOP-1.*person/);

  await world.cli("task", "delete", "SHOP-4");
  await world.cli("task", "delete", "SHOP-2");
  await fromPalette(page, "Go to Bin");
  await button(page, "Restore Move the layout").click();
  await expect(page.getByRole("list", { name: "Deleted" }).getByRole("listitem")).toHaveCount(1);
  await button(page, "Empty the bin…").click();
  await button(page, "Delete for good").click();
  await expect(page.getByText("The bin is empty")).toBeVisible();
});

test("an outside agent's claim, question and finished work are dealt with in place", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.cli("add", "--backlog", "Round refunds");
  await world.cli("task", "status", "SHOP-1", "todo");
  const agent = await asAgent(world);
  const task = "/projects/shop/tasks/SHOP-1";
  await agent("POST", "/projects/shop/tasks/next");
  await signIn();
  await expect(card(page, "SHOP-1")).toContainText("Claimed by the agent helper");
  await card(page, "SHOP-1").click();
  await button(page, "Release the claim").click();
  await expect(button(page, "Release the claim")).toBeHidden();

  await page.keyboard.press("Shift+F");
  await field(page, "Question").fill("Per line, or **per order**?");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("img", { name: "1 flagged" })).toBeVisible();
  await goTo(page, "Inbox");
  await expect(page.getByRole("region", { name: "Needs you" }).getByRole("strong")).toHaveText("per order");
  await field(page, "Comment").fill("Per line.");
  await button(page, "Answer").click();
  await expect(page.getByText("Nothing needs you")).toBeVisible();

  await agent("POST", "/completions", { task: "SHOP-1", summary: "Rounds each line." });
  await expect(page.getByRole("region", { name: "Handed in" })).toContainText("Rounds each line.");
  await checkScreen(page, "inbox-handed-in");
  await button(page, "Send back…").click();
  await field(page, "What is still to do").fill("Add a test.");
  await page.keyboard.press("Enter");
  await expect(messages(page)).toContainText("Sent SHOP-1 back.");
  expect(await world.cli("task", "show", "SHOP-1")).toMatch(/Per line\.[\s\S]*Add a test\./);

  await agent("PATCH", `${task}/status`, { status: "done" });
  await button(page, "Accept").click();
  await expect(messages(page)).toContainText("SHOP-1 is done.");
});

test("a project without a repository takes tasks, gets its own statuses, and is deleted and restored", async ({
  page,
  world,
  signIn,
}) => {
  const folder = ".agentboard/vault/projects/garden";
  await world.write(
    `${folder}/project.md`,
    "---\nname: Garden\nkey: GAR\nstatuses:\n  - {id: open, name: Open}\n  - {id: done, name: Done}\n---\n",
  );
  await world.write(`${folder}/tasks/GAR-1.md`, "---\ntitle: Prune\nstatus: someday\n---\n");
  await signIn("/board?project=garden");
  await expect(card(column(page, "someday"), "GAR-1")).toBeVisible();
  await field(page, "New tasks").fill("Sow beans");
  await page.keyboard.press("Enter");
  await expect(card(column(page, "Open"), "GAR-2")).toBeVisible();
  await button(page, "Open the full form").click();
  await field(page, "Title").fill("Water");
  await button(page, "Add task").click();
  await expect(card(column(page, "Open"), "GAR-3")).toBeVisible();

  await goTo(page, "Settings");
  await field(page, "Name of status 1").fill("Ideas");
  await button(page, "Add a status").click();
  await page.keyboard.type("Someday");
  await page.getByLabel("Colour of Someday").selectOption("Purple");
  await button(page, "Move Someday up").click();
  await checkScreen(page, "settings-statuses");
  await button(page, "Save the statuses").click();
  await expect(messages(page)).toContainText("Saved the statuses");

  await button(page, "Delete the project").click();
  await expect(page.getByText("Welcome to agentboard")).toBeVisible();
  await button(messages(page), "Undo").click();
  await expect(card(column(page, "Ideas"), "GAR-2")).toBeVisible();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText([/Someday/, /Ideas/, /Done/]);
});

test("templates are saved from the composer and the form, and the day's summary is copied", async ({
  page,
  context,
  world,
  signIn,
}) => {
  await world.addShop();
  await signIn("/board?project=shop");
  const dialog = page.getByRole("dialog", { name: /template/ });
  const pick = async (name: string) => {
    await button(page, "Templates").click();
    await page.getByRole("menuitem", { name }).click();
  };
  const saveAs = async (name: string) => {
    await field(dialog, "Name").fill(name);
    await button(dialog, "Save").click();
    await expect(dialog).toBeHidden();
  };

  await field(page, "New tasks").fill("Update the packages #chores");
  await pick("Save as a template");
  await saveAs("Packages");
  await field(page, "New tasks").clear();
  await pick("Packages");
  await expect(field(page, "New tasks")).toHaveValue("Update the packages #chores");
  await expect(field(page, "New tasks")).toBeFocused();

  await button(page, "Open the full form").click();
  await page.getByLabel("Priority").selectOption("Urgent");
  await page.getByLabel("Works in").selectOption("My checkout");
  await button(page, "Save as a template…").click();
  await saveAs("Hotfix");
  await button(page, "Close").click();
  await pick("Hotfix");
  await expect(page.getByLabel("Priority")).toHaveValue("urgent");
  await expect(page.getByLabel("Works in")).toHaveValue("no");
  await page.getByLabel("When to start").selectOption("backlog");
  await button(page, "Add task").click();

  await pick("Manage templates");
  await button(page, "Edit Hotfix").click();
  await saveAs("Quick fix");
  await button(page, "Delete Packages").click();
  await expect(page.getByRole("list", { name: "Templates" }).getByRole("listitem")).toHaveText([/Quick fix/]);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await goTo(page, "Summary");
  await expect(page.getByRole("main")).toContainText("Update the packages");
  await button(page, "Copy as Markdown").click();
  await expect(messages(page)).toContainText("Copied the summary");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^# Summary[\s\S]*SHOP-1/);
});
