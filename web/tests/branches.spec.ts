import { existsSync } from "node:fs";
import { checkScreen, expect, test } from "./fixture";
import { button, card, field, fromPalette, goTo, messages, select } from "./screens";

test("branches are listed, made and switched, and Clean up removes only what was reviewed and is still safe", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop();
  await world.cli("add", "touch a\ntouch b\ntouch c\ntouch d");
  for (const id of ["SHOP-1", "SHOP-2", "SHOP-3", "SHOP-4"]) await world.cli("task", "wait", id);
  await world.cli("task", "merge", "SHOP-1", "SHOP-2", "SHOP-3");
  await signIn("/board?project=shop");
  await goTo(page, "Branches");
  const branch = (name: string) => page.getByRole("listitem", { name, exact: true });
  await expect(page.getByRole("list", { name: "Active" }).getByRole("heading")).toHaveText([
    "main",
    "agentboard/SHOP-4",
  ]);
  await expect(branch("agentboard/SHOP-4")).toContainText(
    /1 ahead of main, \d behind.*\d KB.*SHOP-4 touch d/,
  );
  await checkScreen(page, "branches");

  await page.keyboard.press("c");
  await field(page, "Name").fill("mine");
  await page.keyboard.press("Enter");
  await button(page, "Switch to mine").click();
  await expect(branch("mine")).toContainText("your checkout");

  await page.getByRole("tab", { name: "History" }).click();
  await page.getByRole("button", { name: /^touch d/ }).click();
  await expect(page.getByRole("region", { name: /^Files of/ }).getByRole("listitem")).toHaveText(
    "dadded+0 −0",
  );

  await button(page, "Clean up…").click();
  const [going, staying] = [
    page.getByRole("list", { name: "Can go" }),
    page.getByRole("list", { name: "Stays" }),
  ];
  await expect(going.getByRole("listitem")).toHaveCount(3);
  await expect(staying).toContainText(/SHOP-4.*It holds work that is not on main/);
  await going.getByRole("checkbox", { name: /SHOP-2/ }).uncheck();
  await checkScreen(page, "clean-up");
  // Work arrives on a branch after it was shown as safe.
  await world.sh("git branch -f agentboard/SHOP-3 agentboard/SHOP-4");
  await button(page, "Remove 2 branches").click();
  await expect(messages(page)).toContainText("Removed 1 branch.");
  await expect(page.getByRole("alert")).toContainText("no longer safe: agentboard/SHOP-3");
  await expect(staying).toContainText("SHOP-3");
  expect(await world.sh("echo $(git branch --format='%(refname:short)')")).toBe(
    "agentboard/SHOP-2 agentboard/SHOP-3 agentboard/SHOP-4 main mine",
  );
});

test("a task waits for consent to scripts, carries on a branch, and is previewed, tried and visited", async ({
  world,
  signIn,
  page,
}) => {
  await world.write("shop/.agentboard/worktree-setup.sh", "touch ~/set-up # \u202e\n");
  await world.sh("git add .; git commit -qm Scripts; git branch begun; git branch other");
  await world.write(
    "serve.js",
    "require('http').createServer((_, to) => to.end(process.cwd())).listen(process.env.PORT)",
  );
  await world.addShop();
  await signIn("/settings?project=shop");
  await field(page, "Dev command").fill(`${process.execPath} ~/serve.js`);
  await page.keyboard.press("Enter");
  await expect(messages(page)).toContainText("Saved the settings of shop.");
  await fromPalette(page, "New task");
  await field(page, "Title").fill("echo new > answer");
  await select(page, "Carry on a branch").fill("begun");
  await button(page, "Add task").click();
  await goTo(page, "Board");
  await card(page, "SHOP-1").getByRole("link").click();
  await button(page, "Read the scripts…").click();
  await expect(page.getByRole("dialog")).toContainText("touch ~/set-up # <U+202E>");
  expect(existsSync(world.path("set-up"))).toBe(false);
  await button(page, "Allow").click();
  await expect(button(page, "Merge")).toBeVisible();
  await expect(card(page, "SHOP-1")).toContainText("begun into main");
  expect(existsSync(world.path("set-up"))).toBe(true);

  await button(page, "Start the preview").click();
  const link = page.getByRole("link", { name: "http://localhost" });
  const served = await page.request.get(`${await link.getAttribute("href")}`);
  expect(await served.text()).toBe(await world.cli("task", "path", "SHOP-1"));
  await fromPalette(page, "Try in my checkout");
  await expect(page.getByText("shows the work of SHOP-1")).toBeVisible();
  expect(await world.read("shop/answer")).toBe("new\n");
  await checkScreen(page, "task-tried");
  await button(page, "Go back").click();
  await expect(button(page, "Go back")).toBeHidden();
  await button(page, "Stop the preview").click();
  await expect(link).toBeHidden();

  await button(page, "Worktree").click();
  await page.getByRole("menuitem", { name: "Open a shell there" }).click();
  await expect(button(page, "begun")).toBeVisible();
  const { id } = await world.json<{ id: string }>("session", "start", "--agent", "shell");
  await world.write("shop/notes", "");
  await signIn(`/sessions/${id}`);
  await button(page, /main.*1 uncommitted/).click();
  await expect(page.getByRole("region", { name: "Uncommitted changes" })).toHaveText("notes");
  await select(page, "Switch to").fill("other");
  await button(page, "Switch").click();
  await expect(button(page, /other.*1 uncommitted/)).toBeVisible();
});
