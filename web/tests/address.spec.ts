import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { checkScreen, expect, test } from "./fixture";
import { button, card, field, goTo } from "./screens";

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
