import { once } from "node:events";
import { appendFile, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { checkScreen, expect, test } from "./fixture";
import { claudeReply, lines } from "./logs";
import { button, card, field, fromPalette, goTo, messages, select } from "./screens";

const log = ".claude/projects/shop/history.jsonl";

test("the Usage page adds up the logs as they grow, never prices an unknown model at zero, and exports @phone", async ({
  page,
  world,
  signIn,
}) => {
  const price = {
    litellm_provider: "anthropic",
    mode: "chat",
    input_cost_per_token: 1e-5,
    output_cost_per_token: 1e-5,
  };
  const prices = createServer((_, response) => response.end(JSON.stringify({ mystery: price }))).unref();
  await once(prices.listen(0, "127.0.0.1"), "listening");
  await world.addShop();
  await world.configure(`[prices]\nurl = "http://127.0.0.1:${(prices.address() as AddressInfo).port}"`);

  const inShop = { cwd: world.path("shop"), model: "claude-sonnet-4-5" };
  const history = Array.from({ length: 100 }, (_, index) =>
    claudeReply({ ...inShop, tokens: 10_000 * (1 + (index % 4)), daysAgo: 2 + Math.floor(index ** 1.25) }),
  );
  await world.write(log, `${lines(...history)}{"type":"assistant","message":{"usage":\n`);
  await world.write(
    ".claude/projects/elsewhere/today.jsonl",
    lines(claudeReply({ cwd: world.path("elsewhere"), model: "mystery", tokens: 500_000 })),
  );
  await world.cli("add", "touch a");
  await world.cli("add", "false");
  await signIn("/board");
  await expect(page).toHaveTitle("(2) agentboard");
  await world.cli("task", "merge", "SHOP-1");

  await fromPalette(page, "Go to Usage");
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const row = (table: string, name: string) => region(table).locator("tr", { hasText: name });
  await expect(region("Totals")).toContainText(
    /Tokens3M.*\$[\d.]+ \+ no price.*2\.4M tokens.*hit rate88%.*solved50%/,
  );
  await expect(row("By model", "mystery")).toContainText(/500kno price$/);
  await expect(row("By project", "Outside any project")).toContainText("500k tokensno price");
  await expect(row("By account", "Claude Code")).toBeVisible();
  await expect(region("Prices and logs")).toContainText("Skipped 1 line");
  await checkScreen(page, "usage");

  const year = region("The year");
  await expect(year).toContainText("500k tokens, 1 session, 1 task done");
  await year.getByRole("slider").press("ArrowUp");
  await expect(year).toContainText("0 tokens, 0 sessions");
  await button(year, "Tasks done").click();
  await expect(year.locator("rect:not([data-shade='0'])")).toHaveCount(1);

  await button(page, "Refresh prices").click();
  await expect(row("By model", "mystery")).toContainText("$5.00");
  prices.close();

  await page.goto(new URL("/usage?project=shop", page.url()).href);
  await expect(region("Totals")).toContainText("Tokens2.5M");
  await expect(row("Scoreboard", "script")).toContainText(/50% · 1 of 2.*Too few tries/);
  await appendFile(world.path(log), lines(claudeReply({ ...inShop, tokens: 100_000 })));
  await expect(region("Totals")).toContainText("Tokens2.6M");

  async function exported(format: string) {
    const download = page.waitForEvent("download");
    await button(page, `Export as ${format}`).click();
    return readFile(await (await download).path(), "utf8");
  }
  const [csv, json] = [await exported("CSV"), JSON.parse(await exported("JSON"))];
  expect(json.at(-1)).toMatchObject({ project: "shop", model: "claude-sonnet-4-5", outputTokens: 10_000 });
  expect(csv.trim().split("\n")).toHaveLength(json.length + 1);
  expect(csv).not.toContain("mystery");
});

test("a budget gives notice at 80% on every screen, holds work once it is spent, and lets it go when raised", async ({
  page,
  world,
  signIn,
}) => {
  const spend = (tokens: number) =>
    appendFile(
      world.path(log),
      lines(claudeReply({ cwd: world.path("shop"), model: "claude-sonnet-4-5", tokens })),
    );
  await world.write(log, "");
  await world.addAcpAgent();
  await world.addShop();
  await signIn("/usage?project=shop");
  await expect(page.getByRole("region", { name: "Totals" })).toContainText("No tokens yet");
  await checkScreen(page, "usage-empty");

  await button(page, "Add a budget").click();
  await select(page, "For").selectOption("Each month");
  await field(page, "Tokens").fill("lots");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("such as 500k");
  await checkScreen(page, "budget-form");
  await field(page, "Tokens").fill("100k");
  await button(page, "Save").click();
  const budget = page.getByRole("listitem", { name: "shop-month" });
  await expect(budget).toContainText(/Each month in shop · resets.*0 of 100k tokens0%/);

  await spend(85_000);
  await expect(budget).toContainText("85k of 100k tokens85%");
  await goTo(page, "Board");
  const notice = page.getByRole("status").filter({ hasText: "The budget shop-month" });
  await expect(notice).toContainText("is nearly spent");
  await button(notice, "Dismiss the notice").click();
  await expect(notice).toBeHidden();

  await spend(20_000);
  await expect(notice).toContainText("Work is paused until you raise it");
  const usage = '"result":{"stopReason":"end_turn","usage":{"inputTokens":1000,"outputTokens":200}}';
  await world.write(
    "acp-results",
    `case $REQUEST in *'"method":"session/prompt"'*) result='${usage}' ;; esac`,
  );
  await world.cli("add", "touch a; say DONE: Made it. @fake");
  await expect(card(page, "SHOP-1")).toContainText("The budget shop-month is spent");
  await world.cli("budget", "set", "task", "--usd", "5", "--warn");
  await notice.getByRole("link", { name: "Show budgets" }).click();
  await expect(page.getByRole("listitem", { name: "task", exact: true })).toContainText("only warns");
  await checkScreen(page, "budgets");

  await button(page, "Edit the budget shop-month").click();
  await field(page, "Tokens").fill("1M");
  await button(page, "Save").click();
  await expect(notice).toBeHidden();
  await button(page, "Remove the budget shop-month").click();
  await expect(budget).toBeHidden();
  await button(messages(page), "Undo").click();
  await expect(budget).toContainText("of 1M tokens");

  await goTo(page, "Inbox");
  await expect(page.getByRole("region", { name: "Evidence" })).toContainText("1.2k tokens · no price");
  const { run } = await world.json<{ run: { session: string } }>("task", "show", "SHOP-1");
  await page.goto(new URL(`/sessions/${run.session}`, page.url()).href);
  await expect(page.getByRole("main")).toContainText("1.2k tokens · no price");
});
