import type { Route } from "@playwright/test";
import { checkScreen, expect, test } from "./fixture";
import { asAgent } from "./outside";
import { button, field, fromPalette, goTo, messages } from "./screens";

test("a wikilink leads to its note, which is edited, compared, searched for and linked back @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.cli("add", "--backlog", "Round refunds");
  const agent = await asAgent(world);
  const save = (body: string) =>
    agent("PUT", "/projects/shop/notes/money", {
      title: "Money is whole cents",
      body,
      summary: "Settled",
      sources: ["SHOP-1"],
    });
  await save("Amounts are integers.");
  await signIn("/projects/shop/tasks/SHOP-1");
  const description = page.getByRole("region", { name: "Description" });
  await button(description, "Edit").click();
  await field(page, "Description").fill("See [[MONEY|the rule]] and [[tax-rates]], not `[[money]]`.");
  await field(page, "What changed, and why").fill("Name the rules");
  await page.keyboard.press("Enter");
  await expect(description.getByRole("link")).toHaveText(["the rule", "tax-rates"]);

  await description.getByTitle("Write the note tax-rates").click();
  await button(page, "Write it").click();
  await field(page, "Note").fill("Rates are in basis points, like [[money]].");
  await button(page, "Save").click();
  await page.getByTitle("Money is whole cents").click();
  await expect(page.getByRole("region", { name: "Sources" })).toContainText("Round refunds");
  await expect(page.getByRole("region", { name: "Linked from" }).getByRole("link")).toHaveCount(2);

  await button(page, "Edit").click();
  await field(page, "Note").fill("Amounts are cents.");
  await page.reload();
  await expect(field(page, "Note")).toHaveValue("Amounts are cents.");
  await save("Amounts are big integers.");
  await expect(page.getByRole("alert")).toContainText("big integers");
  await field(page, "What changed, and why").fill("Name the unit");
  await button(page, "Replace it with mine").click();
  await expect(page.getByRole("list", { name: "Versions" })).toContainText("Name the unit");
  await page.getByLabel("From", { exact: true }).selectOption("Version 1");
  await expect(page.getByRole("deletion")).toHaveText("integers");
  await expect(page.getByRole("insertion")).toHaveText("cents");
  await checkScreen(page, "note");

  await button(page, "Delete the note").click();
  const notes = page.getByRole("list", { name: "Notes" }).getByRole("listitem");
  await expect(notes).toHaveCount(1);
  await button(messages(page), "Undo").click();
  await expect(notes).toHaveCount(2);
  await page.getByLabel("Search the notes").fill("basis");
  await expect(notes).toHaveText([/basis points/]);
  await checkScreen(page, "memory");

  await fromPalette(page, "Money is whole cents");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Money is whole cents");
  await goTo(page, "Memory");
  await button(page, "New note").click();
  await field(page, "Title").fill("Café hours");
  await page.keyboard.press("Enter");
  await field(page, "Note").fill("Nine to five.");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Café hours");
  await expect(page).toHaveURL(/memory\/shop\/cafe-hours/);
});

test("a note's title, entered in the palette before the notes have come, opens it and adds no task", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  const agent = await asAgent(world);
  await agent("PUT", "/projects/shop/notes/money", {
    title: "Money is whole cents",
    body: "Yes.",
    summary: "Settled",
  });
  const asked: Route[] = [];
  await page.route("**/api/projects/-/notes", (route) => void asked.push(route));
  await signIn("/board?project=shop");
  await button(page, "Search or run").click();
  await page.getByRole("combobox", { name: "Search or run" }).fill("Money is whole cents");
  await page.keyboard.press("Enter");
  await expect.poll(() => asked.length).toBeGreaterThan(0);
  await page.route("**/api/projects/-/notes", (route) => route.continue());
  await Promise.all(asked.map((route) => route.continue()));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Money is whole cents");
  expect(JSON.parse(await world.cli("--json", "task", "list"))).toEqual([]);
});
