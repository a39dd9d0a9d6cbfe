import { compose, expect, test } from "./fixture";
import { rowsOf, startScript, terminalOf } from "./sessions";

test("keys reach the program as it expects them, and composed text arrives once", async ({
  world,
  signIn,
  page,
}) => {
  const id = await startScript(
    world,
    "Keys",
    String.raw`stty raw -echo; : > ~/keys
     { printf 'plain '
       gate 1; printf '\033[>4;2mother-keys '
       gate 2; printf '\033[>1ukitty '
       gate 3; printf '\033[<u\033[>4m\033[6;1n\033[cback\r\n日本語|\r\nabcdef|'; } &
     cat >> ~/keys`,
  );
  await signIn(`/sessions/${id}`);
  const terminal = terminalOf(page);
  let expected = "";
  async function arrives(keys: string) {
    expected += keys;
    await expect.poll(() => world.read("keys")).toBe(expected);
  }
  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key);
  }

  await expect(terminal).toContainText("plain");
  await press(
    "Shift+Enter",
    "Escape",
    "Control+k",
    "Control+c",
    "Control+f",
    "Tab",
    "n",
    "?",
    "g",
    "b",
    "Enter",
  );
  await arrives("\n\x1b\x0b\x03\x06\tn?gb\r");
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await compose(page, "日本語");
  await arrives("日本語");
  // A Korean input method confirms the text, and then lets the same Enter through.
  const browser = await page.context().newCDPSession(page);
  const enter = { key: "Enter", code: "Enter", timestamp: Date.now() / 1000 };
  await browser.send("Input.imeSetComposition", { text: "한", selectionStart: 1, selectionEnd: 1 });
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", windowsVirtualKeyCode: 229, ...enter });
  await browser.send("Input.insertText", { text: "한" });
  await browser.send("Input.dispatchKeyEvent", {
    type: "keyDown",
    windowsVirtualKeyCode: 13,
    text: "\r",
    ...enter,
  });
  await browser.send("Input.dispatchKeyEvent", { type: "keyUp", windowsVirtualKeyCode: 13, ...enter });
  await arrives("한");

  await world.openGate("1");
  await expect(terminal).toContainText("other-keys");
  await press("Shift+Enter");
  await arrives("\x1b[27;2;13~");

  // A viewer that comes later learns the mode from the snapshot.
  await world.openGate("2");
  await expect(terminal).toContainText("kitty");
  await page.reload();
  await expect(terminal).toContainText("kitty");
  await press("Shift+Enter");
  await arrives("\x1b[13;2u");

  // The two queries get one answer each, which is the holder's.
  await world.openGate("3");
  await expect(terminal).toContainText("abcdef|");
  await press("Shift+Enter");
  const afterQueries = async () => (await world.read("keys")).slice(expected.length).replaceAll("\x1b", "^");
  await expect.poll(afterQueries).toMatch(/^\^\[\d+;\d+R\^\[\?6c\n$/);

  const lineEnd = (text: string) =>
    rowsOf(page)
      .filter({ hasText: text })
      .getByText("|")
      .evaluate((span) => span.getBoundingClientRect().right);
  expect(Math.abs((await lineEnd("日本語")) - (await lineEnd("abcdef")))).toBeLessThan(1);

  await press("F6", "Escape");
  await expect(page.getByRole("heading", { name: "Sessions", level: 1 })).toBeVisible();
});

test.describe("with the real agents", () => {
  test.use({
    wish: { agents: ["claude", "codex"], script: [["second line", [{ say: "Both lines came." }]]] },
  });

  test("Shift+Enter adds a line to the prompt of Claude Code and of Codex", async ({
    world,
    signIn,
    page,
  }) => {
    // Codex takes any Enter for a new line when it follows typing as fast as a test's.
    async function paste(text: string) {
      await page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await page.keyboard.press("Control+Shift+V");
      await expect(terminalOf(page)).toContainText(text);
    }
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);

    for (const agent of ["claude", "codex"]) {
      const { id } = await world.json<{ id: string }>("session", "start", "--agent", agent);
      await expect.poll(() => world.json("session", "show", id)).toMatchObject({ state: "idle" });
      await signIn(`/sessions/${id}`);
      const terminal = terminalOf(page);
      await expect(terminal).toContainText(agent === "claude" ? "Claude Code" : "Codex");
      await paste(`first line to ${agent}`);
      await page.keyboard.press("Shift+Enter");
      await paste("second line");
      await page.keyboard.press("Enter");
      expect(await world.prompt(`first line to ${agent}`)).toContain(`first line to ${agent}\nsecond line`);
      await expect(terminal).toContainText("Both lines came.");
    }
  });
});
