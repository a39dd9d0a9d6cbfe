import type { Page } from "@playwright/test";
import { checkScreen, compose, expect, test } from "./fixture";
import { column, goTo } from "./screens";
import { finger, giveFile, markup, middleOf, startScript, terminalOf } from "./sessions";

const cardsIn = (page: Page, lane: string) => column(page, lane).getByRole("article");

test("a session is started, written to, stopped, restarted and cleared @phone", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await signIn("/sessions?project=shop");
  await expect(page.getByRole("heading", { name: "No sessions" })).toBeVisible();
  await checkScreen(page, "sessions-empty");

  await page.getByRole("button", { name: "New session" }).click();
  await expect(page.getByRole("textbox", { name: "Folder" })).toHaveValue(world.path("shop"));
  await page.getByRole("combobox", { name: "Agent" }).selectOption("Shell");
  await page.getByRole("textbox", { name: "Prompt" }).fill("cat README");
  // On a phone, a dialog waits a moment for the keyboard.
  await expect(page.getByRole("dialog")).toBeInViewport();
  await checkScreen(page, "sessions-new");
  await page.keyboard.press("Enter");
  const card = page.getByRole("article");
  await expect(card.getByRole("log")).toContainText("A shop.");

  const reply = card.getByRole("textbox", { name: "Reply" });
  await reply.pressSequentially("echo ");
  await compose(page, "日本語");
  await page.keyboard.type(" > ~/said");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("cat");
  await giveFile(card, "drop", "notes.txt", 2);
  await expect(reply).toHaveValue(/^echo 日本語 > ~\/said\ncat '.*notes\.txt' $/);
  await page.reload();
  // Without the focus, which a real paste has, the card may change lanes and be made anew under it.
  await reply.click();
  await giveFile(reply, "paste", "shot.png", 3);
  await expect(reply).toHaveValue(/^echo 日本語 .*\n.*notes\.txt' '.*shot\.png' $/);
  await reply.press("Enter");
  await expect(reply).toHaveValue("");
  await expect(card.getByRole("log")).toContainText("AAAAA");
  expect(await world.read("said")).toBe("日本語\n");

  const [{ id }] = await world.json<[{ id: string }]>("session", "list");
  await card.getByRole("button", { name: "More" }).click();
  await page.getByRole("menuitem", { name: "Copy attach command" }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe(`agentboard session attach ${id}`);

  await card.getByRole("link").click();
  await expect(terminalOf(page)).toContainText("notes.txt");
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await expect(terminalOf(page)).toContainText("This is its last screen");
  await page.getByRole("textbox", { name: "New prompt" }).fill("echo again-$((1 + 1)); exit 4");
  await page.keyboard.press("Enter");
  await expect(terminalOf(page)).toContainText("again-2");

  await page.goBack();
  await expect(cardsIn(page, "Finished")).toContainText("code 4");
  await card.getByRole("textbox", { name: "New prompt" }).fill("Not sent yet");
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(cardsIn(page, "Finished")).toContainText("code 4");
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await expect(page.getByRole("heading", { name: "No sessions" })).toBeVisible();

  await page.goForward();
  await expect(page.getByRole("heading", { name: "This session is gone" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText("Not sent yet");
  await checkScreen(page, "sessions-gone");
  await signIn("/sessions/never-was");
  await expect(page.getByRole("heading", { name: "This session is gone" })).toBeVisible();
});

test("cards show coloured text, take keys, turn red and are reordered @phone", async ({
  world,
  signIn,
  page,
  isMobile,
}) => {
  for (const title of ["Three", "Two", "One"]) await startScript(world, title, `echo ${title} is done`);
  const long = `${markup} in a title too long for any card to show`;
  await startScript(
    world,
    long,
    String.raw`printf '\033[31mred \033[38;2;255;255;0myellow \033[44mon blue\033[m\n%s\n' '${markup}'
     read -rsn 4 keys; printf 'got %q\n' "$keys"; gate fail; exit 7`,
  );
  await signIn("/sessions");
  const card = page.getByRole("article", { name: long });
  await expect(card.getByRole("heading")).toHaveText(long);
  await expect(card.getByRole("log")).toContainText(markup);
  const colorOf = (text: string) =>
    card.getByText(text, { exact: true }).evaluate((it) => getComputedStyle(it).color);
  expect(await colorOf("red")).not.toBe(await colorOf("yellow"));

  const finished = cardsIn(page, "Finished").getByRole("heading");
  await expect(finished).toHaveText(["One", "Two", "Three"]);
  const grip = (title: string) => page.getByRole("button", { name: `Reorder ${title}` }).first();
  const saved = async () =>
    (await world.json<{ title: string; order: number }[]>("session", "list"))
      .filter(({ title }) => title !== long)
      .sort((a, b) => b.order - a.order)
      .map(({ title }) => title);
  await grip("Two").scrollIntoViewIfNeeded();
  const [from, to] = [await middleOf(grip("Two")), await middleOf(grip("One"))];
  const touch = isMobile && (await finger(page));
  if (touch) {
    await touch.down(from);
    await expect(grip("Two")).toHaveAttribute("aria-pressed", "true");
    await touch.move(to);
  } else {
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 8 });
  }
  await expect(finished.first()).toHaveText("Two");
  await (touch || page.mouse).up();
  await expect(page.locator("[data-dnd-dragging], [data-dnd-placeholder]")).toHaveCount(0);
  await expect.poll(saved).toEqual(["Two", "One", "Three"]);
  await expect(finished).toHaveText(["Two", "One", "Three"]);

  if (!isMobile) {
    await grip("One").press("Space");
    await expect(grip("One")).toHaveAttribute("aria-pressed", "true");
    await page.keyboard.press("ArrowDown");
    await expect(finished.last()).toHaveText("One");
    await page.keyboard.press("Space");
    await expect.poll(saved).toEqual(["Two", "Three", "One"]);
    await expect(finished).toHaveText(["Two", "Three", "One"]);
  }

  await card.getByRole("button", { name: "Menu keys" }).click();
  await card.getByRole("button", { name: "Press down" }).click();
  await card.getByRole("button", { name: "Press 2" }).click();
  await expect(card.getByRole("log")).toContainText(String.raw`got $'\E[B2'`);
  await checkScreen(page, "sessions");

  // A card stays put under a half-written reply.
  await card.getByRole("textbox").fill("Wait");
  await world.openGate("fail");
  await expect(card.getByText("code 7")).toHaveCSS("color", "rgb(198, 47, 47)");
  await expect(card).toHaveCSS("border-color", "rgb(198, 47, 47)");
  await expect(finished).toHaveCount(3);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Backspace");
  await expect(finished).toHaveCount(4);
  await expect(card.getByRole("textbox")).toBeFocused();
  await checkScreen(page, "sessions-failed");

  await goTo(page, "Inbox");
  if (isMobile) await column(page, "Inbox").getByRole("link").click();
  await expect(page.getByRole("log")).toContainText(markup);
  await checkScreen(page, "inbox-session-failed");
  await page.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
});

test.describe("with the real Claude Code", () => {
  const options = ["Per line", "Per order"].map((label) => ({ label, description: `Round ${label}` }));
  const questions = [{ question: "Where do we round?", header: "Rounding", multiSelect: false, options }];
  test.use({
    wish: {
      agents: ["claude"],
      script: [
        ["Tidy up", [{ ask: "echo yes > tidied" }, { say: "Tidied." }]],
        ["Then ask me", [{ call: ["AskUserQuestion", { questions }] }, { say: "Thank you." }]],
      ],
    },
  });

  test("an approval is answered on the card, and a question in the inbox", async ({
    world,
    signIn,
    page,
  }) => {
    await world.addShop("--permissions", "ask");
    await world.cli("session", "start", "--agent", "claude", "Tidy up");
    await signIn("/sessions");
    const card = page.getByRole("article");
    await expect(cardsIn(page, "Needs you")).toContainText("yes > tidied");

    // Typed into the open dialog, a message would answer it. So it waits.
    await card.getByRole("textbox", { name: "Reply" }).fill("Then ask me");
    await page.keyboard.press("Enter");
    await expect(card.getByRole("list", { name: "Outbox" }).getByText("Then ask me")).toBeInViewport();
    await expect(card.getByRole("button", { name: "Menu keys" })).toBeHidden();
    await checkScreen(page, "sessions-approval");
    await card.getByRole("button", { name: "Allow" }).click();
    await expect(cardsIn(page, "Needs you").getByRole("log")).toContainText("Per order");
    expect(await world.read("shop/tidied")).toBe("yes\n");
    await checkScreen(page, "sessions-question");

    await goTo(page, "Inbox");
    await expect(column(page, "Question")).toContainText("Where do we round?");
    await checkScreen(page, "inbox-session-question");
    await page.getByRole("button", { name: "Per order" }).click();
    await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
    await goTo(page, "Sessions");
    await expect(cardsIn(page, "Idle").getByRole("log")).toContainText("Thank you.");
    await expect(card.getByRole("log")).toContainText("→ Per order");

    const reply = card.getByRole("textbox", { name: "Reply" });
    await reply.fill("Then ask me again");
    await reply.press("Enter");
    await expect(cardsIn(page, "Needs you")).toBeVisible();
    await reply.fill("Too late");
    await reply.press("Enter");
    await expect(card.getByRole("list", { name: "Outbox" })).toContainText("Too late");
    await card.getByRole("button", { name: "More" }).click();
    await page.getByRole("menuitem", { name: "Stop" }).click();
    await expect(cardsIn(page, "Finished")).toContainText("The last message may not have arrived");

    // A task's agent is answered in the same way, and its terminal is live.
    await world.cli("add", "Then ask me @claude");
    await goTo(page, "Inbox");
    await expect(column(page, "Question")).toContainText("Where do we round?");
    await page.keyboard.press("r");
    await expect(page.getByRole("textbox", { name: "Your own answer" })).toBeFocused();
    await page.keyboard.type("Half a reply");
    await page.getByRole("tab", { name: "Terminal" }).click();
    await expect(terminalOf(page)).toContainText("Where do we round?");
    await checkScreen(page, "inbox-task-question");
    await terminalOf(page).getByRole("textbox").press("Enter");
    await expect.poll(() => world.cli("task", "show", "SHOP-1")).toContain("Thank you.");
    await signIn("/projects/shop/tasks/SHOP-1?tab=overview");
    await expect(page.getByRole("textbox", { name: "Comment" })).toHaveValue("Half a reply");
  });
});

test("a first prompt takes a file, and a session outside the project opens under All", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop();
  await signIn("/sessions?project=shop&dialog=start");
  await page.getByRole("combobox", { name: "Agent" }).selectOption("Shell");
  await page.getByRole("textbox", { name: "Folder" }).fill(world.home);
  const prompt = page.getByRole("textbox", { name: "Prompt" });
  // It ends the line, which a shell that is resized would otherwise draw over.
  await prompt.fill("sed G");
  await giveFile(prompt, "paste", "notes.txt", 7);
  await expect(page.getByRole("list", { name: "Attachments" })).toHaveText("notes.txt");
  await prompt.press("Enter");
  await expect(terminalOf(page)).toContainText("AAAAAAA");
  await expect(page.getByRole("link", { name: "All", exact: true })).toHaveAttribute("aria-current");

  // Kerning would freeze the page on one huge pasted word.
  const reply = page.getByRole("textbox", { name: "Reply" });
  await expect(reply).toHaveCSS("font-kerning", "none");
});
