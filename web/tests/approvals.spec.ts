import { expect, test } from "./fixture";
import { card, goTo } from "./screens";

const subagent = { description: "help", prompt: "child work", subagent_type: "general-purpose" };

test.use({
  wish: {
    agents: ["claude"],
    trusted: false,
    script: [
      ["task-notification", [{ say: "DONE: Heard back." }]],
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
  await page.keyboard.press("a");
  await expect(approval).toContainText("gate child");
  await page.keyboard.press("a");
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();

  await goTo(page, "Board");
  await expect(card(page, "SHOP-1")).toContainText("1 subagent: general-purpose");
  await world.openGate("child");
  await expect(card(page, "SHOP-1")).toContainText("Ready to review");
});
