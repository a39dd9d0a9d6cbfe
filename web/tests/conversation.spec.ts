import { checkScreen, expect, test } from "./fixture";
import { button, card, column, field, fromPalette, goTo } from "./screens";
import { markup, terminalOf } from "./sessions";

test("an ACP session reads as a conversation, says why it is in its state, and takes answers @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.addAcpAgent();
  await world.write(
    "turn",
    `call_it 'Paint the shed'; think 'Which file?'; edit b.txt hello; choose 'Which colour?' Red Blue
echo "$ANSWER" > ~/answer; echo junk; update '"usage_update","used":50,"size":200'
for n in $(seq 30); do say "Line $n" ''; done; say 'It is **painted**. ${markup}'`,
  );
  await world.addShop();
  await signIn("/agents");
  await button(page, "Open fake").click();
  await field(page, "Prompt").fill(". ~/turn");
  await button(page, "Start").click();

  const conversation = page.getByRole("list", { name: "Conversation" });
  await expect(page.getByRole("heading", { name: "Paint the shed" })).toBeVisible();
  await expect(conversation).toContainText("Thinking: Which file?");
  await expect(page.getByRole("region", { name: "Approval" })).toContainText("fake asks to edit");
  await button(page, "Allow").click();
  await expect(conversation).toContainText("+hello");
  await expect(button(page, "Blue")).toBeEnabled();
  await checkScreen(page, "session-question");

  await fromPalette(page, "Why this state?");
  const witnesses = page.getByRole("list", { name: "Witnesses" }).getByRole("listitem");
  await expect(page.getByRole("dialog")).toContainText("Waiting.");
  await expect(witnesses.filter({ hasText: "Decided" })).toHaveCount(1);
  await checkScreen(page, "session-why");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.keyboard.press("2");
  await expect(conversation.getByRole("strong")).toBeInViewport();
  expect(await world.read("answer")).toContain("Blue");
  await expect(conversation).toContainText(markup);
  await expect(page.getByText("context 25% full")).toBeVisible();
  await checkScreen(page, "session-conversation");
  await page.getByRole("tab", { name: "Terminal" }).click();
  await expect(terminalOf(page)).toContainText("painted");

  await page.getByRole("tab", { name: "Conversation" }).click();
  await field(page, "Reply").fill("read -r CANCEL; echo $CANCEL > ~/cancel");
  await page.keyboard.press("Enter");
  await expect(conversation).toContainText("read -r CANCEL");
  await button(page, "Interrupt").click();
  await expect(button(page, "Interrupt")).toBeHidden();
  expect(await world.read("cancel")).toContain("session/cancel");
});

test("several questions on a task are answered together, by options and in one's own words @phone", async ({
  page,
  world,
  signIn,
}) => {
  const options = (...labels: string[]) => labels.map((label) => ({ label, description: `Use ${label}` }));
  const questions = [
    {
      question: "Which tools?",
      header: "Tools",
      multiSelect: true,
      options: options("Brush", "Roller", "Spray"),
    },
    { question: "Which colour?", options: options("Red", "Blue") },
  ];
  await world.write(
    "ask",
    `permit '"title":"Ask","rawInput":${JSON.stringify({ questions })}'; echo "$ANSWER" > ~/answer; say 'DONE: Painted.'`,
  );
  await world.addAcpAgent();
  await world.cli("project", "add", ".", "--agent", "fake");
  await world.cli("add", ". ~/ask");
  await signIn("/inbox");
  await page.getByRole("link", { name: /Needs your answer/ }).click();
  await button(page, /^Spray/).click();
  await button(page, /^Brush/).click();
  await expect(button(page, "Send the answers")).toBeDisabled();
  await field(page.getByRole("group", { name: "Which colour?" }), "Your own answer").fill("Green");
  await checkScreen(page, "inbox-questions");
  await button(page, "Send the answers").click();
  await expect(page.getByRole("link", { name: /Ready for review/ })).toBeVisible();
  expect(await world.read("answer")).toMatch(/Brush, Spray.*Green/);
});

test("a critical session that dies is shown as coming back, until it is stopped", async ({
  page,
  world,
  signIn,
}) => {
  await world.addAcpAgent();
  await world.configure("[watchdog]\nbackoff_seconds = 600");
  await world.cli("session", "start", "--agent", "fake", "echo junk; gate die; exit 3");
  await signIn("/sessions");
  await expect(page.getByRole("article")).toContainText("junk");
  await page.getByRole("article").getByRole("link").click();
  // The palette lists what is offered as it opens, and the page loads on first use.
  await expect(button(page, "More actions")).toBeVisible();
  await fromPalette(page, "Rename…");
  await field(page, "Title").fill("Night watch");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Night watch" })).toBeVisible();
  await fromPalette(page, "Mark as critical");
  await expect(page.getByText("fake · critical")).toBeVisible();

  await world.openGate("die");
  await goTo(page, "Sessions");
  await expect(card(column(page, "Working"), "Night watch")).toContainText("The watchdog restarts it");
  await button(card(page, "Night watch"), "More").click();
  await page.getByRole("menuitem", { name: "Stop" }).click();
  await expect(card(column(page, "Finished"), "Night watch")).toContainText("stopped before");
});

test("a plan is commented on and approved, and a run that stalls is flagged @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.addAcpAgent();
  await world.cli("project", "add", ".", "--agent", "fake");
  await world.write("plan", "gate plan; say '## Steps' '1. Sand the **door**'");
  await signIn("/board?project=shop");
  await fromPalette(page, "New task");
  await field(page, "Title").fill(". ~/plan");
  await page.getByRole("checkbox", { name: "Plan first" }).check();
  await button(page, "Add task").click();
  await expect(card(page, "SHOP-1")).toContainText("Planning");
  await world.openGate("plan");

  await goTo(page, "Inbox");
  await page.getByRole("link", { name: /Plan to approve/ }).click();
  const plan = page.getByRole("region", { name: "Plan", exact: true });
  await expect(plan.getByRole("strong")).toHaveText("door");
  await checkScreen(page, "inbox-plan");
  // Once the plan is approved, the agent hangs.
  await world.write("acp-results", 'case $REQUEST in *"I have approved"*) gate never ;; esac');
  await field(page, "Comment").fill("say 'Oil it'");
  await page.keyboard.press("Enter");
  await expect(plan).toBeHidden();
  await page.getByRole("link", { name: /Plan to approve/ }).click();
  await expect(plan).toHaveText("Oil it");

  await world.configure("[watchdog]\nstall_seconds = 1");
  await button(page, "Approve plan").click();
  await page.getByRole("link", { name: /May have stalled/ }).click();
  await expect(page.getByRole("list", { name: "Conversation" })).toContainText("Oil it");
  await checkScreen(page, "inbox-stalled");
  await page.getByRole("link", { name: "Open terminal" }).click();
  await expect(terminalOf(page)).toBeVisible();
  await fromPalette(page, "Stop");
  await expect(button(page, "Retry")).toBeVisible();
});

test("a task says that its agent is only starting, and one that waits for the watchdog is restarted at once", async ({
  page,
  world,
  signIn,
}) => {
  await world.addAcpAgent();
  await world.configure("[watchdog]\nbackoff_seconds = 600");
  await world.write("acp-results", "case $REQUEST in *session/new*) gate ready ;; esac");
  await world.cli("project", "add", ".", "--agent", "fake");
  await world.cli("add", "gate die; exit 3");
  await signIn("/board");
  await expect(card(page, "SHOP-1")).toContainText("Starting");
  await world.openGate("ready");
  await expect(card(page, "SHOP-1")).toContainText("Working");

  const [{ id }] = await world.json<[{ id: string }]>("session", "list");
  await world.cli("session", "critical", id);
  await world.openGate("die");
  await expect(card(page, "SHOP-1")).toContainText("Restarting");
  await card(page, "SHOP-1").getByRole("link").click();
  await button(page, "Restart now").click();
  await expect(page.getByRole("list", { name: "Conversation" })).toContainText("Carry on");
});
