import { checkScreen, expect, test } from "./fixture";
import { button, card, column, field, fromMenu, fromPalette, goTo, messages, row, select } from "./screens";

test("groups nest, give a session its folder, account and variables, filter the sessions, and go in and out of a sandbox @phone-only", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop();
  await world.sh("mkdir ~/office; echo KEY=firm-key > ~/firm.env");
  await world.cli("session", "start", "--agent", "script", "--title", "Chores", "--group", "home", "true");
  await signIn("/settings/groups");
  const dialog = page.getByRole("dialog");
  await button(page, "New group").click();
  await select(dialog, "Name").fill("firm");
  await field(dialog, "Folder").fill("~/office");
  await select(dialog, "Account").selectOption("script");
  await field(dialog, "Environment files").fill("~/lost.env");
  await button(dialog, "Create").click();
  await expect(dialog.getByRole("alert")).toContainText("lost.env");
  await checkScreen(page, "group-form");
  await field(dialog, "Environment files").fill("~/firm.env");
  await button(dialog, "Create").click();

  await fromMenu(button(page, "More for firm"), "New group inside…");
  await select(dialog, "Name").fill("firm/billing");
  await page.keyboard.press("Enter");
  await button(page, "Edit firm").click();
  await select(dialog, "Name").fill("work");
  await page.keyboard.press("Enter");
  const names = page.getByRole("list", { name: "Groups" }).getByRole("heading");
  await expect(names).toHaveText(["work", "↳ billing", "home"]);
  await fromMenu(button(page, "More for home"), "Move up");
  await expect(names).toHaveText(["home", "work", "↳ billing"]);
  await checkScreen(page, "groups");

  await goTo(page, "Sessions");
  await select(page, "Filter by group").selectOption("work");
  await expect(page.getByRole("heading", { name: "No sessions in this group" })).toBeVisible();
  await button(page, "New session").click();
  await select(dialog, "Group").fill("work/billing");
  await expect(field(dialog, "Folder")).toHaveValue(world.path("office"));
  await field(dialog, "Prompt").fill("echo $KEY in $(basename $PWD)");
  await page.keyboard.press("Enter");
  const session = column(page, "Finished").getByRole("article");
  await expect(session.getByRole("log")).toContainText("firm-key in office");
  await expect(session.getByRole("link", { name: "work/billing" })).toBeVisible();
  await fromMenu(button(session, "More"), "Why this state?");
  await expect(dialog.getByRole("list", { name: "Settings" }).getByRole("listitem")).toContainText([
    /Account.*script.*From the group work/,
    /Folder.*office.*From the group work/,
    /Variables.*KEY.*firm\.env/,
  ]);
  await checkScreen(page, "explanation-settings");
  await button(dialog, "Close").click();

  await select(page, "Filter by group").selectOption("All groups");
  await fromMenu(button(card(page, "Chores"), "More"), "Move to group…");
  await select(dialog, "Group").fill("Work");
  await page.keyboard.press("Enter");
  await card(page, "Chores").getByRole("link", { name: "work", exact: true }).click();
  await expect(page.getByRole("article")).toHaveCount(2);

  await goTo(page, "Board");
  await field(page, "New tasks").pressSequentially("true #work/b");
  await page.keyboard.press("Enter");
  await expect(field(page, "New tasks")).toHaveValue("true #work/billing ");

  await fromPalette(page, "Go to Groups");
  await fromMenu(button(page, "More for work/billing"), "Remove…");
  await button(dialog, "Remove").click();
  await expect(messages(page)).toContainText("Removed the group work/billing.");
  await expect(names).toHaveText(["home", "work"]);
  await expect(row(page, "work")).toContainText("2 sessions");

  const sandbox = dialog.getByRole("checkbox", { name: "In a sandbox" });
  await button(page, "Edit home").click();
  await sandbox.check();
  await button(dialog, "Save").click();
  await expect(row(page, "home")).toContainText("Sandbox");
  await button(page, "Edit home").click();
  await expect(sandbox).toBeChecked();
  await sandbox.uncheck();
  await button(dialog, "Save").click();
  await expect(row(page, "home")).toContainText("No settings of its own");
});
