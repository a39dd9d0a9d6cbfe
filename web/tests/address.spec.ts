import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { checkScreen, expect, test } from "./fixture";
import { button, card, field, goTo, row } from "./screens";

test("through a proxy, the refusal names the setting, and pairing lets the whole app through @phone", async ({
  page,
  world,
}) => {
  await world.addShop();
  const daemon = new URL(await world.cli("url"));
  const proxy = createServer((browser) => {
    const upstream = connect(Number(daemon.port), daemon.hostname);
    for (const side of [browser, upstream]) side.on("error", () => side.destroy());
    browser.pipe(upstream).pipe(browser);
  }).listen(0, "127.0.0.1");
  await once(proxy.unref(), "listening");
  const { port } = proxy.address() as AddressInfo;

  await page.goto(`http://board.example:${port}/`);
  await expect(page.getByText(/board\.example.*allowed_origins/)).toBeVisible();
  // A forwarded port has a host that is allowed, and an origin that is not.
  await page.goto(`http://localhost:${port}/${daemon.hash}`);
  await expect(page.getByText(/localhost.*allowed_origins/s)).toBeVisible();

  await page.goto(await world.cli("url", "--at", `http://board.example:${port}`));
  await field(page, "New tasks").fill("echo through the proxy; touch a");
  await page.keyboard.press("Enter");
  await card(page, "SHOP-1").getByRole("link").click();
  await expect(page.getByRole("button", { name: "Merge" })).toBeVisible();
  await page.getByRole("tab", { name: "Terminal" }).click();
  await expect(page.locator(".xterm").getByText("through the proxy").first()).toBeVisible();
});

test("a screen on a wall follows the board, changes nothing, and complains of nothing", async ({
  page,
  world,
}) => {
  await world.addShop();
  await world.cli("add", "gate wall; touch a");
  const refused: string[] = [];
  page.on("response", (it) => it.status() >= 400 && refused.push(`${it.request().method()} ${it.url()}`));
  const link = new URL(await world.cli("url", "--read-only", "--expires", "1d"));
  await page.goto(`${link.origin}/board${link.hash}`);
  await expect(card(page, "SHOP-1")).toBeVisible();
  await world.openGate("wall");
  await expect(card(page, "SHOP-1")).toContainText("+0");
  await checkScreen(page, "wall");
  await expect(field(page, "New tasks")).toBeHidden();
  await card(page, "SHOP-1").getByRole("link").first().click();
  await page.getByRole("tab", { name: "Output" }).click();
  await expect(page.getByRole("region", { name: "Output" })).toBeVisible();
  await expect(button(page, "Merge")).toBeHidden();
  await goTo(page, "Sessions");
  await expect(page.getByRole("heading", { name: "Sessions", level: 1 })).toBeVisible();
  await expect(button(page, "New session")).toBeHidden();
  await goTo(page, "Canvas");
  await expect(page.getByRole("complementary", { name: "Left side bar" })).toBeVisible();
  await expect(button(page, "Add")).toBeHidden();
  expect(refused).toEqual([]);
  expect(await world.json("token", "list")).toMatchObject([
    { scopes: ["read"], expires: expect.any(String) },
  ]);
});

test.describe("on a board with something on every screen", () => {
  test.use({ wish: { github: true } });

  test("a screen on a wall offers only what looks", async ({ page, world }) => {
    await world.addAcpAgent();
    await world.addShop();
    await world.sh("git branch spare; echo 'Round half up.' > ~/note");
    await world.cli("note", "write", "cents", world.path("note"));
    await world.cli("add", "--backlog", "A mistake");
    await world.cli("task", "delete", "SHOP-1");
    await world.cli("budget", "set", "day", "--usd", "5");
    await world.onGitHub("POST", "issues", { title: "Round refunds" });
    await world.write(
      ".agentboard/flows/nightly.toml",
      "steps.test = { kind = 'command', run = 'gate test' }",
    );
    await world.cli("flow", "run", "nightly");
    const refused: string[] = [];
    page.on("response", (it) => it.status() === 403 && refused.push(`${it.request().method()} ${it.url()}`));
    await page.goto(await world.cli("url", "--read-only"));

    const main = page.getByRole("main");
    /** Names all that may be there, so a control that is added later fails too. */
    async function offersOnly(shown: string | RegExp, buttons: string[], within = main) {
      await expect(within).toContainText(shown);
      const names = async () =>
        [...(await within.ariaSnapshot()).matchAll(/- '?(?:button|checkbox|switch) "(.*)"/g)].map(
          ([, name]) => name,
        );
      await expect.poll(names).toEqual(buttons);
      await expect(within.locator("form, textarea:read-write, a[href^='/settings']")).toHaveCount(0);
    }

    await goTo(page, "Memory");
    await offersOnly("Round half up.", []);
    await main.getByRole("listitem").getByRole("link").click();
    await offersOnly("v1", []);

    await goTo(page, "Flows");
    await offersOnly("nightly", []);
    await row(page, "nightly").getByRole("link").click();
    await page.getByRole("list", { name: "Runs" }).getByRole("link").click();
    await offersOnly("test", ["Runs", "File", "test Running"]);
    await button(page, "File").click();
    await offersOnly("nightly.toml", ["Runs", "File"]);

    await goTo(page, "Branches");
    await offersOnly("spare", ["Copy the name", "Copy the name"]);

    await goTo(page, "Issues");
    await offersOnly("Round refunds", ["Refresh", "Round refunds"]);
    await button(page, "Round refunds").click();
    await offersOnly("Open on GitHub", ["Close"], page.getByRole("dialog"));
    await page.keyboard.press("Escape");

    await goTo(page, "Usage");
    await offersOnly(/Each day.*The prices are of/, [
      "Export as CSV",
      "Export as JSON",
      "Tokens",
      "Sessions",
      "Tasks done",
    ]);

    await goTo(page, "Agents");
    await offersOnly(/fake.*Not installed/, ["Look again"]);
    await main.getByRole("link", { name: "Accounts" }).click();
    await offersOnly("@script", []);

    await goTo(page, "Bin");
    await offersOnly("A mistake", []);
    expect(refused).toEqual([]);
  });
});
