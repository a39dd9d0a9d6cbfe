// The page while pushes come late, or not at all.

import type { Page } from "@playwright/test";
import { expect, test } from "./fixture";
import { button, field, fromPalette, messages, select, withoutSocket } from "./screens";

/** Gives a function that holds pushes back from then on, until what that returns is called. */
async function holdingPushes(page: Page) {
  let held: (() => void)[] | undefined;
  await page.routeWebSocket("**/api/live", (socket) =>
    socket.connectToServer().onMessage((push) => {
      if (held) held.push(() => socket.send(push));
      else socket.send(push);
    }),
  );
  return () => {
    held = [];
    return () => {
      for (const pass of held ?? []) pass();
      held = undefined;
    };
  };
}

/** Until the call that `act` makes has been answered, and the page has drawn what follows from that. */
async function answered(page: Page, act: () => Promise<unknown>) {
  const answer = page.waitForResponse((response) => ["PATCH", "PUT"].includes(response.request().method()));
  await act();
  await (await answer).finished();
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
}

test("a project's changes are all sent and stay on show while their pushes are late", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  const hold = await holdingPushes(page);
  await signIn("/settings?project=shop");
  const [command, status] = [field(page, "Set-up command"), field(page, "Name of status 1")];
  await command.waitFor();
  const release = hold();
  const boxes = ["Agents may finish", "In a sandbox"].map((name) => page.getByRole("checkbox", { name }));
  for (const box of boxes) await answered(page, () => box.check());
  for (const text of ["npm ci", ""]) {
    await command.fill(text);
    await answered(page, () => command.press("Enter"));
  }
  await status.fill("Ideas");
  await answered(page, () => button(page, "Save the statuses").click());

  const shown = () =>
    Promise.all([...boxes.map((box) => box.isChecked()), command.inputValue(), status.inputValue()]);
  expect(await shown()).toEqual([true, true, "", "Ideas"]);
  expect(await world.json("project", "list")).toMatchObject([{ agentsFinish: true, sandbox: true }]);
  release();
  await expect(messages(page)).toContainText("Saved the statuses of shop.");
  expect(await shown()).toEqual([true, true, "", "Ideas"]);
});

test("a switch or a limit shows its new value before its push has come", async ({ page, world, signIn }) => {
  await world.addShop();
  await world.install("codex", "echo 1.0.0");
  const hold = await holdingPushes(page);
  await signIn("/accounts");
  const limit = select(page, "Limit of Codex");
  await limit.waitFor();
  let release = hold();
  await answered(page, () => limit.selectOption("0"));
  expect(await limit.inputValue()).toBe("0");
  release();

  await fromPalette(page, "Channels");
  release = hold();
  const daily = page.getByRole("checkbox", { name: "Send it each day at" });
  await answered(page, () => daily.check());
  expect(await daily.isChecked()).toBe(true);
  release();

  await page.goto(new URL("/flows/daily-summary", page.url()).href);
  const isOn = page.getByRole("checkbox", { name: "On", exact: true });
  await isOn.waitFor();
  hold();
  await answered(page, () => isOn.uncheck());
  expect(await isOn.isChecked()).toBe(false);
});

test("a test of the daily summary leaves it on while its push is late", async ({ page, world, signIn }) => {
  await world.addShop();
  const hold = await holdingPushes(page);
  await signIn("/");
  await fromPalette(page, "Channels");
  const daily = page.getByRole("checkbox", { name: "Send it each day at" });
  await daily.waitFor();
  hold();
  await daily.check();
  await button(page, "Send test").click();
  await expect(messages(page)).toContainText("A summary is on its way.");
  expect(await world.read(".agentboard/flows/daily-summary.toml")).not.toContain("enabled = false");
});

test("phone access stays off when its hours are changed before its push has come", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  const hold = await holdingPushes(page);
  await signIn("/settings/phone");
  await select(page, "Address").selectOption("A name or another address…");
  await field(page, "Name or address").fill("127.0.0.1");
  const [access, isOn] = [page.getByRole("region", { name: "Access" }), page.getByRole("switch")];
  await isOn.click();
  await expect(access).toContainText("turns itself off");
  const asked: unknown[] = [];
  page.on(
    "request",
    (it) => it.method() === "PUT" && it.url().endsWith("/phone") && asked.push(it.postDataJSON()),
  );
  const release = hold();
  await answered(page, () => isOn.click());
  await answered(page, () => select(page, "Turn off by itself").selectOption("0"));
  release();
  await expect(access).toContainText("Off. Devices stay paired.");
  // Calls go out in order, so one that turned it on unasked would come before this.
  await isOn.click();
  await expect(access).toContainText("It stays on until you turn it off.");
  expect(asked).toEqual([{ on: false }, { on: true, at: "127.0.0.1" }]);
});

test("a flow's draft follows two switches, the second made while the file is being read", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop("--check", "true");
  await world.cli("flow", "add", "nightly-tests", "--project", "shop");
  await signIn("/flows/nightly-tests");
  const isOn = page.getByRole("checkbox", { name: "On", exact: true });
  await isOn.waitFor();
  await fromPalette(page, "Tidy up");
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/flows/nightly-tests/file", (route) => released.then(() => route.continue()));
  const draftIsOff = page.waitForRequest(
    (it) => it.url().endsWith("/flow-checks") && it.postDataJSON().definition?.enabled === false,
  );
  await isOn.uncheck();
  await draftIsOff;
  await isOn.check();
  await answered(page, async () => release());
  const saving = page.waitForResponse((it) => it.request().method() === "PUT");
  await button(page, "Save").click();
  expect((await saving).status()).toBe(200);
  expect(await world.read(".agentboard/flows/nightly-tests.toml")).not.toContain("enabled");
  await expect(isOn).toBeChecked();
});

test("without a socket, a flow's page rests between polls", async ({ page, world, signIn }) => {
  await world.addShop("--check", "true");
  await world.cli("flow", "add", "nightly-tests", "--project", "shop");
  await withoutSocket(page);
  await signIn("/");
  await page.goto(new URL("/flows/nightly-tests", page.url()).href);
  const fourthPoll = await page.waitForFunction(
    () => performance.getEntriesByName(new URL("/api/live", location.href).href)[3]?.startTime,
  );
  // Two rests of three seconds lie before it, and no timer is early.
  expect(await fourthPoll.jsonValue()).toBeGreaterThanOrEqual(6000);
});
