import { checkScreen, expect, test } from "./fixture";
import { finger, giveFile, markup, middleOf, rowsOf, startScript, terminalOf } from "./sessions";

test("output is coloured text that can be searched, copied and followed", async ({ world, signIn, page }) => {
  const id = await startScript(
    world,
    "Output",
    String.raw`echo too-old; seq 600; echo needle; seq 200
     printf '\033[38;2;200;30;120mtrue colour\033[m\n%s\n' '${markup}'
     printf '\033]8;;javascript:alert(3)\033\\trap\033]8;;\033\\\n'
     echo http://localhost:1/docs
     read -r; printf '\033]52;c;aGVsbG8=\a'; read -r; exit 3`,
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
  await page.getByRole("textbox", { name: "Find in the terminal" }).fill("too-old");
  await expect(terminal).toContainText(/No matches.*Only the last 5\d\d lines are loaded/);
  await page.getByRole("textbox", { name: "Find in the terminal" }).fill("needle");
  await expect(terminal).toContainText("1 of 1");
  await expect(rowsOf(page).filter({ hasText: "needle" })).toHaveCount(1);
  await checkScreen(page, "terminal-find");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Shift+C");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("needle");

  await page.keyboard.press("Enter");
  const offer = page.getByRole("status").filter({ hasText: "The program offers to copy hello" });
  await expect(offer).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("needle");
  await page.keyboard.press("Enter");
  await offer.getByRole("button", { name: "Copy" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("hello");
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
