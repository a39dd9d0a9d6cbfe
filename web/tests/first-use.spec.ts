import { checkScreen, expect, test } from "./fixture";
import { button, card, column, field, goTo, messages } from "./screens";

test("a new user adds a repository, sets a check, writes a task and merges it @phone", async ({
  page,
  world,
  signIn,
}) => {
  await signIn();
  expect(page.url()).not.toContain("code=");
  await expect(page.getByRole("heading", { name: "Welcome to agentboard" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Agents" })).toContainText(/script.*Installed/);
  await checkScreen(page, "first-use");

  await button(page, "Add project").click();
  await expect(page.getByRole("alert")).toContainText("repository");
  await button(page, "shop repository").click();
  await button(page, "Add project").click();
  await expect(page.getByRole("heading", { name: "Write a first task" })).toBeVisible();
  await checkScreen(page, "board-empty");

  await goTo(page, "Settings");
  await expect(field(page, "Check command")).toHaveAccessibleDescription(/runs the agent's code as you/);
  await page.getByLabel("Default agent").selectOption("script");
  await page.getByLabel("Default priority").selectOption("High");
  await field(page, "Check command").fill("cat greeting");
  await field(page, "Check command").blur();
  await expect.poll(() => world.json("project", "list")).toMatchObject([{ check: "cat greeting" }]);
  await checkScreen(page, "settings");
  await expect(messages(page)).toContainText("Saved the settings of shop.");

  await goTo(page, "Board");
  await field(page, "New tasks").fill("echo Writing the greeting; gate write; echo hello > greeting");
  await page.keyboard.press("Enter");
  const working = card(column(page, "In progress"), "SHOP-1");
  await expect(working).toContainText(/Working · \d+s/);
  await expect(working.getByText("Writing the greeting", { exact: true })).toBeAttached();
  await expect(working).toContainText("high");
  await expect(field(page, "New tasks")).toBeEmpty();

  await world.openGate("write");
  await expect(card(column(page, "In review"), "SHOP-1")).toContainText("Checks pass");
  await expect(page).toHaveTitle("(1) agentboard");
  await card(page, "SHOP-1").getByRole("link").click();
  await expect(page).toHaveURL(/\/projects\/shop\/tasks\/SHOP-1$/);
  await expect(page.getByRole("region", { name: "Evidence" })).toContainText(
    /cat greeting passes on \w{7}Merges cleanly into main/,
  );
  await page.getByRole("tab", { name: "Checks" }).click();
  await expect(page.getByRole("region", { name: "Output" })).toHaveText("hello");
  await page.reload();
  await expect(page.getByRole("tab", { name: "Checks", selected: true })).toBeVisible();
  await checkScreen(page, "task-checks");

  await button(page, "Merge").click();
  await expect(messages(page)).toContainText("SHOP-1 landed on main.");
  expect(await world.sh("git show main:greeting")).toBe("hello");
  await goTo(page, "Inbox");
  await expect(page.getByRole("heading", { name: "Nothing needs you" })).toBeVisible();
  await expect(page).toHaveTitle("agentboard");
  await checkScreen(page, "inbox-empty");
});

test("a cloned project gets a tab, and each tab shows its activity and keeps its view", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.sh("git clone -q --bare . ~/remotes/site.git; mkdir ~/code");
  await world.cli("add", "gate never");
  await signIn("/board?project=shop&q=gate");
  const tabs = page.getByRole("navigation", { name: "Projects" });
  await expect(tabs.getByRole("link", { name: "shop 1 working" })).toBeVisible();

  await tabs.getByRole("link", { name: "Add a project" }).click();
  await expect(page.getByRole("list", { name: "Recent folders" })).toContainText("shop");
  await page.getByRole("tab", { name: "Clone from a URL" }).click();
  await field(page, "Clone into").fill("~/co");
  await expect(page.getByRole("list", { name: "Folders", exact: true })).toHaveText("code");
  await button(page, "code").click();
  await field(page, "Repository URL").fill(`file://${world.path("remotes/missing.git")}`);
  await button(page, "Clone").click();
  await expect(page.getByRole("alert")).toContainText("missing.git");
  await checkScreen(page, "clone");
  await field(page, "Repository URL").fill(`file://${world.path("remotes/site.git")}`);
  await button(page, "Clone").click();
  await expect(page).toHaveURL(/\/board\?project=site$/);
  expect(await world.read("code/site/README")).toBe("A shop.\n");

  await field(page, "New tasks").fill("exit 3 @script");
  await page.keyboard.press("Enter");
  await expect(tabs.getByRole("link", { name: "site 1 in the inbox" })).toBeVisible();
  await expect(card(page, "SHOP-1")).toBeHidden();
  await goTo(page, "Inbox");

  await tabs.getByRole("link", { name: "shop" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("gate");
  await tabs.getByRole("link", { name: "site" }).click();
  await expect(page).toHaveURL(/\/inbox\?project=site/);
  await tabs.getByRole("link", { name: "All" }).click();
  await expect(page.getByRole("article")).toHaveCount(2);
  await card(page, "SHOP-1").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("gate never");
  await expect(tabs.getByRole("link", { name: "All" })).toHaveAttribute("aria-current");
});

test("of many projects the open one stays in view, and a moved repository is found again @phone", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  for (const name of ["analytics", "billing", "customer", "design", "mobile", "warehouse"]) {
    await world.sh(`git clone -q . ~/${name}-service-and-pipeline`);
    await world.cli("project", "add", world.path(`${name}-service-and-pipeline`));
  }
  const name = "warehouse-service-and-pipeline";
  await world.sh(`mv ~/${name} ~/moved`);
  await signIn("/board");
  const tabs = page.getByRole("navigation", { name: "Projects" });
  await button(tabs, "More projects").click();
  await page.getByRole("menuitem", { name }).click();
  await expect(tabs.getByRole("link", { name })).toBeInViewport({ ratio: 0.9 });
  await expect(tabs.getByRole("link", { name: "Add a project" })).toBeInViewport({ ratio: 1 });

  await goTo(page, "Settings");
  await field(page, "Folder").fill("~/moved");
  await checkScreen(page, "moved-repository");
  await button(page, "Use this folder").click();
  await expect(page.getByRole("region", { name: `Settings of ${name}` })).toContainText(world.path("moved"));
  await expect(button(page, "Use this folder")).toBeHidden();
});
