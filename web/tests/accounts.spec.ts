import { checkScreen, expect, test } from "./fixture";
import { codexLimits, lines } from "./logs";
import { button, card, column, field, fromPalette, goTo, messages, select } from "./screens";
import { terminalOf } from "./sessions";

// An agent whose sign-in is chosen by the variable WHO.
const opencode = `case $1 in
  --version) echo 1.0.0 ;;
  auth) echo "Open the link for $WHO"; gate login; touch ~/signed-in ;;
  *) exec acp-agent ;;
esac`;
const refusal = `case $WHO$REQUEST in work*'"method":"session/new"'*)
  test -e ~/signed-in || result='"error":{"code":-32000,"message":"The token has lapsed"}'
esac`;
const outage = `case $REQUEST in *session/prompt*) result='"error":{"code":503,"message":"Overloaded"}' ;; esac`;

test("an account is added and named in a to-do, signed in to from the inbox, switched away from and removed", async ({
  page,
  world,
  signIn,
}) => {
  await world.install("opencode", opencode);
  await world.write("acp-results", refusal);
  await world.install("codex", "echo 1.0.0");
  await world.write(".codex/sessions/one.jsonl", lines(codexLimits(62, 18)));
  await world.addShop();
  await signIn("/board?project=shop");
  const glance = page.getByRole("region", { name: "Accounts at a glance" });
  await glance.getByRole("link", { name: /Codex 62%/ }).click();
  const account = (name: string) => page.getByRole("listitem", { name, exact: true });
  await expect(account("Codex")).toContainText(/5 hours62% full.*Resets.*7 days18% full/);

  await button(page, "Add an account").click();
  await field(page, "Name").fill("work");
  await select(page, "Agent").selectOption("OpenCode");
  await field(page, "Variables").fill("WHO");
  await button(page, "Add").click();
  await expect(page.getByRole("alert")).toContainText("Give NAME=VALUE");
  await checkScreen(page, "account-add");
  await page.keyboard.press("Escape");
  await button(page, "Add an account").click();
  await expect(field(page, "Name")).toHaveValue("work");
  await field(page, "Variables").fill('export WHO="work"');
  await button(page, "Add").click();
  await expect(page.getByRole("dialog", { name: "Sign in to work (OpenCode)" })).toBeVisible();
  await button(page, "Cancel").click();
  await select(page, "Limit of work (OpenCode)").selectOption("Limit: 1 at a time");
  await expect(account("work (OpenCode)")).toContainText("Running 0 of 1");

  await goTo(page, "Settings");
  await select(page, "Default agent").selectOption("work (OpenCode)");
  await page.getByRole("checkbox", { name: "work (OpenCode)" }).check();
  await select(page, "Route plain lines").selectOption("Off");
  await expect
    .poll(() => world.json("project", "list"))
    .toMatchObject([{ agent: "work", accounts: ["work"], route: false }]);
  await checkScreen(page, "settings-accounts");

  await goTo(page, "Board");
  await expect(button(page, "Route off")).toBeVisible();
  await field(page, "New tasks").fill("echo $WHO > who.txt; say DONE: Written. @");
  await expect(page.getByRole("option", { name: /^@/ })).toHaveText([/^@opencode/, /^@work/, /^@auto/]);
  await checkScreen(page, "composer-completion");
  await page.keyboard.type("w");
  await page.keyboard.press("Enter");
  await expect(field(page, "New tasks")).toHaveValue(/Written\. @work $/);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status", { name: "Queue" })).toContainText("is signed out");
  await expect(glance).toContainText("signed out");
  await world.cli("add", "say DONE: Nothing to do.");
  await expect(card(column(page, "Queued"), "SHOP-2")).toContainText("signed out");
  await glance.getByRole("link", { name: /work/ }).click();
  await expect(button(account("work (OpenCode)"), "Try now")).toBeVisible();
  await checkScreen(page, "accounts");

  await goTo(page, "Inbox");
  const inbox = page.getByRole("region", { name: "Inbox" });
  await expect(inbox.getByRole("link")).toHaveText([/work \(OpenCode\).*is signed out/]);
  await expect(page.getByRole("region", { name: "What its CLI said" })).toContainText("The token has lapsed");
  await checkScreen(page, "inbox-account");
  await button(page, "Sign in").click();
  await button(page, "Run it").click();
  await expect(terminalOf(page)).toContainText("Open the link for work");
  await world.openGate("login");
  await expect(inbox.getByRole("link", { name: /Ready for review/ })).toHaveCount(2);
  await expect(card(page, "SHOP-1")).toContainText("opencode @work");
  expect(await world.cli("task", "diff", "SHOP-1")).toContain("+work");
  await fromPalette(page, "Switch account");
  await expect(page.getByRole("dialog")).toContainText("no other account that it may use");

  await page.goto(new URL("/accounts", page.url()).href);
  await button(page, "Remove work (OpenCode)").click();
  await button(page, "Remove").click();
  await expect(page.getByRole("alert")).toContainText("used by the project shop");
  await button(page, "Cancel").click();
  await goTo(page, "Settings");
  await page.getByRole("link", { name: "Projects" }).click();
  await page.getByRole("main").getByRole("link", { name: /^shop/ }).click();
  await select(page, "Default agent").selectOption("Automatic");
  await page.getByRole("checkbox", { name: "work (OpenCode)" }).uncheck();
  await expect.poll(() => world.json("project", "list")).toMatchObject([{ accounts: [] }]);
  for (const id of ["SHOP-1", "SHOP-2"]) await world.cli("task", "discard", id);

  await world.cli("session", "start", "--agent", "work", "--title", "Chat", "say Hello from $WHO.");
  await page
    .getByRole("region", { name: "Live sessions" })
    .getByRole("link", { name: /Chat unseen/ })
    .click();
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Switch account…" }).click();
  await expect(select(page, "Account").getByRole("option")).toHaveText(["OpenCode"]);
  await checkScreen(page, "switch-account");
  await button(page, "Switch").click();
  await expect(messages(page)).toContainText("Moved to OpenCode.");
  await expect(page.getByRole("main")).not.toContainText("@work");

  await fromPalette(page, "Go to Accounts");
  await button(page, "Remove work (OpenCode)").click();
  await button(page, "Remove").click();
  await expect(account("work (OpenCode)")).toBeHidden();
});

test.describe(() => {
  test.use({
    timezoneId: "America/Lima",
    wish: { agents: ["codex"], script: [["Exhaust", [{ limit: 7200 }]]] },
  });

  test("a limit says when it ends, in the daemon's zone, and an outage is one item in the inbox", async ({
    page,
    world,
    signIn,
  }) => {
    world.env.TZ = "Asia/Tokyo";
    await world.addAcpAgent();
    await world.write("acp-results", outage);
    await world.cli("project", "add", ".", "--agent", "fake", "--route", "false");
    await world.cli("add", "Exhaust it @codex");
    await signIn("/accounts");
    const codex = page.getByRole("listitem", { name: "Codex", exact: true });
    const times = /It returns at (\d\d):(\d\d).*Resets .*at (\d\d):(\d\d) GMT\+9/;
    await expect(codex).toContainText(times);
    const [, ...parts] = times.exec((await codex.textContent()) ?? "") ?? [];
    const [hour = 0, minute = 0, resetHour = 0, resetMinute = 0] = parts.map(Number);
    // It returns a few seconds after the reset, which may be in the next minute.
    expect(((hour - resetHour) * 60 + minute - resetMinute + 1440) % 1440).toBeLessThanOrEqual(1);
    await checkScreen(page, "account-limit");

    await world.cli("add", "say DONE: One.\nsay DONE: Two.");
    await goTo(page, "Inbox");
    const items = page.getByRole("region", { name: "Inbox" }).getByRole("link");
    await expect(items).toHaveText([/^fake/]);
    await expect(page.getByRole("region", { name: "What its CLI said" })).toContainText("Overloaded");
    await checkScreen(page, "inbox-outage");
    await world.write("acp-results", "You() { say DONE: Carried on.; }");
    await button(page, "Try now").click();
    await expect(items).toHaveText([/Ready for review/, /Ready for review/]);
  });
});

test.describe(() => {
  const tasks = [
    { title: "Round refunds", description: "Down, to whole cents." },
    { title: "Paint the shed", description: "" },
    { title: "Name the cat", description: "Not Tom." },
  ];
  test.use({
    wish: {
      agents: ["claude"],
      script: [
        ["Split this text", [{ say: JSON.stringify({ tasks }) }]],
        ["Round all refunds", [{ run: "echo down > rounding.txt" }, { limit: 7200 }]],
      ],
    },
  });

  test("Claude Code splits a text into tasks, whose usage shows live until its limit parks the queue", async ({
    page,
    world,
    signIn,
  }) => {
    await world.cli("project", "add", ".", "--agent", "claude", "--route", "false");
    await signIn("/board?project=shop");
    await field(page, "New tasks").fill(
      "Refunds should round down. Also the shed needs paint, and the cat a name.",
    );
    await button(page, "Split").click();
    const proposal = (number: number) => page.getByRole("group", { name: `Task ${number}` });
    await field(proposal(1), "Title").fill("Round all refunds");
    await proposal(2).getByRole("checkbox").uncheck();
    await page.keyboard.press("Escape");
    await button(page, "Split").click();
    await expect(field(proposal(1), "Title")).toHaveValue("Round all refunds");
    await checkScreen(page, "split");
    await button(page, "Add 2 to the backlog").click();
    await expect(column(page, "Backlog").getByRole("heading", { level: 3 })).toHaveText([
      "Round all refunds",
      "Name the cat",
    ]);
    await expect(field(page, "New tasks")).toHaveValue("");

    await card(page, "SHOP-1").getByRole("link").click();
    await expect(page.getByRole("main")).toContainText("Down, to whole cents.");
    await button(page, "Queue").click();
    await expect(page.getByRole("region", { name: "Evidence" })).toContainText(/160 tokens · <?\$/);

    await goTo(page, "Board");
    await expect(page.getByRole("status", { name: "Queue" })).toContainText(
      /has reached its usage limit.*Work carries on then\. Time/,
    );
    await expect(card(page, "SHOP-1")).toContainText("usage limit");
    // A limit passes by itself.
    await expect(page).toHaveTitle("agentboard");
    await checkScreen(page, "board-parked");
    await page.getByRole("link", { name: "Claude Code at its limit" }).click();
    await button(page, "Try now").click();
    await expect(messages(page)).toContainText("Trying Claude Code again.");
  });
});
