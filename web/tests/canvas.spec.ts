import type { Locator, Route } from "@playwright/test";
import {
  boxOf,
  drag,
  hideBars,
  isInside,
  placeOf,
  saving,
  screenOf,
  startShell,
  thing,
  viewOf,
  zoomTo,
} from "./canvas";
import { checkScreen, expect, test } from "./fixture";
import { asAgent } from "./outside";
import { button, field, fromMenu, fromPalette, messages } from "./screens";
import { markup, startScript } from "./sessions";

test.use({ contextOptions: { reducedMotion: "reduce" } });

const titleOf = (thing: Locator) => thing.getByRole("heading").first();

/** On the screen. Both count from 0, and may be fractions. */
async function cell(card: Locator, row: number, column: number) {
  const { x, y, width, height } = await boxOf(screenOf(card));
  const [rows, columns] = await screenOf(card).evaluate((screen: HTMLElement) => {
    const row = screen.querySelector(".xterm-rows > div") as HTMLElement;
    return [Math.round(screen.offsetHeight / row.offsetHeight), 80] as const;
  });
  return [x + (width * column) / columns, y + (height * (row + 0.5)) / rows] as const;
}

test("a card is a terminal that is typed and selected in at any zoom, and stays where it was put", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await hideBars(world);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await signIn("/canvas?project=shop");
  await expect(page.getByText("Nothing is on the canvas")).toBeVisible();
  await expect(page.getByRole("button", { name: /^New \w+ card/ })).toHaveText([/shell/]);
  await checkScreen(page, "canvas-empty");
  // What is typed before the card is there reaches it whole.
  await page.keyboard.type("wsecho Quick$((6 * 7))\n");
  const card = thing(page, "shell in shop");
  await expect(card.getByRole("textbox")).toBeFocused();
  await expect(screenOf(card)).toContainText("Quick42");
  await page.keyboard.type("touch new; printf '\\ec'; stty size; seq 9; printf '%50s\\n' 0123456789\n");
  await expect(screenOf(card)).toContainText(/24 80.*0123456789/);
  await expect(card).toContainText("main · 1 uncommitted");
  await checkScreen(page, "canvas-card");

  for (const [keys, percent] of [
    ["---", 58],
    ["0=", 120],
  ] as const) {
    await page.keyboard.press("F6");
    await zoomTo(page, percent, keys);
    await expect(button(page, `${percent}%`)).toBeVisible();
    await page.mouse.move(...(await cell(card, 10, 43)));
    await page.mouse.down();
    await page.mouse.move(...(await cell(card, 10, 47)), { steps: 2 });
    await page.mouse.up();
    await page.keyboard.press("Control+Shift+C");
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("3456");
    await page.evaluate(() => navigator.clipboard.writeText(""));
  }
  await page.keyboard.type(
    String.raw`printf '\033[?1000;1006hClick%s' ':'; read -rsd M at; printf '\033[?1000l%s\n' "${"$"}{at:3}"; read -rsd m`,
  );
  await page.keyboard.press("Enter");
  await expect(screenOf(card)).toContainText("Click:");
  await page.mouse.click(...(await cell(card, 17, 60.5)), { delay: 100 });
  await expect(screenOf(card)).toContainText("Click:0;61;18");
  await page.keyboard.press("Control+C");

  // From afar it is a summary, until it is clicked.
  await page.keyboard.press("F6");
  await zoomTo(page, 33, "0------");
  await expect(screenOf(card)).toBeHidden();
  await expect(card).toContainText("0123456789");
  // The first key comes before the terminal has opened.
  await card.getByRole("log").evaluate(async (log: HTMLElement) => {
    log.click();
    await Promise.resolve();
    document.activeElement?.dispatchEvent(
      new KeyboardEvent("keydown", { key: "e", keyCode: 69, bubbles: true }),
    );
  });
  await page.keyboard.type("cho far$((6 * 7))\n");
  await expect(screenOf(card)).toContainText("far42");
  await page.keyboard.press("F6");
  await saving(page, "viewport", () => page.keyboard.press("0"));

  await saving(page, "places", () => drag(titleOf(card), 100, 60));
  await saving(page, "places", () => drag(card.locator(".handle.bottom.right"), 158, 0));
  await expect.poll(() => placeOf(card)).toMatchObject({ x: 100, y: 60, width: 832 });
  await screenOf(card).click();
  await page.keyboard.type("stty size\n");
  await expect(screenOf(card)).toContainText("24 100");
  await page.keyboard.press("F6");
  await saving(page, "viewport", () => page.mouse.wheel(40, 30));
  const [place, view] = [await placeOf(card), await viewOf(page)];

  await page.keyboard.press("\\");
  await page.keyboard.type("ov");
  await expect(page).toHaveURL(/canvas$/);
  await expect.poll(() => placeOf(card)).toMatchObject({ x: 0, y: 0, width: 672 });
  await page.keyboard.press("]");
  await expect.poll(() => viewOf(page)).toBe(view);
  await world.killDaemon();
  await expect(page.getByText("agentboard is not answering")).toBeVisible();
  await world.cli("daemon", "start");
  await expect(page.getByText(/agentboard is not answering|Connection lost/)).toHaveCount(0);
  await screenOf(card).click();
  await page.keyboard.type("echo back$((6 * 7))\n");
  await expect(screenOf(card)).toContainText("back42");
  await page.reload();
  await expect(screenOf(card)).toContainText("back42");
  expect([await placeOf(card), await viewOf(page)]).toEqual([place, view]);
});

test("frames carry their cards and take in those that are dropped or sent there, and Arrange keeps them", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.addAcpAgent();
  const loose = await startShell(world, "Loose");
  await signIn("/canvas?project=shop");
  await expect(thing(page, "Loose")).toBeVisible();
  await page.keyboard.type("wf");
  await field(page, "Name").fill("billing");
  await page.keyboard.press("Enter");
  const frame = thing(page, "billing");
  await expect(frame).toBeFocused();

  await field(page, "New tasks").fill(
    "echo $AGENTBOARD_TOKEN > ~/token; gate token; gate never @script #billing",
  );
  await page.keyboard.press("Enter");
  await world.openGate("token");
  const lead = page
    .getByRole("group")
    .filter({ has: page.getByRole("link", { name: "SHOP-1", exact: true }) });
  await (await asAgent(world, (await world.read("token")).trim()))("POST", "/peers", {
    agent: "fake",
    title: "Helper",
  });
  const [child, card] = [thing(page, "Helper"), thing(page, "Loose")];
  await expect.poll(() => isInside(child, frame)).toBe(true);
  expect(await isInside(lead, frame)).toBe(true);
  const parent = await placeOf(lead);
  expect(await placeOf(child)).toMatchObject({ x: parent.x + parent.width + 32, y: parent.y });

  await saving(page, "viewport", () => fromPalette(page, "Fit all"));
  await saving(page, "places", () => drag(titleOf(frame), 0, 40));
  expect((await placeOf(lead)).y).toBeGreaterThan(parent.y + 40);
  const middle = async (it: Locator) =>
    boxOf(it).then(({ x, y, width, height }) => [x + width / 2, y + height / 2] as const);
  const [[fromX, fromY], [toX, toY]] = [await middle(card), await middle(frame)];
  await saving(page, "places", () => drag(titleOf(card), toX - fromX, toY - fromY + 20));
  await expect(messages(page)).toContainText("Moved into billing.");
  await saving(page, "places", () => button(messages(page), "Undo").click());
  expect(await world.json("session", "show", loose)).toMatchObject({ group: null });
  await expect.poll(() => middle(card)).toEqual([fromX, fromY]);
  await saving(page, "places", () => drag(titleOf(card), toX - fromX, toY - fromY + 20));
  expect(await world.json("session", "show", loose)).toMatchObject({ group: "billing" });
  await drag(titleOf(lead), 0, -300);
  await expect(messages(page)).toContainText("stays in the group of its task");
  await expect.poll(() => isInside(lead, frame)).toBe(true);

  await page.keyboard.press("Shift+X");
  await titleOf(frame).click({ modifiers: ["Control"] });
  await saving(page, "places", () => page.keyboard.press("ArrowDown"));
  expect(await world.json("session", "show", loose)).toMatchObject({ group: "billing" });

  const before = await placeOf(card);
  await saving(page, "places", () => page.keyboard.press("Shift+A"));
  expect(await placeOf(card)).not.toEqual(before);
  for (const it of [lead, child, card]) expect(await isInside(it, frame)).toBe(true);
  await checkScreen(page, "canvas-group");
  await saving(page, "places", () => page.keyboard.press("z"));
  expect(await placeOf(card)).toEqual(before);

  await fromMenu(button(frame, "More for billing"), "Rename…");
  await field(page, "Name").fill("payments");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.reload();
  await expect.poll(() => isInside(card, thing(page, "payments"))).toBe(true);
  expect(await placeOf(card)).toEqual(before);
});

test("all keys that follow a double click on a far card reach its program, though its terminal loads late", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await hideBars(world);
  await startShell(world, "Far");
  await signIn("/canvas?project=shop");
  const card = thing(page, "Far");
  await screenOf(card).click();
  await page.keyboard.type("stty -icanon -echo; echo ready$((6 * 7)); cat -vT\n");
  await expect(screenOf(card)).toContainText("ready42");
  await page.keyboard.press("F6");
  await zoomTo(page, 33, "0------");
  await expect(screenOf(card)).toBeHidden();
  const loading: Route[] = [];
  await page.route(/terminal-view.*\.js/, (route) => void loading.push(route));
  await page.reload();

  await card.getByRole("log").dblclick();
  for (const key of ["s", "ArrowDown", "Control+u", "Tab", "Alt+b", "Shift+X", "Enter"]) {
    await page.keyboard.press(key);
  }
  await expect.poll(() => loading.length).toBe(1);
  await loading[0]?.continue();
  await expect(screenOf(card)).toContainText("s^[[B^U^I^[bX");
  await page.keyboard.type("next");
  await expect(screenOf(card)).toContainText("next");
});

test("a view that is fitted just as a card moves is saved", async ({ page, world, signIn }) => {
  await world.addShop();
  await startShell(world, "Loose");
  await signIn("/canvas?project=shop");
  await saving(page, "places", () => drag(titleOf(thing(page, "Loose")), 200, 100));
  await saving(page, "viewport", () => button(page, "Zoom out").click());
  // Both within one render.
  await saving(page, "viewport", () =>
    thing(page, "Loose").evaluate((card) => {
      document.querySelector<HTMLElement>('[aria-label="Fit all"]')?.click();
      card.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
    }),
  );
  await page.reload();
  await expect(button(page, "100%")).toBeVisible();
});

test("two windows move cards and write a note without undoing each other", async ({
  page,
  world,
  signIn,
}) => {
  await hideBars(world);
  await startShell(world, "One");
  await startShell(world, "Two");
  await signIn("/canvas");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await saving(page, "places", () => drag(titleOf(thing(page, "One")), 0, -80));
  await saving(other, "places", () => drag(titleOf(thing(other, "Two")), 0, 60));
  for (const window of [page, other]) {
    await expect.poll(async () => (await placeOf(thing(window, "One"))).y).toBeLessThan(-70);
    await expect.poll(async () => (await placeOf(thing(window, "Two"))).y).toBeGreaterThan(50);
  }

  await page.bringToFront();
  await page.locator(".react-flow__pane").dblclick({ position: { x: 300, y: 600 } });
  await page.keyboard.type("**Ship**");
  await expect(field(page, "The note, in Markdown")).toBeFocused();
  await page.keyboard.insertText(` on Friday\n\n${markup}`);
  await page.keyboard.press("Escape");
  await expect(thing(other, "Note").getByRole("strong")).toHaveText("Ship");
  await expect(thing(other, "Note")).toContainText(markup);
  await other.close();

  await page.keyboard.press("Enter");
  await page.keyboard.type(" Mine.");
  const [{ id }] = await world.json<[{ id: string }]>("canvas", "notes");
  await (await asAgent(world, await world.read(".agentboard/token")))("PUT", `/canvas/stickies/${id}`, {
    text: "Theirs.",
  });
  await expect(thing(page, "Note")).toContainText("Another window has changed this note.");
  await checkScreen(page, "canvas-note");
  await button(page, "Keep both").click();
  await expect(field(page, "The note, in Markdown")).toBeHidden();
  await button(page, "Close the note").click();
  await expect(thing(page, "Note")).toBeHidden();
  await button(messages(page), "Undo").click();
  await expect(thing(page, "Note")).toContainText(/Theirs\..*Ship on Friday.*Mine\./s);
});

test("cards are closed by selection, state and group, and come back where they were", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await hideBars(world);
  const ids = [
    await startShell(world, "One"),
    await startShell(world, "Two"),
    await startShell(world, "Three", "--group", "side"),
  ];
  await world.cli("session", "stop", await startShell(world, "Halted"));
  await startScript(world, "Done", "true");
  await world.cli("add", "while echo busy; do sleep 0.3; done");
  for (const id of ids) await world.cli("session", "wait", id);
  await signIn("/canvas");
  const cards = page.getByRole("article");
  await expect(cards).toHaveCount(6);
  await checkScreen(page, "canvas-many");

  await fromMenu(button(thing(page, "One"), "More"), "Rename…");
  await field(page, "Title").fill("First");
  await page.keyboard.press("Enter");
  const place = await placeOf(thing(page, "First"));
  await titleOf(thing(page, "First")).click();
  await thing(page, "Two").click({ modifiers: ["Shift"] });
  await titleOf(thing(page, "Three")).click({ modifiers: ["Control"] });
  await expect(page.getByText("3 selected")).toBeVisible();
  await thing(page, "Three").click({ modifiers: ["Control"] });
  await button(page, "Close them").click();
  await expect(messages(page)).toContainText("Closed 2 cards.");
  await expect(cards).toHaveCount(4);
  await page.keyboard.press("z");
  await expect(cards).toHaveCount(6);
  expect(await placeOf(thing(page, "First"))).toEqual(place);

  for (const [command, title] of [
    ["Close stopped cards", "Halted"],
    ["Close finished cards", "Done"],
    ["Close the cards of side", "Three"],
  ] as const) {
    const before = await cards.count();
    await expect(thing(page, title)).toBeVisible();
    await fromPalette(page, command);
    await expect(thing(page, title)).toBeHidden();
    await expect(cards).toHaveCount(before - 1);
  }
  await fromPalette(page, "Close all cards");
  await expect(page.getByRole("dialog")).toContainText("Its work on SHOP-1 is stopped, and kept.");
  await button(page.getByRole("dialog"), "Close them").click();
  await expect(cards).toHaveCount(0);
  await world.cli("task", "wait", "SHOP-1").catch(() => {});
  expect(await world.json("task", "show", "SHOP-1")).toMatchObject({ run: { phase: "stopped" } });
});

test("the side bars' panels work, are collapsed, moved, hidden and resized, and stay so until they are reset", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.addAcpAgent();
  await world.cli("session", "start", "--agent", "fake", "--title", "Asker", "run 'touch made'");
  await signIn("/canvas");
  const [left, right] = ["Left", "Right"].map((side) =>
    page.getByRole("complementary", { name: `${side} side bar` }),
  ) as [Locator, Locator];
  const titles = (bar: Locator) =>
    bar.getByRole("heading", { level: 2 }).filter({ has: page.getByRole("button") });
  await expect(right).toContainText("touch made");
  await button(right, "Queue options").click();
  await right.getByLabel("Tasks that run at once").selectOption("5");
  await expect(button(page, "Queue on · 0 of 5")).toBeVisible();
  await checkScreen(page, "canvas-bars");
  await button(right, "Allow").click();
  await expect(right).toContainText("No agent is asking.");

  await button(right, "Queue options").click();
  await button(right, "Queue options").dragTo(button(left, "Tasks"));
  await expect(titles(left)).toHaveText(["Sessions", "Queue options", "Tasks"]);
  await fromMenu(button(left, "More for Sessions"), "Move down");
  await fromMenu(button(left, "More for Tasks"), "Move to the right");
  await fromMenu(button(right, "More for Approvals"), "Hide");
  const resized = page.waitForResponse("**/api/side-bars");
  await drag(left.getByRole("separator"), 98, 0);
  await resized;
  await world.killDaemon();
  await world.cli("daemon", "start");
  await page.reload();
  await expect(titles(left)).toHaveText(["Queue options", "Sessions"]);
  await expect(titles(right)).toHaveText(["Tasks"]);
  await expect(button(left, "Queue options")).toHaveAttribute("aria-expanded", "false");
  expect((await boxOf(left)).width).toBeCloseTo(340, -1);

  await page.keyboard.press("Shift+L");
  await expect(titles(left)).toHaveText(["Queue options"]);
  await page.keyboard.press("Shift+L");
  await expect(left.getByRole("link", { name: /Asker/ })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(thing(page, "Asker")).toBeFocused();
  await fromPalette(page, "Reset the side bars");
  await expect(titles(right)).toHaveText(["Approvals", "Queue options"]);
  expect((await boxOf(left)).width).toBe(240);
});

test("the diagram shows projects, groups, agents, queues and who handed work to whom, and leads to a card @phone", async ({
  isMobile,
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.addAcpAgent();
  await world.cli("add", "echo $AGENTBOARD_TOKEN > ~/token; echo Rounding; gate token; gate never #billing");
  await world.openGate("token");
  await world.cli("queue", "off");
  const lead = await asAgent(world, (await world.read("token")).trim());
  await lead("POST", "/peers", { agent: "fake", title: "Helper" });
  const { id } = await world.json<{ id: string }>("session", "start", "--agent", "fake", "--title", "Expert");
  await lead("POST", `/peers/${id}/messages`, { text: "Is it down?" });
  await lead("POST", "/todos", { text: "Document the rounding", project: "shop" });
  await world.cli(
    "session",
    "forward",
    await startShell(world, "Logs", "--dir", world.home),
    id,
    "--lines",
    "1",
  );

  await signIn("/canvas?view=diagram");
  await expect(page.getByRole("heading", { name: /^(shop|No project|billing)$/ })).toHaveCount(3);
  await expect(
    page.getByRole("link", { name: /script · SHOP-1.*for \d.*agentboard\/SHOP-1.*Rounding/ }),
  ).toBeVisible();
  await expect(page.getByRole("region", { name: "Queue", exact: true })).toContainText(
    /1 queued · off.*SHOP-2 Document the rounding/,
  );
  for (const name of [
    /^SHOP-1 .* started Helper$/,
    /^SHOP-1 .* asked Expert$/,
    /^SHOP-1 .* queued a task$/,
    /^Logs sent output to Expert$/,
  ])
    await expect(page.getByRole("img", { name })).toBeAttached();
  await checkScreen(page, "diagram");
  await page
    .locator(".react-flow")
    .getByRole("link", { name: /^Expert/ })
    .click();
  await expect(thing(page, "Expert")).toBeInViewport({ ratio: 1 });
  await expect(screenOf(thing(page, "Expert"))).toContainText("Is it down?");
  await checkScreen(page, "canvas-from-diagram");
  if (!isMobile) return;
  await saving(page, "viewport", () => button(page, "Fit all").tap());
  await thing(page, "Logs").tap();
  await expect.poll(async () => (await boxOf(thing(page, "Logs"))).width).toBeGreaterThan(300);
});
