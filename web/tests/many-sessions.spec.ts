import { execSync } from "node:child_process";
import { checkScreen, expect, test } from "./fixture";
import { lines } from "./logs";
import { button, card, column, field, fromMenu, fromPalette, goTo, messages, row, select } from "./screens";
import { markup, terminalOf } from "./sessions";

test("a session in its own worktree is noted, archived, removed, brought back and finished", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop("--check", "! test -f bad");
  await world.addAcpAgent();
  await signIn("/sessions?project=shop&dialog=start");
  const dialog = page.getByRole("dialog");
  await select(dialog, "Agent").selectOption("fake");
  await field(dialog, "Prompt").fill("touch a; gate reply; say Added");
  await dialog.getByRole("checkbox", { name: "In a worktree of its own" }).check();
  await field(dialog, "Branch name").fill("mine");
  await page.keyboard.press("Enter");
  const session = page.getByRole("article").filter({ hasText: "Own worktree · mine" });
  const act = (action: string) => fromMenu(button(session, "More"), action);

  // The card changes lanes under the open dialog.
  await act("Notes…");
  await field(dialog, "Notes").fill(markup);
  await world.openGate("reply");
  await expect(page.locator("article")).toContainText("Unseen");
  await page.keyboard.press("Enter");
  await expect(session.getByRole("note")).toHaveText(markup);
  await checkScreen(page, "sessions-facts");
  await session.getByRole("heading").getByRole("link").click();
  await expect(page.getByRole("list", { name: "Conversation" })).toContainText("Added");
  await goTo(page, "Sessions");
  await act("Mark as unseen");
  await expect(session).toContainText("Unseen");

  await act("Archive");
  await expect(page.getByRole("heading", { name: "No sessions" })).toBeVisible();
  await button(page, "Archived").click();
  await checkScreen(page, "sessions-archived");
  await button(page, "Restore").click();
  await button(page, "Archived").click();
  await act("Remove");
  const removed = messages(page).getByRole("status").filter({ hasText: "Its worktree is saved as" });
  await button(removed, "Undo").click();

  await act("Finish…");
  await field(dialog, "Title").fill("Add a");
  await page.keyboard.press("Enter");
  await expect(messages(page)).toContainText("SHOP-1");
  expect(await world.sh("git ls-files; git branch")).toBe("README\na\n* main");

  await world.cli("session", "start", "--agent", "script", "--worktree", "--title", "Bad", "touch bad");
  await card(column(page, "Finished"), "Bad").getByRole("link").click();
  await button(page, "Finish…").click();
  await button(dialog, "Merge and tidy").click();
  await expect(dialog.getByRole("alert")).toContainText("! test -f bad");
  await dialog.getByRole("link", { name: "Open SHOP-2" }).click();
  await expect(page).toHaveURL(/SHOP-2/);
  await expect(dialog).toBeHidden();
});

test("an agent in tmux is followed, its output is passed on, and removing its card ends nothing", async ({
  world,
  signIn,
  page,
}) => {
  await world.addAcpAgent();
  await world.cli("session", "start", "--agent", "shell", "--title", "Reader");
  // Any program of a built-in agent's name counts. The world has a folder of tmux sockets of its own.
  await world.sh(`ln -s ${execSync("command -v tmux").toString().trim()} ~/bin; cp ~/bin/bash ~/bin/aider`);
  await world.write("agent", "echo It broke badly; read -rp '> ' line");
  await world.sh("tmux -L own new -d -s work 'aider ~/agent'");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await signIn("/sessions");
  const dialog = page.getByRole("dialog");
  const reader = card(column(page, "Idle"), "Reader");
  await fromMenu(button(reader, "More"), "Change agent, folder or arguments…");
  await select(dialog, "Agent").selectOption("fake");
  await field(dialog, "Arguments").fill("--name 'a b'");
  await page.keyboard.press("Enter");
  await expect(reader).toContainText("fake · shop");
  await fromMenu(button(reader, "More"), "Duplicate");
  await expect(card(page, "Reader (copy)")).toBeVisible();
  const sessions = await world.json<{ title: string; args: string[] }[]>("session", "list");
  expect(sessions.find(({ title }) => title === "Reader (copy)")?.args).toEqual(["--name", "a b"]);

  const pane = card(page, "Aider in shop");
  await button(pane, "In tmux · work:0.0").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/^tmux -S .* attach/);
  await pane.getByRole("link").click();
  await expect(terminalOf(page)).toContainText("It broke badly");
  await terminalOf(page)
    .locator(".xterm-screen")
    .dblclick({ position: { x: 40, y: 8 } });
  await fromPalette(page, "Send output to…");
  await expect(dialog.getByRole("region", { name: "What is sent" })).toHaveText("broke");
  await select(dialog, "To").selectOption("Reader · fake");
  await field(dialog, "Note").fill("Find the cause");
  await checkScreen(page, "session-forward");
  await page.keyboard.press("Enter");
  await expect.poll(() => world.sh("cat ~/conversations/*")).toMatch(/Find the cause.*broke/);

  await fromMenu(button(page, "More actions"), "Remove its card");
  await expect(messages(page)).toContainText("Nothing was ended in tmux.");
  await world.sh("tmux -L own has-session -t work");
  await button(page, "Restore it").click();
  await expect(button(page, "Stop following")).toBeVisible();
});

test.describe("with the real Claude Code", () => {
  test.use({
    wish: {
      agents: ["claude"],
      script: [
        ["carry on", [{ say: "Forked well" }]],
        ["marmalade", [{ say: "Noted well" }]],
      ],
    },
  });

  test("a session is forked with its history and its work, and conversations are found and resumed", async ({
    world,
    signIn,
    page,
  }) => {
    await world.addShop();
    await world.write("shop/draft", "Uncommitted");
    await world.cli("session", "start", "--agent", "claude", "--title", "Parent", "remember marmalade");
    await signIn("/sessions");
    const dialog = page.getByRole("dialog");
    await expect(card(column(page, "Idle"), "Parent")).toContainText("Noted well");
    await fromMenu(button(card(page, "Parent"), "More"), "Fork…");
    await field(dialog, "First message").fill("carry on");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { name: "Parent (fork)" })).toBeVisible();
    await expect(terminalOf(page)).toContainText(/Noted well.*Forked well/);
    await expect(page.getByRole("main")).toContainText(/Own worktree.*1 uncommitted/);

    const message = { role: "user", content: `Is marmalade jam? ${markup}` };
    const [sessionId, uuid] = [crypto.randomUUID(), crypto.randomUUID()];
    const said = { type: "user", timestamp: "2026-01-01T10:00:00Z", cwd: "/gone", message, sessionId, uuid };
    await world.write(`.claude/projects/-gone/${sessionId}.jsonl`, lines(said));
    await fromPalette(page, "Search conversations");
    await page.getByRole("searchbox").pressSequentially("marmal");
    await expect(button(row(page, "Parent"), "Open")).toBeVisible();
    const old = page.getByRole("listitem").filter({ hasText: "/gone" });
    await button(old, "Resume").click();
    await expect(old.getByRole("alert")).toContainText("/gone, which is gone");
    await checkScreen(page, "conversations");
    await button(old, "Resume in another folder…").click();
    await field(dialog, "Folder").fill("~/shop");
    await page.keyboard.press("Enter");
    await expect(terminalOf(page)).toContainText("Is marmalade jam?");
  });
});
