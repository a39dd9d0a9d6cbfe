import type { Locator, Page } from "@playwright/test";
import { boxOf } from "./canvas";
import { checkScreen, expect, test } from "./fixture";
import { button, field, fromMenu, fromPalette, goTo, messages, row, select } from "./screens";

const node = (page: Page, name: string) => page.getByRole("group", { name, exact: true });

async function connect(from: Locator, outlet: string, to: Locator) {
  await from.locator(`[data-handleid="${outlet}"]`).hover();
  const { x, y, width, height } = await boxOf(to);
  await from.page().mouse.down();
  await from.page().mouse.move(x + width * 0.8, y + height / 2, { steps: 4 });
  await from.page().mouse.up();
}

test("a flow is drawn with its problems marked, runs live on its diagram, and is read afterwards", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await signIn("/flows");
  await expect(page.getByRole("button", { name: /^Nightly tests/ })).toBeVisible();
  await checkScreen(page, "flows-empty");
  await button(page, "New flow").click();
  await field(page, "Name").fill("My nightly");
  await page.keyboard.press("Enter");

  await fromMenu(button(page, "Step"), "Command");
  await expect(node(page, "command")).toContainText("It needs run.");
  await expect(field(page, "Command")).toBeFocused();
  await field(page, "Command").fill("echo Testing; gate test; echo '<b>2 failed</b>'; false");
  await field(page, "Name").fill("test");
  await page.keyboard.press("Enter");
  await fromMenu(button(page, "Step"), "Agent");
  await field(page, "Prompt").fill("touch mended");
  await expect
    .poll(async () => (await boxOf(node(page, "agent"))).y - (await boxOf(node(page, "test"))).y)
    .toBe(0);
  await fromMenu(button(page, "Trigger"), "Daily");
  const [first, agent] = [node(page, "test"), node(page, "agent")];
  await connect(node(page, "daily"), "then", first);
  await connect(first, "error", agent);
  await connect(agent, "then", first);
  await expect(first).toContainText("in the cycle of agent, test");
  await expect(button(page, "Save and run")).toBeDisabled();
  await first.click();
  await page.keyboard.press("r");
  await page.getByRole("link", { name: "All flows" }).click();
  await page.reload();
  await button(page, "New flow").click();
  await field(page, "Name").fill("My nightly");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("You have begun a flow my-nightly.");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "my-nightly" }).click();
  await first.click();
  await checkScreen(page, "flow-problems");
  await page.getByRole("checkbox", { name: "agent", exact: true }).click();
  expect(await world.json("flow", "list")).toEqual([]);
  await button(page, "Explain").click();
  await expect(page.getByRole("region", { name: "What will happen" })).toContainText(
    /daily at 09:00.*If test fails, agent queues a task/,
  );

  await button(page, "Save and run").click();
  await expect(first).toContainText("Running");
  await first.click();
  await expect(page.getByRole("region", { name: "Output of test" })).toContainText("Testing");
  await world.killDaemon();
  await world.cli("daemon", "start");
  await world.openGate("test");
  await expect(agent).toContainText("Passed");
  await expect(page.getByRole("img", { name: "test.error leads to agent, taken" })).toBeAttached();
  await expect(row(page, "agent").getByRole("link", { name: /SHOP-1/ })).toBeVisible();
  await checkScreen(page, "flow-run");
  expect(await world.read(".agentboard/flows/my-nightly.toml")).toContain(
    '[steps.agent]\nkind = "agent"\nafter = ["test.error"]\nprompt = "touch mended"',
  );

  await button(page, "Edit").click();
  await agent.click();
  await page.keyboard.press("Delete");
  await first.click();
  await field(page, "Time limit in minutes").fill("7");
  await button(messages(page), "Undo").click();
  await expect(page.getByRole("img", { name: "test.error leads to agent" })).toBeAttached();
  await expect(field(page, "Time limit in minutes")).toHaveValue("7");
  await agent.click();
  await page.keyboard.press("Delete");
  const isOn = page.getByRole("checkbox", { name: "On", exact: true });
  const draftFollows = page.waitForRequest(
    (it) => it.url().endsWith("/flow-checks") && it.postDataJSON().definition?.enabled === false,
  );
  await isOn.uncheck();
  await draftFollows;
  expect(await world.read(".agentboard/flows/my-nightly.toml")).toMatch(/enabled = false.*touch mended/s);
  await expect(page.getByText("Its file has changed")).toBeHidden();
  // Someone adds a blank line between the switch and the page's next look at the file.
  await page.route(
    "**/api/flows/my-nightly",
    async (route) => {
      const response = await route.fetch();
      const file = ".agentboard/flows/my-nightly.toml";
      await world.write(file, `${await world.read(file)}\n`);
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  const draftIsOn = page.waitForRequest(
    (it) => it.url().endsWith("/flow-checks") && !("enabled" in it.postDataJSON().definition),
  );
  await isOn.check();
  await draftIsOn;
  await button(page, "Save mine over it").click();
  await button(page, "Run").click();
  await world.openGate("test");
  await expect(first).toContainText("Failed");
  await button(page, "Runs").click();
  await page.getByRole("list", { name: "Runs" }).getByRole("link").last().click();
  await expect(agent).toContainText("Passed");
  await goTo(page, "Inbox");
  await expect(page.getByRole("region", { name: "Output of test" })).toContainText("<b>2 failed</b>");
  await checkScreen(page, "inbox-flow");
  await button(page.getByRole("main"), "Dismiss").click();
  await expect(page.getByRole("heading", { name: "The flow my-nightly" })).toBeHidden();
});

test("a template is changed by a model, and that is saved only after it has been accepted @phone-only", async ({
  page,
  world,
  signIn,
}) => {
  await world.install("claude", "case $1 in --print) cat > ~/asked; cat ~/answer ;; esac");
  await world.cli("project", "add", ".", "--check", "true");
  await world.write(
    "answer",
    "```toml\nproject = 'shop'\nsteps.lint = { kind = 'command', run = 'npm run lint' }\n```",
  );
  await signIn("/flows");
  await page.getByRole("button", { name: /^Nightly tests/ }).click();
  await button(page, "Open the editor").click();
  await node(page, "fix").tap();
  await expect(field(page, "Prompt")).toHaveValue(/Fix the failing tests/);
  await fromMenu(button(page, "Trigger"), "Every so often");
  await expect(node(page, "every")).toContainText("60 minutes");
  await fromMenu(button(page, "Step"), "Command");
  await expect(button(page, "1 problem")).toBeVisible();
  await checkScreen(page, "flow-template");
  await button(page, "Design with AI").click();
  await field(page, "What should it do?").fill("Only lint");
  await page.keyboard.press("Escape");
  await button(page, "Design with AI").click();
  await expect(field(page, "What should it do?")).toHaveValue("Only lint");
  await button(page, "Design").click();
  await expect(page.getByRole("dialog")).toContainText("lint runs npm run lint in your checkout");
  expect(await world.read("asked")).toMatch(/Only lint.*Fix the failing tests/s);
  await button(page, "Accept").click();
  await expect(node(page, "lint")).toBeVisible();
  expect(await world.json("flow", "list")).toEqual([]);
  await button(page, "Save").click();
  await expect(button(page, "Save")).toBeHidden();
  expect(await world.read(".agentboard/flows/nightly-tests.toml")).toContain("npm run lint");
});

test("a secret, a channel, the daily summary and a conductor are set up in Settings", async ({
  page,
  world,
  signIn,
}) => {
  await world.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true\npermissions = 'ask'");
  await signIn("/settings/secrets");
  await button(page, "Add a secret").click();
  await field(page, "Name").fill("team hook");
  await field(page, "Value").fill("made-up-value");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("no keychain");
  await select(page, "Source").selectOption("command");
  await world.write("address", "no address");
  await field(page, "Command").fill("cat ~/address");
  await button(page, "Save").click();
  await expect(row(page, "TEAM_HOOK")).toContainText("From a command");

  await fromPalette(page, "Channels");
  await page.getByRole("checkbox", { name: "Send it each day at" }).check();
  await button(page.getByRole("region", { name: "Daily summary" }), "Send test").click();
  await expect(messages(page)).toContainText("A summary is on its way.");
  expect(await world.json("flow", "show", "daily-summary")).toMatchObject({ starts: ["daily at 18:00"] });
  await button(page, "Add a channel").click();
  await select(page, "Service").selectOption("slack");
  await field(page, "Address").fill("https://chat.invalid/hook");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("no keychain");
  await expect(page.getByRole("dialog").getByRole("link", { name: "Secrets" })).toBeVisible();
  await select(page, "Address from the secret").selectOption("TEAM_HOOK");
  await page.getByRole("checkbox", { name: "Work to review" }).uncheck();
  await checkScreen(page, "channel-form");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("would not work");
  await world.write("address", "https://chat.invalid/hook");
  await button(page, "Save").click();
  await expect(row(page, "slack")).toBeVisible();
  await world.write("address", "no address");
  await button(row(page, "slack"), "Send test").click();
  await expect(row(page, "slack")).toContainText(/Failures; Messages of flows.*does not start with https/);
  await checkScreen(page, "channels");

  await button(page.getByRole("region", { name: "Daily summary" }), "Send test").click();
  await expect(page.getByRole("link", { name: "Show channels" })).toBeVisible();

  await fromPalette(page, "Conductors");
  await button(page, "Add a conductor").click();
  await field(page, "Name").fill("Ops");
  await select(page, "Groups").fill("billing");
  await select(page, "Agent").selectOption("fake");
  await field(page, "Patience in seconds").fill("30");
  await field(page, "Variables").fill("KEPT=one\nDROPPED=two");
  await button(page, "Start it").click();
  await expect(row(page, "ops")).toContainText("For billing · may answer questions");
  expect(await world.read(".agentboard/config.toml")).toContain("patience_seconds = 30");
  await button(page, "Edit ops").click();
  await field(page, "Patience in seconds").fill("");
  await field(page, "Variables").fill("KEPT=");
  await checkScreen(page, "conductors");
  await button(page, "Save and restart").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  const file = await world.read(".agentboard/config.toml");
  expect(file).toContain('KEPT = "one"');
  expect(file).not.toMatch(/DROPPED|patience/);
});
