import { checkScreen, expect, test } from "./fixture";
import { button, card, field, fromPalette, goTo, messages, select } from "./screens";

test("of tasks that are merged together one goes back to its agent, lands with a message, and is reverted", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop("--check", "if test -f a -a -f b; then echo They clash; gate clash; exit 1; fi");
  await world.cli(
    "add",
    "touch a\n> echo one > README\nif test -f a; then mv b c; else touch b; fi\necho two > README",
  );
  await signIn("/settings?project=shop");
  await select(page, "Merge style").selectOption("squash");
  await expect(messages(page)).toContainText("Saved the settings of shop.");
  await goTo(page, "Board");
  await expect(card(page, "SHOP-2")).toContainText(
    /Checks pass.*Built on SHOP-1Will conflict with SHOP-4 in README/,
  );

  await expect(card(page, "SHOP-1").getByTitle(/for merging.*\(X\)$/)).toBeVisible();
  await page.getByRole("checkbox", { name: "Select SHOP-1" }).check();
  await expect(page.getByRole("checkbox", { name: "Select SHOP-3" })).toBeVisible();
  await card(page, "SHOP-3").getByRole("link").press("x");
  await expect(page.getByRole("region", { name: "Selection" })).toContainText("SHOP-1, SHOP-3");
  await checkScreen(page, "board-selection");
  await page.keyboard.press("m");
  await expect(card(page, "SHOP-1")).toContainText("confirmed by");
  await expect(card(page, "SHOP-3")).toContainText("its merge with main");

  // The request is still unanswered, and the page goes on working.
  await page.getByRole("checkbox", { name: "Select SHOP-2" }).check();
  await button(page, "Merge 1").click();
  await expect(card(page, "SHOP-2")).toContainText("In the merge queue of main, after SHOP-3.");
  await card(page, "SHOP-2").getByRole("link").click();
  await button(page, "Take out of the merge queue").click();
  await expect(messages(page)).toContainText("Taken out of the merge queue");
  await page.goBack();
  await card(page, "SHOP-3").getByRole("link").click();
  await page.getByRole("tab", { name: "Checks" }).click();
  await expect(page.getByLabel("Output of the merge check")).toContainText("They clash");
  await world.openGate("clash");
  await expect(messages(page)).toContainText(/SHOP-3 was not merged.*went back to its agent/);
  await expect(page.getByRole("alert")).toBeHidden();

  await expect(page.getByText("Look at what its agent then changed")).toBeVisible();
  await fromPalette(page, "Merge with a message");
  await expect(field(page, "Commit message")).toHaveValue(/^if test -f a/);
  await field(page, "Commit message").fill("Add c");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("region", { name: "Evidence" })).toContainText("Confirmed by");
  expect(await world.sh("git log -1 --format=%s; ls")).toBe("Add c\nREADME\na\nc");

  await fromPalette(page, "Revert");
  await button(page.getByRole("dialog"), "Revert").click();
  await expect(card(page, "SHOP-5")).toContainText("Landed on main");
  expect(await world.sh("ls")).toBe("README\na");
});
