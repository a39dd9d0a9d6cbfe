import type { Page } from "@playwright/test";
import { startShell } from "./canvas";
import { checkScreen, expect, test } from "./fixture";
import { button, field, fromPalette, messages, row, select } from "./screens";
import { rowsOf } from "./sessions";

const file = ".agentboard/config.toml";

const open = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name }).click();

test("a setting is found, refused beside its field, saved among the comments, and edited in the file itself @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.configure("[checks]\n# Two cores.\nparallel = 2 # for now");
  await signIn("/settings");
  await field(page, "Computer name").fill("studio");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle("agentboard · studio");
  await checkScreen(page, "settings-general");

  await page.getByRole("searchbox").fill("import");
  await expect(page.getByRole("link", { name: "Import from Agent Deck" })).toBeVisible();
  await page.getByRole("searchbox").fill("checks once");
  const parallel = field(page, "Checks that run at once");
  const before = await world.read(file);
  await parallel.fill("0");
  await page.keyboard.press("Enter");
  await expect(parallel).toHaveAccessibleDescription(/takes a whole number from 1/);
  await checkScreen(page, "settings-refused");
  expect(await world.read(file)).toBe(before);
  await parallel.fill("4");
  await parallel.blur();
  await expect.poll(() => world.read(file)).toContain("# Two cores.\nparallel = 4 # for now");

  await open(page, "Agents");
  await button(page, "Add an agent").click();
  await field(page, "Name").fill("mine");
  await field(page, "Command").fill("my-agent -- '{prompt}'");
  await page.keyboard.press("Enter");
  await page.getByText(/^mine/).click();
  await select(page, "Permissions").selectOption("ask");
  await field(page, "Variables").fill("KEY=12345");
  await page.keyboard.press("Control+Enter");
  await expect
    .poll(() => world.read(file))
    .toContain(`command = ["my-agent", "--", "{prompt}"]\npermissions = "ask"\nenv = { KEY = "12345" }`);
  await world.killDaemon();
  await world.cli("daemon", "start");
  await page.reload();
  await page.getByText(/^mine/).click();
  await expect(select(page, "Permissions")).toHaveValue("ask");
  await expect(field(page, "Variables")).toBeHidden();
  await checkScreen(page, "settings-agents");

  await fromPalette(page, "Go to Settings: Advanced");
  await expect(page.getByRole("link", { name: "Advanced" })).toBeInViewport({ ratio: 0.9 });
  const editor = field(page, "config.toml");
  await editor.fill("[queue]\n\nparallel = 'two'");
  await button(page, "Check and save").click();
  await expect(page.getByRole("alert")).toContainText("line 3");
  await world.configure("# Meanwhile.");
  await expect(page.getByRole("region", { name: "The file as it is now" })).toContainText("# Meanwhile.");
  await checkScreen(page, "settings-advanced");
  await editor.fill("[queue]\nparallel = 7\n");
  await button(page, "Replace it with mine").click();
  await expect(messages(page)).toContainText("Saved the file.");
  await expect(button(page, "Queue on · 0 of 7")).toBeVisible();
});

test("a project is put in a sandbox, and taken out again", async ({ page, world, signIn }) => {
  await world.addShop();
  await signIn("/settings?project=shop");
  const sandbox = page.getByRole("checkbox", { name: "In a sandbox" });
  for (const isOn of [true, false]) {
    await sandbox.setChecked(isOn);
    await expect.poll(() => world.json("project", "list")).toMatchObject([{ sandbox: isOn }]);
    await expect(sandbox).toBeChecked({ checked: isOn });
  }
  const base = select(page, "Base branch");
  await base.fill("no..such");
  await base.blur();
  await expect(base).toHaveAccessibleDescription(/^Not saved/);
  await expect(base).toHaveValue("no..such");
});

test("the appearance changes at once, in the preview and in terminals", async ({ page, world, signIn }) => {
  const id = await startShell(world, "Shell");
  await signIn("/settings?section=appearance");
  const preview = page.getByRole("figure", { name: "Preview" });
  await expect(preview).toContainText("npm test");
  await checkScreen(page, "settings-appearance");
  await select(page, "Theme").selectOption("dark");
  await select(page, "Accent").selectOption("teal");
  await select(page, "Typeface").selectOption("serif");
  await select(page, "Terminal theme").selectOption("solarized_light");
  for (const [name, value] of [
    ["Interface size", "125"],
    ["Terminal font size", "20"],
    ["Terminal line height", "1.5"],
  ] as const) {
    await field(page, name).fill(value);
    await page.keyboard.press("Enter");
  }
  await expect(preview.getByText("Merge")).toHaveCSS("background-color", "rgb(79, 209, 208)");
  await expect(preview.getByRole("heading")).toHaveCSS("font-family", /Georgia/);
  await expect(preview.getByRole("heading")).toHaveCSS("font-size", "16.25px");
  await expect(preview.locator(".xterm-rows > div").first()).toHaveCSS("height", /^3[6-9]px/);
  await checkScreen(page, "settings-appearance-changed");
  await page.setViewportSize({ width: 360, height: 860 });
  await expect(page.getByRole("link", { name: "Settings", exact: true })).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1440, height: 860 });

  await page.goto(new URL(`/sessions/${id}`, page.url()).href);
  await expect(rowsOf(page).first()).toHaveCSS("font-size", "20px");
  await expect(page.getByRole("region", { name: "Terminal", exact: true })).toHaveCSS(
    "background-color",
    "rgb(253, 246, 227)",
  );
  await expect.poll(() => rowsOf(page).count()).toBeLessThan(20);
  await world.cli("config", "unset", "appearance");
  await expect.poll(() => rowsOf(page).count()).toBeGreaterThan(30);
});

test("a shortcut is changed, its clash is shown, and one that browsers keep is refused", async ({
  page,
  world,
  signIn,
}) => {
  await signIn("/settings?section=shortcuts");
  const inbox = row(page, "Go to Inbox");
  async function record(...keys: string[]) {
    await button(inbox, /^Change/).click();
    for (const key of keys) await page.keyboard.press(key);
  }
  await record("n", "Enter");
  await expect(inbox).toContainText("It clashes with “New task”.");
  await expect(row(page, "New task")).toContainText("It clashes with “Go to Inbox”.");
  await record("Control+l");
  await expect(inbox).toContainText("browsers keep Mod+L");
  await checkScreen(page, "settings-shortcuts");
  await record("Alt+i");
  await expect(inbox).not.toContainText("clashes");
  expect(await world.read(file)).toContain('anywhere_inbox = "Alt+I"');

  await page.reload();
  await expect(button(inbox, "Change: Alt I")).toBeVisible();
  await page.keyboard.type("oi");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText(/Go to Inbox\s*Alt I/);
  await expect(page).toHaveURL(/settings/);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.press("Alt+i");
  await expect(page).toHaveURL(/inbox/);
});
