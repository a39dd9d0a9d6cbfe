import { expect, test } from "./fixture";
import { button, card, field, goTo } from "./screens";

const subagent = { description: "help", prompt: "child work", subagent_type: "general-purpose" };

test.use({
  wish: {
    agents: ["claude"],
    trusted: false,
    script: [
      ["task-notification", [{ say: "DONE: Heard back." }]],
      [
        "Write at length",
        [
          { ask: `echo 'a\u202Eb${"\nline".repeat(60)}' > long` },
          { ask: "touch second" },
          { say: "DONE: Written." },
        ],
      ],
      ["Delegate", [{ call: ["Agent", subagent] }, { say: "DONE: Delegated." }]],
      ["", [{ ask: "touch by-child; gate child" }, { say: "Finished." }]],
    ],
  },
});

test("trust and a subagent's request are allowed with one key each, and the card names the subagent", async ({
  page,
  world,
  signIn,
}) => {
  await world.configure("[agents.claude]\npermissions = 'ask'");
  await world.addShop();
  await world.cli("add", "Delegate the work @claude");
  await signIn("/inbox");
  const approval = page.getByRole("region", { name: "Approval" });

  await expect(approval).toContainText("claude asks to trust this repository");
  await expect(button(approval, "Allow")).toBeEnabled();
  await page.keyboard.press("a");
  await expect(approval).toContainText("gate child");
  await expect(button(approval, "Allow")).toBeEnabled();
  await page.keyboard.press("a");
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();

  await goTo(page, "Board");
  await expect(card(page, "SHOP-1")).toContainText("1 subagent: general-purpose");
  await world.openGate("child");
  await expect(card(page, "SHOP-1")).toContainText("Ready for review");
});

test("a request is allowed only once all of it was on show, and never by words meant for another", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop("--permissions", "ask");
  await world.cli("add", "Write at length @claude");
  await signIn("/projects/shop/tasks/SHOP-1");
  const approval = page.getByRole("region", { name: "Approval" });
  const allow = button(approval, "Allow");
  await expect(allow).toBeEnabled();
  await allow.press("Enter");

  await expect(approval).toContainText("a<U+202E>b");
  await expect(button(approval, "Deny")).toBeEnabled();
  await expect(approval).toContainText("Scroll to the end");
  await expect(allow).toBeDisabled();
  await approval.getByText("a<U+202E>b").first().press("End");
  await expect(allow).toBeEnabled();

  // Someone else answers while a reason is being written.
  await field(page, "Reason to deny").pressSequentially("Rather");
  const [{ id }] = await world.json<[{ id: string }]>("approval", "list");
  await world.cli("approval", "allow", id);
  await expect(approval).toContainText("touch second");
  await expect(allow).toBeEnabled();
  await page.keyboard.type(" add a date");
  await page.keyboard.press("Escape");
  await expect(allow).toBeEnabled();
  await expect(field(page, "Comment")).toHaveValue("Rather");
  await page.keyboard.press("a");
  await expect(button(page, "Merge")).toBeVisible();
});
