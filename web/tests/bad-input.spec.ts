import { checkScreen, expect, test } from "./fixture";
import { button, card, field, goTo, messages, onePixel, pasteFile } from "./screens";

test.beforeEach(async ({ world }) => {
  await world.addShop();
  await world.cli("add", "--backlog", "Round refunds");
});

test("a stale link is explained, a new one carries on to the same place, and a wrong address says so", async ({
  page,
  browser,
  world,
}) => {
  const link = new URL(await world.cli("url"));
  const other = await browser.newPage();
  await other.goto(link.href);
  await expect(card(other, "SHOP-1")).toBeVisible();
  await other.close();

  const task = `${link.origin}/projects/shop/tasks/SHOP-1`;
  await page.goto(task + link.hash);
  await expect(page.getByRole("heading", { name: "Sign in with a new link" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("link");
  await checkScreen(page, "stale-link");
  await page.goto(task + new URL(await world.cli("url")).hash);
  await field(page, "Comment").fill("Half a thought");

  // A browser that is signed in has no use for the code.
  await page.goto(`${link.origin}/board${link.hash}`);
  await expect(card(page, "SHOP-1")).toBeVisible();
  await page.goto(`${link.origin}/projects/shop/tasks/SHOP-99`);
  await expect(page.getByRole("heading", { name: "There is no task SHOP-99" })).toBeVisible();
  await page.goto(`${link.origin}/board?project=gone`);
  await expect(page.getByRole("heading", { name: "There is no project called gone" })).toBeVisible();
  await page.goto(`${link.origin}/inbox?item=shop/SHOP-99`);
  await expect(page.getByRole("heading", { name: "That item is not in this inbox" })).toBeVisible();
  await page.goto(`${link.origin}/nowhere`);
  await expect(page.getByRole("heading", { name: "There is no such page" })).toBeVisible();
  await page.goto(task);
  await expect(field(page, "Comment")).toHaveValue("Half a thought");
});

test("a lost connection is shown, keeps the draft, and the page catches up by itself @phone", async ({
  page,
  world,
  signIn,
}) => {
  await signIn("/board?project=shop");
  await field(page, "New tasks").fill("Written while it was away");
  await world.killDaemon();
  const banner = page.getByRole("status").filter({ hasText: "agentboard is not answering" });
  await expect(banner).toBeVisible();
  await button(page, "Backlog").click();
  await expect(page.getByRole("alert")).toContainText("What you wrote is kept.");
  await checkScreen(page, "away");

  await world.sh(
    "sed -i 's/^title:.*/title: Edited meanwhile/' ~/.agentboard/vault/projects/shop/tasks/SHOP-1.md",
  );
  await world.cli("daemon", "start");
  await expect(card(page, "SHOP-1")).toContainText("Edited meanwhile");
  await expect(banner).toBeHidden();
  await button(page, "Backlog").click();
  await expect(card(page, "SHOP-2")).toContainText("Written while it was away");

  // A screen whose script has yet to load waits for the daemon too.
  await world.killDaemon();
  await expect(banner).toBeVisible();
  await goTo(page, "Sessions");
  const notLoaded = page.getByRole("heading", { name: "This screen is not loaded yet" });
  await expect(notLoaded).toBeVisible();
  await world.cli("daemon", "start");
  await expect(page.getByRole("button", { name: "New session" }).first()).toBeVisible();
});

test("a socket that has gone silent is given up for a new one", async ({ page, signIn }) => {
  await page.clock.install();
  let sockets = 0;
  page.on("websocket", () => sockets++);
  await signIn("/board?project=shop");
  await expect(card(page, "SHOP-1")).toBeVisible();
  await page.clock.fastForward(41_000);
  await expect.poll(() => sockets).toBe(2);
  await expect(page.getByText("agentboard is not answering")).toBeHidden();
});

test("an upload over the limit, a damaged file and a deleted task are explained, and lose no draft", async ({
  page,
  world,
  signIn,
}) => {
  await signIn("/projects/shop/tasks/SHOP-1");
  await field(page, "Comment").fill("Half a thought");
  await world.write("film.mov", Buffer.alloc(25 * 2 ** 20 + 1));
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Attach files" }).click();
  await (await chooser).setFiles(world.path("film.mov"));
  await expect(page.getByRole("alert")).toContainText("film.mov is over the limit of 25 MiB");
  await expect(field(page, "Comment")).toHaveValue("Half a thought");

  await world.write(".agentboard/vault/projects/shop/tasks/SHOP-7.md", "---\ntitle: [\n---\n");
  await expect(page.getByRole("status").filter({ hasText: "SHOP-7.md" })).toBeVisible();

  await button(page, "Edit").click();
  await field(page, "Description").fill("To the nearest cent.");
  await button(page, "Edit the details").click();
  await field(page, "Title").fill("Round up");
  await page.keyboard.press("Escape");
  await world.sh("rm ~/.agentboard/vault/projects/shop/tasks/SHOP-1.md");
  await expect(page.getByRole("heading", { name: "SHOP-1 is gone" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Unsent text" })).toHaveText(
    "Round up To the nearest cent. Half a thought",
  );
  await checkScreen(page, "task-gone");

  await button(page, "Make a new task of it").click();
  await page.getByLabel("When to start").selectOption("Keep in the backlog");
  await button(page, "Add task").click();
  await button(messages(page), "Open").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Round refunds");
  await expect(page.getByRole("region", { name: "Description" })).toContainText("Half a thought");
});

test("a new task with a deleted one's id gets neither its drafts nor its page", async ({
  page,
  world,
  signIn,
}) => {
  await signIn("/projects/shop/tasks/SHOP-1");
  await field(page, "Comment").fill("Half a thought");
  await button(page, "Start now").click();
  const form = page.getByRole("dialog");
  await field(form, "Title").fill("Round up");
  await world.sh("rm ~/.agentboard/vault/projects/shop/tasks/SHOP-1.md");
  await expect(form.getByRole("alert")).toContainText("SHOP-1 is gone");
  await world.cli("add", "--backlog", "echo a > a");
  await expect(page.getByText("a new task has its id: echo a > a")).toBeAttached();
  await expect(button(form, "Start")).toBeDisabled();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("region", { name: "Unsent text" })).toHaveText("Round up Half a thought");

  await button(page, "Open the new SHOP-1").click();
  await expect(field(page, "Comment")).toHaveValue("");
  await field(page, "Comment").fill("Another thought");
  await button(page, "Start now").click();
  await expect(field(form, "Title")).toHaveValue("echo a > a");
  await button(form, "Start").click();

  // One that has run outlives its file, and offers only what works without it.
  await expect(button(page, "Merge")).toBeVisible();
  await world.sh("rm ~/.agentboard/vault/projects/shop/tasks/SHOP-1.md");
  await expect(page.getByRole("alert")).toContainText(/Its file is missing.*Another thought/);
  await expect(button(page, /^(Edit|Change|Comment|Send to agent)$/)).toHaveCount(0);
  await checkScreen(page, "task-without-file");
  await button(page, "Merge").click();
  await expect(messages(page)).toContainText("SHOP-1 landed on main.");
});

test("HTML and script stay text wherever they are written, and nothing loads from elsewhere", async ({
  page,
  signIn,
}) => {
  const markup = '<img src=x onerror="alert(1)"><script>alert(2)</script>';
  const markdown = `${markup}\n\n![tracker](http://images.invalid/pixel.png) [run me](javascript:alert(3))`;
  const injected = page.locator(
    "#root :is(script, img[src=x], img[src^=http], a[href^=javascript]), .modal :is(script, img)",
  );
  await signIn("/board?project=shop");

  await button(page, "Open the full form").click();
  await field(page, "Title").fill(`: '${markup}'; echo '${markup}'; exit 1`);
  await field(page, "Description").fill(markdown);
  await field(page, "Labels").fill(markup);
  await button(page, "Add task").click();
  await expect(card(page, "SHOP-2")).toContainText("code 1");
  await expect(card(page, "SHOP-2").getByText(markup)).toHaveCount(2);
  await checkScreen(page, "board-markup");
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("option").filter({ hasText: markup }).first()).toBeAttached();
  await expect(injected).toHaveCount(0);
  await page.keyboard.press("Escape");

  await goTo(page, "Inbox");
  await expect(page.getByRole("heading", { level: 1 })).toContainText(markup);
  await expect(page.getByRole("region", { name: "Last output" })).toContainText(markup);
  const description = page.getByRole("region", { name: "Description" });
  await expect(description).toContainText(markup);
  await expect(description.getByRole("link")).toHaveText(["tracker"]);

  const comment = field(page, "Comment");
  await comment.fill(markdown);
  await pasteFile(comment, "<b onclick=alert(4)>[x](y).png", onePixel);
  await expect(comment).toHaveValue(/onclick/);
  await pasteFile(
    comment,
    "drawing.svg",
    Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" onload="alert(5)"/>'),
  );
  await expect(comment).toHaveValue(/drawing/);
  await button(page, /^Comment( only)?$/).click();
  const posted = page.getByRole("region", { name: "Comments" }).getByRole("article").last();
  await expect(posted).toContainText("run me");
  await expect(posted).toContainText(markup);
  await expect(posted.locator("img")).toHaveAttribute("alt", /onclick=alert\(4\).?\[x\]\(y\)\.png/);
  const download = page.waitForEvent("download");
  await button(posted, "drawing.svg").click();
  expect((await download).suggestedFilename()).toBe("drawing.svg");
  await expect(injected).toHaveCount(0);
});
