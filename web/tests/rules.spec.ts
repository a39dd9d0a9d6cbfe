import { checkScreen, expect, test } from "./fixture";
import { button, card, field, fromPalette, goTo, messages } from "./screens";

test("requests are approved by rule and in bulk, never the dangerous one, and the log says by whom @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.addAcpAgent();
  await world.cli("project", "add", ".", "--agent", "fake", "--permissions", "ask");
  await world.cli("add", "run 'touch a'; run 'touch a'; run 'touch b'; gate never");
  await world.cli("session", "start", "--agent", "fake", "--title", "Clean up", "run 'rm -rf build'");
  await signIn("/projects/shop/tasks/SHOP-1");
  const approval = page.getByRole("region", { name: "Approval" });
  await expect(approval).toContainText("Adds touch a");
  await checkScreen(page, "task-always");
  await button(approval, "Always allow this here").click();
  await expect(approval).toContainText("touch b");

  await goTo(page, "Board");
  await button(card(page, "SHOP-1"), "Always…").click();
  await expect(card(page, "SHOP-1")).toContainText("Adds touch b");
  await checkScreen(page, "board-always");
  await goTo(page, "Inbox");
  await expect(page.getByRole("link", { name: /Dangerous request: Clean up/ })).toBeVisible();
  await checkScreen(page, "inbox-dangerous");
  await button(page, "Approve all…").click();
  const requests = page.getByRole("list", { name: "Requests" }).getByRole("listitem");
  await expect(requests).toHaveCount(2);
  await world.cli("session", "start", "--agent", "fake", "--title", "Late", "run 'touch late'");
  await expect(page.getByRole("dialog")).toContainText("Not included: 1 request");
  await checkScreen(page, "approve-all");
  await button(page, "Approve all").click();
  await expect(messages(page)).toContainText("Allowed 1 request. Left in the inbox");
  await expect(page.getByRole("region", { name: "Inbox" }).getByRole("link")).toHaveText([
    /Clean up/,
    /Late/,
  ]);

  await goTo(page, "Activity");
  const log = page.getByRole("list", { name: "Activity" });
  await expect(log).toContainText("Allowed by the rule touch a");
  const [{ id }] = await world.json<[{ id: string }]>("approval", "list");
  await world.cli("approval", "deny", id);
  await expect(log.getByRole("listitem").first()).toContainText(/Denied.*dangerous.*rm -rf build/);
  await checkScreen(page, "activity");
  await page.getByRole("combobox", { name: "Show" }).selectOption("Rule added");
  await expect(log.getByRole("listitem")).toHaveText([/touch a/]);
});

test("rules are added, removed and put back, and one that does not parse is reported @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.configure("[rules]\nallow = ['git status', \"echo 'open\"]");
  await world.addShop();
  await signIn();
  await fromPalette(page, "Go to Approval rules");
  const everywhere = page.getByRole("region", { name: "Allowed everywhere" });
  await expect(everywhere).toContainText("The rule echo 'open");

  await field(page, "New rule").fill("rm -rf *");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("no rule can allow");
  await field(page, "New rule").fill("edit: src/**");
  await page.getByRole("combobox", { name: "List" }).selectOption("Allowed in shop");
  await button(page, "Add").click();
  const shop = page.getByRole("region", { name: "Allowed in shop" });
  await expect(shop).toContainText("edit: src/**");
  await checkScreen(page, "rules");

  await button(everywhere, "Remove git status").click();
  await expect(button(everywhere, "Remove git status")).toBeHidden();
  await button(messages(page), "Undo").click();
  await expect(button(everywhere, "Remove git status")).toBeVisible();
  await button(page, "Add the set").click();
  await expect(shop).toContainText("cargo test *");
  await button(messages(page), "Undo").click();
  await expect(shop.getByRole("listitem")).toHaveCount(1);
});

test("a dangerous rule that does not parse is given as the reason that no rule applies", async ({
  page,
  world,
  signIn,
}) => {
  await world.addAcpAgent();
  await world.addShop();
  await world.configure("[rules]\nallow = ['ls *']\ndangerous = [\"make 'deploy\"]");
  const id = await world.cli("session", "start", "--agent", "fake", "run ls");
  await signIn(`/sessions/${id}`);
  await expect(page.getByRole("region", { name: "Approval" })).toContainText(
    "dangerous rules does not parse",
  );
  await fromPalette(page, "Go to Approval rules");
  const notice = page.getByText("the red rule under Dangerous");
  await expect(notice).toBeVisible();
  await world.cli("rule", "remove", "--dangerous", "make 'deploy");
  await expect(notice).toBeHidden();
});

test("a folder's list stays chosen when its last rule is replaced", async ({ page, world, signIn }) => {
  await world.addShop();
  await world.write("notes/today", "");
  await world.cli("rule", "add", "--folder", world.path("notes"), "cat today");
  await signIn();
  await fromPalette(page, "Go to Approval rules");
  const name = `Allowed in ${world.path("notes")}`;
  await page.getByRole("combobox", { name: "List" }).selectOption(name);
  await button(page, "Remove cat today").click();
  await expect(page.getByRole("region", { name })).toBeHidden();
  await field(page, "New rule").fill("cat *");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name })).toContainText("cat *");

  await page.getByRole("combobox", { name: "List" }).selectOption("Dangerous");
  await expect(field(page, "New rule")).toHaveAccessibleDescription(/in any order/);
});
