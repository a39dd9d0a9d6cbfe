import { checkScreen, expect, test } from "./fixture";
import { button, field, messages, onePixel, pasteFile } from "./screens";

test("a description is edited with files, kept as a version, and never overwritten unseen @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.cli("add", "--backlog", "Round refunds to whole cents");
  await signIn("/projects/shop/tasks/shop-1");
  const description = page.getByRole("region", { name: "Description" });

  await button(description, "Edit").click();
  await field(page, "Description").fill(
    "Split discounts across lines.\n\n- [x] partial refunds\n- [ ] `allocate()` in cents",
  );
  await pasteFile(field(page, "Description"), "receipt.png", onePixel);
  await expect(field(page, "Description")).toHaveValue(/!\[receipt\.png\]/);
  await button(description, "Save").click();
  await expect(description.getByRole("checkbox")).toHaveCount(2);
  await expect(description.getByRole("img", { name: "receipt.png" })).toHaveJSProperty("naturalWidth", 1);

  await field(page, "Comment").fill("Here is the log:");
  expect(await pasteFile(field(page, "Comment"), "image.png", onePixel, "cells\tof a sheet")).toBe(true);
  await pasteFile(field(page, "Comment"), "run.log", Buffer.from("a cent is missing"), "run.log");
  await expect(field(page, "Comment")).toHaveValue(/run\.log/);
  await button(page, "Comment").click();
  const download = page.waitForEvent("download");
  await button(page, "run.log").click();
  expect(await world.sh(`cat ${await (await download).path()}`)).toBe("a cent is missing");
  await checkScreen(page, "task-overview");

  await button(description, "Edit").click();
  await field(page, "Description").fill("Mine.");
  await world.sh(
    "sed -i '0,/Split discounts/s//Spread discounts/' ~/.agentboard/vault/projects/shop/tasks/SHOP-1.md",
  );
  await expect(description.getByRole("alert")).toContainText("Spread discounts");
  await expect(field(page, "Description")).toHaveValue("Mine.");
  await button(description, "Replace it with mine").click();
  await expect(description.getByRole("paragraph")).toHaveText("Mine.");

  const form = page.getByRole("dialog");
  await button(page, "Edit the details").click();
  await field(form, "Description").fill("From the form.");
  await world.sh("sed -i '0,/^Mine/s//Theirs/' ~/.agentboard/vault/projects/shop/tasks/SHOP-1.md");
  await expect(form.getByRole("alert")).toContainText("Theirs.");
  await button(form, "Save").click();
  await expect(form.getByRole("alert")).toHaveCount(2);
  await button(form, "Replace it with mine").click();
  await button(form, "Save").click();
  await expect(description.getByRole("paragraph")).toHaveText("From the form.");

  await page.getByRole("tab", { name: "Updates" }).click();
  await page.getByText("v2", { exact: true }).click();
  await expect(page.getByText("Split discounts across lines.")).toBeVisible();
  await checkScreen(page, "task-updates");
});

test("a run is stopped and retried, its failing check is overridden, and the earlier run stays readable", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop("--check", "echo Expected 3 cents; exit 1");
  await world.cli("add", "echo a > a; test -f ~/go || gate never");
  await signIn("/projects/shop/tasks/SHOP-1");
  const more = async (name: string) => {
    await button(page, "More actions").click();
    await page.getByRole("menuitem", { name }).click();
  };

  await expect(page.getByRole("tab", { name: "Timeline" })).toBeVisible();
  await button(page, "Stop").click();
  await expect(button(page, "Retry")).toBeVisible();
  await world.write("go", "");
  await more("Retry with options");
  await page.getByRole("checkbox", { name: "Start again from the base" }).check();
  await button(page.getByRole("dialog"), "Retry").click();

  await expect(page.getByRole("region", { name: "Needs you" })).toContainText("Expected 3 cents");
  await expect(button(page, "Merge")).toBeHidden();
  await checkScreen(page, "task-check-failed");
  await more("Override the check");
  await field(page, "Reason").fill("The test is wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Evidence" })).toContainText("The test is wrong");

  await page.getByRole("tab", { name: "Runs 2" }).click();
  await checkScreen(page, "task-runs");
  await button(page, "Show run 1").click();
  await expect(page.getByText("This is run 1, an earlier one.")).toBeVisible();
  await expect(button(page, "Merge")).toBeHidden();
  await button(page, "Show the latest").click();

  // A refused merge says what is in the way, and can be tried again.
  await world.write("shop/a", "mine");
  await button(page, "Merge").click();
  await expect(messages(page).getByRole("alert")).toContainText(/\ba\b/);
  await world.sh("rm a");
  await button(page, "Merge").click();
  await expect(messages(page)).toContainText("SHOP-1 landed on main.");
});

test("without a worktree the agent works in the checkout, and its changes are taken back or kept", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await signIn("/settings?project=shop");
  await page.getByLabel("Agents work in").selectOption("checkout");
  await expect(messages(page)).toContainText("Saved");
  await page.keyboard.press("n");
  await expect(page.getByRole("dialog")).toContainText("nothing is committed");
  await field(page, "Title").fill("echo mine > note");
  await page.getByLabel("When to start").selectOption("Start at once");
  await button(page, "Add task").click();
  await button(messages(page), "Open").click();

  await expect(button(page, "Keep the changes")).toBeVisible();
  expect(await world.sh("git status --short")).toBe("?? note");
  await button(page, "Discard").click();
  await expect(messages(page)).toContainText("Discarded");
  expect(await world.sh("git status --short")).toBe("");
  await button(page, "Undo discard").click();
  await expect(button(messages(page), "Undo")).toBeHidden({ timeout: 5000 });
  await button(page, "Keep the changes").click();
  await expect(messages(page)).toContainText("SHOP-1 is done.");
  expect(await world.sh("git status --short")).toBe("?? note");
});
