import type { Page } from "@playwright/test";
import { checkScreen, compose, expect, test } from "./fixture";
import { finger, giveFile, markup, middleOf, rowsOf, startScript, terminalOf } from "./sessions";

/** Opens a session's page, and returns the size that it offered and the first frame that it got. */
async function join(page: Page, url: string) {
  const joined = new Promise<{ size: string; firstFrame: string }>((resolve) => {
    page.on("websocket", (socket) => {
      const { pathname, searchParams } = new URL(socket.url());
      if (!pathname.endsWith("/terminal")) return;
      const size = `${searchParams.get("rows")} ${searchParams.get("cols")}`;
      socket.once("framereceived", ({ payload }) => resolve({ size, firstFrame: payload.toString() }));
    });
  });
  await page.goto(url);
  return joined;
}

/** A headless page is never in the background by itself. */
function setHidden(page: Page, hidden: boolean) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

test("the program has the size of the viewer in control, and no other viewer changes it", async ({
  world,
  signIn,
  page: desktop,
  browser,
}) => {
  const id = await startScript(
    world,
    "Sizes",
    `{ trap 'stty size < /dev/tty >> ~/sizes' WINCH; : > ~/sizes; echo ready; gate never & while :; do wait; done; } &
     while read -r word; do echo "$word: $(stty size)"; done`,
  );
  await expect.poll(() => world.cli("session", "read", id)).toContain("ready");
  const sizes = async () => (await world.read("sizes")).trim().split("\n");
  const notice = (size: string) => `\x1b[8;${size.replace(" ", ";")}t`;
  await signIn("/sessions");
  const address = new URL(`/sessions/${id}`, desktop.url()).href;

  const wide = await join(desktop, address);
  expect(wide.firstFrame.slice(0, notice(wide.size).length)).toBe(notice(wide.size));
  await expect.poll(sizes).toEqual([wide.size]);

  const phone = await browser.newPage({
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
    storageState: await desktop.context().storageState(),
  });
  const narrow = await join(phone, address);
  expect(narrow.size).not.toBe(wide.size);
  expect(narrow.firstFrame.slice(0, notice(wide.size).length)).toBe(notice(wide.size));
  await expect(rowsOf(phone)).toHaveCount(Number.parseInt(wide.size, 10));
  await checkScreen(phone, "terminal-watched");

  // Turning the watching phone changes nothing.
  await phone.setViewportSize({ width: 844, height: 390 });
  await phone.setViewportSize({ width: 390, height: 844 });
  await desktop.keyboard.type("watched\n");
  await expect(terminalOf(phone)).toContainText(`watched: ${wide.size}`);
  expect(await sizes()).toEqual([wide.size]);

  await phone.getByRole("button", { name: "Fit to this window" }).tap();
  await expect.poll(sizes).toEqual([wide.size, narrow.size]);
  await expect(terminalOf(desktop)).toContainText("Sized for another window");

  await desktop.keyboard.type("typed\n");
  await expect(terminalOf(desktop)).toContainText(`typed: ${wide.size}`);
  await expect.poll(sizes).toEqual([wide.size, narrow.size, wide.size]);

  // A hidden viewer lets go, and neither its resizing nor its return takes the size back.
  await setHidden(desktop, true);
  await expect.poll(sizes).toEqual([wide.size, narrow.size, wide.size, narrow.size]);
  await desktop.setViewportSize({ width: 1000, height: 700 });
  await setHidden(desktop, false);
  await expect(desktop.getByRole("button", { name: "Fit to this window" })).toBeVisible();
  await terminalOf(phone).getByRole("textbox").pressSequentially("last\n");
  await expect(terminalOf(desktop)).toContainText(`last: ${narrow.size}`);
  expect(await sizes()).toHaveLength(4);
  await phone.close();
});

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

test("output is coloured text that can be searched, copied and followed", async ({ world, signIn, page }) => {
  const id = await startScript(
    world,
    "Output",
    String.raw`echo needle; seq 200
     printf '\033[38;2;200;30;120mtrue colour\033[m\n%s\n' '${markup}'
     printf '\033]8;;javascript:alert(3)\033\\trap\033]8;;\033\\\n'
     echo http://localhost:1/docs
     read -r; exit 3`,
  );
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.context().route("http://localhost:1/**", (route) => route.fulfill({ body: "Docs" }));
  await signIn(`/sessions/${id}`);
  const terminal = terminalOf(page);
  await expect(terminal).toContainText(markup);
  await expect(terminal.getByText("true colour")).toHaveCSS("color", "rgb(200, 30, 120)");
  await checkScreen(page, "terminal");

  const opening = page.context().waitForEvent("page");
  for (const text of ["trap", "http://localhost:1/docs"]) {
    const { x, y } = await middleOf(terminal.getByText(text));
    await page.mouse.move(x, y, { steps: 3 });
    if (text !== "trap") await expect(terminal.locator(".xterm-cursor-pointer")).toBeVisible();
    await page.mouse.click(x, y);
  }
  const opened = await opening;
  await expect(opened).toHaveURL("http://localhost:1/docs");
  expect(await opened.evaluate(() => [window.opener, document.referrer])).toEqual([null, ""]);
  await opened.close();

  await expect(terminal).not.toContainText("needle");
  await page.keyboard.press("Control+Shift+F");
  await page.getByRole("textbox", { name: "Find in the terminal" }).fill("needle");
  await expect(terminal).toContainText("1 of 1");
  await expect(rowsOf(page).first()).toHaveText("needle");
  await checkScreen(page, "terminal-find");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Shift+C");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("needle");

  await page.keyboard.press("Enter");
  await expect(terminal).toContainText("This is its last screen");
  await page.reload();
  await expect(terminal).toContainText("true colour");
  await expect(terminal).toContainText("This is its last screen");
  await checkScreen(page, "terminal-ended");
  await page.setViewportSize({ width: 390, height: 600 });
  await expect(rowsOf(page).filter({ hasText: "</script>" })).not.toContainText("<img");
  await expect(terminal).toContainText(markup);
  await expect(terminal.getByText("http://localhost:1/docs")).toBeInViewport();
});

test("a shell takes files and keys, and outlasts a flood and the daemon @phone", async ({
  world,
  signIn,
  page,
  isMobile,
}) => {
  const { id } = await world.json<{ id: string }>("session", "start", "--agent", "shell");
  await signIn(`/sessions/${id}`);
  const terminal = terminalOf(page);
  const input = terminal.getByRole("textbox", { name: "Terminal input" });
  const line = (text: string | RegExp) => rowsOf(page).filter({ hasText: text });
  const press = (key: string, button: string) =>
    isMobile ? terminal.getByRole("button", { name: button, exact: true }).tap() : page.keyboard.press(key);
  await expect(line("$")).toBeVisible();
  await input.focus();

  await page.keyboard.type("echo $((6 * 7))");
  await page.keyboard.press("Shift+Enter");
  await expect(line(/^42\s*$/)).toHaveCount(1);
  await press("ArrowUp", "Up");
  await press("Enter", "Enter");
  await expect(line(/^42\s*$/)).toHaveCount(2);

  await page.keyboard.type("cat ");
  await giveFile(input, "drop", "it's $(here).txt", 3);
  await expect(terminal).toContainText(".txt'");
  await giveFile(input, "paste", "shot.png", 2);
  await expect(terminal).toContainText("shot.png'");
  await page.keyboard.type("| wc -c\n");
  await expect(line(/^5\s*$/)).toBeVisible();
  await giveFile(input, "drop", "film.mov", 26 * 2 ** 20);
  await expect(page.getByRole("alert")).toContainText("film.mov is over the limit of 25 MiB");
  await checkScreen(page, "terminal-shell");
  await page.getByRole("button", { name: "Dismiss" }).click();

  await input.focus();
  await page.keyboard.type("yes flood\n");
  await expect(line(/^flood\s*$/).nth(5)).toBeVisible();
  await press("Control+c", "Ctrl C");
  await expect(line(/^\$\s*$/)).toBeVisible();
  await page.keyboard.type("seq 1000 1100\n");
  await expect(line("1100").last()).toBeVisible();

  await world.killDaemon();
  await expect(terminal).toContainText("Connection lost");
  await world.cli("session", "send", id, "echo away-$((1 + 1))");
  await expect(line("away-2")).toHaveCount(1);
  await expect(terminal).not.toContainText("Connection lost");

  const middle = await middleOf(terminal);
  if (isMobile) {
    const touch = await finger(page);
    await touch.down(middle);
    await touch.move({ ...middle, y: middle.y + 200 });
    await touch.up();
  } else {
    await page.mouse.move(middle.x, middle.y);
    await page.mouse.wheel(0, -2000);
  }
  await expect(line("away-2")).toHaveCount(0);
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
    for (const agent of ["claude", "codex"]) {
      const { id } = await world.json<{ id: string }>("session", "start", "--agent", agent);
      await expect.poll(() => world.json("session", "show", id)).toMatchObject({ state: "idle" });
      await signIn(`/sessions/${id}`);
      const terminal = terminalOf(page);
      await expect(terminal).toContainText(agent === "claude" ? "Claude Code" : "Codex");
      await page.keyboard.type(`first line to ${agent}`);
      await expect(terminal).toContainText(`first line to ${agent}`);
      await page.keyboard.press("Shift+Enter");
      await page.keyboard.type("second line");
      await expect(terminal).toContainText("second line");
      await page.keyboard.press("Enter");
      expect(await world.prompt(`first line to ${agent}`)).toContain(`first line to ${agent}\nsecond line`);
      await expect(terminal).toContainText("Both lines came.");
    }
  });
});
