import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { checkScreen, expect, test } from "./fixture";
import { button, field, select } from "./screens";

test("a newer release is announced once, and Check now says what went wrong", async ({
  world,
  signIn,
  page,
}) => {
  let index = "00  agentboard-99.0.0-x86_64-linux.tar.gz";
  const server = createServer((_, response) => response.end(index));
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  await signIn("/settings");
  const version = page.getByRole("region", { name: "Version" });
  await expect(version).toContainText("no release address");

  await world.cli(
    "config",
    "set",
    "updates.address",
    `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  );
  const news = page.getByText("agentboard 99.0.0 is out. Build it again from its source.");
  await expect(news).toHaveCount(2);
  await checkScreen(page, "update");
  await button(page, "Not now").click();
  await page.reload();
  await expect(news).toHaveCount(1);

  index = "<html>";
  await button(version, "Check now").click();
  await expect(version.getByRole("alert")).toContainText("it lists no release");
  server.close();
});

test("the desktop app's box keeps what was refused, and queues what is not", async ({ world, page }) => {
  await world.addShop();
  const link = new URL(await world.cli("url"));
  await page.setViewportSize({ width: 620, height: 200 });
  await page.goto(`${link.origin}/add${link.hash}`);
  await expect(select(page, "Project")).toHaveValue("shop");
  await page.keyboard.type("touch made @codex\n");
  await expect(page.getByRole("alert")).toContainText("Codex");
  await checkScreen(page, "quick-add");
  await field(page, "New tasks").fill("touch made");
  await page.keyboard.press("Enter");
  await expect(field(page, "New tasks")).toBeEmpty();
  await world.cli("task", "wait", "SHOP-1");
});
