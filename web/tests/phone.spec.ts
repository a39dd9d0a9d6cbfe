import { devices } from "@playwright/test";
import { checkScreen, expect, test } from "./fixture";
import { button, card, field, fromPalette, goTo, messages, row, select, withoutSocket } from "./screens";

// It has no tag, so it runs once: it brings its own phone.
test("a phone pairs over HTTPS, adds a task and allows its request, with or without a socket, until it is revoked", async ({
  page,
  browser,
  world,
  signIn,
}) => {
  await world.addAcpAgent();
  await world.cli("project", "add", ".", "--agent", "fake", "--permissions", "ask");
  await signIn("/settings/phone");
  await select(page, "Address").selectOption("A name or another address…");
  await field(page, "Name or address").fill("127.0.0.1");
  await page.getByRole("switch", { name: "Phone access" }).click();
  await expect(page.getByRole("region", { name: "Access" })).toContainText(/turns itself off.*(\w\w:){31}/);
  await button(page, "Pair a device").click();
  const picture = page.getByRole("img", { name: "QR code" });
  await expect(picture).toBeVisible();
  const link = await page.getByText(/^https:.*#code=/).innerText();
  await checkScreen(page, "pairing");

  const { userAgent } = devices["iPhone 15"];
  const viewport = { width: 390, height: 844 };
  const phone = await browser.newPage({
    viewport,
    userAgent,
    isMobile: true,
    hasTouch: true,
    ignoreHTTPSErrors: true,
  });
  const faults: string[] = [];
  phone.on("pageerror", (error) => faults.push(error.message));
  phone.on("response", (it) => it.status() === 403 && faults.push(it.url()));
  await phone.goto(link);
  await expect(messages(page)).toContainText("A new device has been paired: iPhone");
  await expect(picture).toBeHidden();

  await field(phone, "New tasks").fill("run 'touch a'; run 'touch b'; say 'DONE: Made.'");
  await button(phone, "Queue").tap();
  await card(phone, "SHOP-1").getByRole("link").first().tap();
  const approval = phone.getByRole("region", { name: "Approval" });
  await expect(approval).toContainText("touch a");
  await expect(button(approval, "Always allow this here")).toBeHidden();
  await checkScreen(phone, "phone-approval");
  await button(approval, "Allow").tap();
  await expect(approval).toContainText("touch b");

  // As on iOS, where an accepted certificate is good for requests only.
  await withoutSocket(phone);
  const away = { status: 503, json: { kind: "unavailable", error: "The database is away." } };
  await phone.route("**/api/live", (route) => route.fulfill(away));
  await phone.reload();
  await expect(phone.getByRole("alert")).toHaveText("The database is away.");
  await phone.unrouteAll();
  await button(approval, "Allow").tap();
  await expect(phone.getByRole("region", { name: "Evidence" })).toContainText("No check was run");
  await phone.getByRole("tab", { name: "Output" }).tap();
  await expect(phone.getByRole("region", { name: "Output" })).toContainText("touch b");
  await expect(button(phone, "Merge")).toBeHidden();
  await expect(phone.getByRole("link", { name: "Settings" })).toBeHidden();
  await expect(phone.getByText("not answering")).toBeHidden();

  const device = row(page, "iPhone at 127.0.0.1");
  await device.getByRole("switch", { name: "Terminals" }).click();
  await device.getByRole("switch", { name: "Merging" }).click();
  await expect(button(phone, "Merge")).toBeVisible();
  await expect(phone.getByText("The terminal cannot connect")).toBeVisible();
  await goTo(phone, "Sessions");
  await button(phone, "New session").tap();
  await field(phone, "Prompt").fill("echo started in $(basename $PWD)");
  await select(phone, "Agent").selectOption("script");
  await field(phone, "Folder").fill("~/shop");
  await button(phone, "Start").tap();
  await expect(phone.getByRole("log").filter({ hasText: "started in shop" })).toBeAttached();

  await button(device, "Revoke").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await expect(device).toBeHidden();
  // A page without a socket looks again as soon as it is shown.
  await phone.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(field(phone, "Code or link")).toBeVisible();

  // An app on the home screen gets its code typed.
  await button(page, "Pair a device").click();
  await field(phone, "Code or link").fill(await page.getByText(/^\w{4}-\w{4}-\w{4}$/).innerText());
  await button(phone, "Sign in").tap();
  await expect(phone.getByRole("navigation", { name: "Screens" })).toBeVisible();
  expect(faults).toEqual([]);
  await phone.close();
});

test("a token's secret is shown once, and revoking it takes it off the list", async ({ page, signIn }) => {
  await signIn();
  await fromPalette(page, "Go to Tokens");
  await button(page, "Create a token").click();
  await field(page, "Name").fill("deploy");
  await page.getByRole("checkbox", { name: "tasks:create" }).check();
  await button(page, "Create").click();
  await expect(button(page, "Copy the token")).toBeVisible();
  await button(page, "Done").click();
  await expect(row(page, "deploy")).toContainText(/read, tasks:create.*expires/);
  await button(page, "Revoke deploy").click();
  await button(page, "Revoke").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(row(page, "deploy")).toBeHidden();
  await button(page, "Link for a wall screen").click();
  await button(page, "Make the link").click();
  await expect(page.getByRole("dialog")).toContainText("#code=");
});
