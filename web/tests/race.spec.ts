import { checkScreen, expect, test } from "./fixture";
import { button, card, field, fromPalette, messages, select } from "./screens";
import { markup } from "./sessions";

test("a race is started from the composer and compared, a pick is undone, and one rival lands @phone", async ({
  world,
  signIn,
  page,
}) => {
  const agents = { brief: "echo 1 > answer", long: "seq 3 > answer", broken: "exit 3" };
  for (const [name, line] of Object.entries(agents))
    await world.configure(`[agents.${name}]\ncommand = ['sh', '-c', '${line}', '{prompt}']`);
  await world.configure("[checks]\nreview_rounds = 0");
  await world.write("finding", `**Too short.** ${markup.replaceAll('"', "'")}`);
  await world.addReviewer(
    `if grep -q 3 answer; then say 'DONE: approved'; else say "$(cat ~/finding)" 'DONE: changes needed'; fi`,
  );
  await world.addShop("--check", "test -f answer", "--reviewer", "critic");
  await signIn("/board");
  await field(page, "New tasks").fill("Count to three");
  await button(page, "Race").click();
  await button(page, "Add a rival").click();
  for (const [index, name] of Object.keys(agents).entries())
    await select(page, `Rival ${index + 1}`).selectOption(name);
  await button(page, "Start the race").click();
  await expect(card(page, "SHOP-1")).toContainText("Race of 3 · 2 ready · 1 failed");
  await expect(card(page, "SHOP-1").getByRole("listitem")).toHaveText(Object.keys(agents));

  await card(page, "SHOP-1").getByRole("link").click();
  const rival = (id: string) => page.getByRole("listitem", { name: id });
  await expect(rival("SHOP-2")).toContainText(/Passes.*critic asked for changes.*\+1 −0 · 1 file.*Time\d+s/);
  await expect(rival("SHOP-3")).toContainText(/Passes.*Approved by critic.*\+3 −0/);
  await expect(button(page, "Retry SHOP-4")).toBeVisible();
  await checkScreen(page, "race");

  await page.getByRole("link", { name: "Changes of SHOP-2" }).click();
  await expect(page.getByRole("region", { name: "answer" })).toBeVisible();
  const findings = page.getByRole("region", { name: "Findings" });
  await expect(findings.getByRole("strong")).toHaveText("Too short.");
  await expect(findings.locator("img, script")).toHaveCount(0);
  await page.getByRole("link", { name: "Compare it with the others" }).click();

  await button(page, "Pick SHOP-2").click();
  await expect(rival("SHOP-3")).toContainText("Discarded");
  await button(messages(page), "Undo").click();
  await expect(button(page, "Retry SHOP-4")).toBeVisible();
  await button(page, "Merge SHOP-3").click();
  await expect(messages(page)).toContainText("SHOP-3 landed on main.");
  await expect(rival("SHOP-2")).toContainText("Discarded");
  expect(await world.read("shop/answer")).toBe("1\n2\n3\n");
});

test("a task of the backlog becomes a race", async ({ world, signIn, page }) => {
  await world.addShop();
  await world.cli("add", "touch answer", "--backlog");
  await signIn("/board");
  await card(page, "SHOP-1").getByRole("link").click();
  await expect(page.getByRole("tab", { name: "Overview" })).toBeVisible();
  await fromPalette(page, "Race agents");
  for (const rival of ["Rival 1", "Rival 2"]) await select(page, rival).selectOption("script");
  await button(page, "Start the race").click();
  await expect(button(page, "Merge SHOP-3")).toBeVisible();
});
