import { checkScreen, expect, test } from "./fixture";
import { button, card, field, fromMenu, fromPalette, goTo, messages, row } from "./screens";

test("servers and skills are added and switched for a group, a project and one session", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop();
  await world.addAcpAgent();
  const start = ["session", "start", "--agent", "fake", "--title", "Helper", "--group", "work", "say Ready"];
  const { id } = await world.json<{ id: string }>(...start);
  await world.cli("session", "wait", id);
  const switching = async () =>
    (await world.json<[{ session: object }]>("mcp", "list", "--session", id))[0].session;
  await signIn("/settings/servers");
  const dialog = page.getByRole("dialog");
  await button(page, "Add a server").click();
  await field(dialog, "Name").fill("own");
  await field(dialog, "Command").fill("mcp-server 'a b'");
  await field(dialog, "Variables").fill("WORD=secret");
  await dialog.getByRole("checkbox", { name: "Pool it" }).check();
  await button(dialog, "Add").click();

  const own = row(page, "own");
  await fromMenu(button(own, "Switch on for…"), "Group work");
  await expect(own.getByRole("status")).toContainText("at the next start: Helper");
  await checkScreen(page, "servers");
  await button(own, "Restart those at rest").click();
  await expect(own.getByRole("status")).toHaveText("Restarted 1 session.");
  expect(await switching()).toEqual({ on: true, source: "the group work", loaded: true });

  // A secret that the page never had must not be saved as empty.
  await button(own, "Edit own").click();
  await button(dialog, "Replace").click();
  await expect(dialog.getByRole("alert")).toContainText("WORD has no value");
  await checkScreen(page, "server-form");
  await field(dialog, "Variables").fill("WORD=other");
  await button(dialog, "Replace").click();
  await expect(dialog).toBeHidden();
  expect(await world.read(".agentboard/config.toml")).toMatch(/"a b".*\n.*other/);

  await goTo(page, "Sessions");
  await fromMenu(button(card(page, "Helper"), "More"), "MCP servers…");
  await dialog.getByRole("checkbox", { name: "own" }).uncheck();
  await button(dialog, "Restart now").click();
  await expect.poll(switching).toEqual({ on: false, source: "this session", loaded: false });
  await dialog.getByRole("link", { name: "Manage servers" }).click();
  await button(own, "Remove own").click();
  await button(dialog, "Remove").click();
  await expect(page.getByRole("heading", { name: "No servers yet" })).toBeVisible();

  await world.write("mine/review/SKILL.md", "---\ndescription: How we review\n---\n");
  await world.write("shop/.claude/skills/review/SKILL.md", "The team's own.");
  await fromPalette(page, "Go to Skills");
  await button(page, "Add a skill").click();
  await field(dialog, "Folder").fill("~/mine/review");
  await page.keyboard.press("Enter");
  const review = row(page, "review");
  await fromMenu(button(review, "Attach to…"), "Project shop");
  await expect(review.getByRole("status")).toContainText(".claude/skills/review is not ours");
  await checkScreen(page, "skills");
  await button(review, "Remove review").click();
  await expect(review).toBeHidden();
  await button(messages(page), "Undo").click();
  await expect(button(review, "Detach from Project shop")).toBeVisible();
  await expect
    .poll(() => world.read("shop/.agents/skills/review/SKILL.md").catch(String))
    .toContain("How we review");

  await fromPalette(page, "Go to Groups");
  await fromMenu(button(page, "More for work"), "Servers and skills…");
  await dialog.getByRole("checkbox", { name: "review" }).check();
  await button(dialog, "Close").click();
  await expect(row(page, "work")).toContainText("Skills: review");
});

test("Agent Deck's servers are imported, and what was left is reported", async ({ world, signIn, page }) => {
  await world.write("deck/config.toml", "theme = 'dark'\n[mcps.far]\nurl = 'https://example.com/mcp'");
  await signIn("/settings?section=integrations");
  await expect(page.getByRole("main")).toContainText("agentboard uninstall");
  await button(page, "Import from Agent Deck…").click();
  await button(page, "Import").click();
  await expect(page.getByRole("alert")).toContainText("Agent Deck has nothing in");
  await field(page, "Folder").fill("~/deck");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Brought over" })).toHaveText("1 MCP server: far");
  await expect(page.getByRole("list", { name: "Left behind" })).toContainText("theme");
  await checkScreen(page, "imported");
});
