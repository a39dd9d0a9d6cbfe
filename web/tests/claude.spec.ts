import { checkScreen, expect, test } from "./fixture";
import { button, card, column, field, goTo, messages } from "./screens";

test.use({
  wish: {
    agents: ["claude"],
    script: [
      // First, because a follow-up's prompt also names the task that it follows.
      ["why it is down", [{ say: "DONE: Nothing to add." }]],
      [
        "Round refunds",
        [
          { ask: "echo down > rounding.txt; cat rounding.txt" },
          { ask: "rm -rf build" },
          { say: "DONE: Refunds are rounded **down**." },
        ],
      ],
      ["Bankers round to even", [{ say: "DONE: The shop always rounds in its own favour." }]],
    ],
  },
});

test("Claude Code goes from first use to a merge, through approvals and a line comment, and is followed up @phone", async ({
  page,
  world,
  signIn,
}) => {
  await signIn();
  await expect(page.getByRole("region", { name: "Agents" })).toContainText(/Claude Code[\d.]+Ready/);
  await button(page, "shop repository").click();
  await button(page, "Add project").click();
  await expect(field(page, "New tasks")).toBeVisible();
  await goTo(page, "Settings");
  await page.getByLabel("Permissions").selectOption("ask");
  await expect(messages(page)).toContainText("Saved the settings of shop.");

  await goTo(page, "Board");
  await field(page, "New tasks").fill("Round refunds to whole cents @claude");
  await page.keyboard.press("Enter");
  await expect(card(page, "SHOP-1")).toContainText("echo down > rounding.txt; cat rounding.txt");
  await card(page, "SHOP-1").scrollIntoViewIfNeeded();
  await checkScreen(page, "board-approval");
  await button(card(page, "SHOP-1"), "Allow").click();

  // What is dangerous is not answered in passing.
  await expect(card(page, "SHOP-1")).toContainText("rm -rf build");
  await expect(button(page, "Allow")).toBeHidden();
  await goTo(page, "Inbox");
  await page
    .getByRole("region", { name: "Inbox" })
    .getByRole("link", { name: /asks to run rm -rf build/ })
    .click();
  await expect(page.getByRole("region", { name: "Approval" })).toContainText("Read all of it first");
  await checkScreen(page, "inbox-approval");
  // A request takes no answer in its first moment on show.
  await expect(button(page, "Deny")).toBeEnabled();
  await field(page, "Reason to deny").fill("Leave the build alone");
  await page.keyboard.press("Enter");

  await goTo(page, "Board");
  await card(column(page, "In review"), "SHOP-1").getByRole("link").click();
  await expect(page.getByRole("strong").filter({ hasText: "down" }).first()).toBeVisible();

  await button(page, "Comment on added line 1").click();
  await page.keyboard.type("Bankers round to even");
  await button(page, "Send 1 comment").click();
  expect(await world.prompt("Bankers round")).toContain(
    "`rounding.txt`, line 1:\n```\ndown\n```\nBankers round to even",
  );
  await expect(page.getByRole("article", { name: "SHOP-1" })).toContainText("in its own favour.");

  await page.getByRole("tab", { name: "Timeline" }).click();
  const timeline = page.getByRole("list", { name: "Timeline" });
  await expect(timeline).toContainText("Command echo down > rounding.txt; cat rounding.txt");
  await timeline
    .getByText(/lines? of output/)
    .first()
    .click();
  await expect(timeline.getByRole("region")).toContainText("down");
  await checkScreen(page, "task-timeline");

  await button(page, "Merge").click();
  await expect(page.getByRole("region", { name: "Evidence" })).toContainText("Landed on main");
  expect(await world.read("shop/rounding.txt")).toBe("down\n");

  await button(page, "Follow up").click();
  await field(page, "What next").fill("Say why it is down");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/SHOP-2/);
  await expect(page.getByRole("region", { name: "Details" }).getByRole("link")).toHaveText("SHOP-1");
  await button(page, "Mark as done").click();
  await expect(messages(page)).toContainText("SHOP-2 is done.");
});
