import { checkScreen, expect, test } from "./fixture";
import { button, card, column, field, fromPalette, goTo, row, select } from "./screens";
import { terminalOf } from "./sessions";

test.describe("with a host", () => {
  test.use({ wish: { host: true } });

  test("its shell and its task are unreachable while the link is cut, and the work is collected afterwards", async ({
    world,
    signIn,
    page,
  }) => {
    await world.addShop();
    await signIn("/settings/hosts");
    await button(page, "Add a host").click();
    await field(page, "Name").fill("box");
    await field(page, "Target").fill("far@box");
    await checkScreen(page, "host-form");
    await page.keyboard.press("Enter");
    const box = row(page, "box");
    await expect(box).toContainText("Linked");

    await goTo(page, "Board");
    await field(page, "New tasks").fill("gate work; id -un > made");
    await select(page, "Host").selectOption("box");
    await button(page, "Queue").click();
    const task = card(page, "SHOP-1");
    await expect(task).toContainText("Working");
    await expect(task.getByTitle("On the host box")).toBeVisible();

    await goTo(page, "Sessions");
    await expect(column(page, "Working").getByRole("article")).toContainText("SHOP-1");
    await page.getByRole("button", { name: "New session" }).click();
    await select(page, "Host").selectOption("box");
    await select(page, "Agent").selectOption("Shell");
    await field(page, "Folder on box").fill("~/shop");
    await page.keyboard.press("Enter");
    const terminal = terminalOf(page);
    await expect(terminal).toHaveAttribute("data-connection", "open");
    await terminal.click();
    await page.keyboard.type("echo $(id -un) in $(basename $PWD)\n");
    await expect(terminal).toContainText("far in shop");

    await world.setLink("cut");
    await expect(terminal).toContainText("box is unreachable");
    await goTo(page, "Sessions");
    await expect(column(page, "Unreachable").getByRole("article")).toHaveCount(2);
    await checkScreen(page, "sessions-unreachable");
    await goTo(page, "Board");
    await expect(task).toContainText("The host box is unreachable");
    await expect(task).not.toContainText("Working");

    await fromPalette(page, "Hosts");
    await button(box, "Collect now").click();
    await expect(box.getByRole("alert")).toContainText("unreachable");
    await expect(page.getByText("catches up by itself")).toBeHidden();
    await button(box, "Edit box").click();
    await select(page, "Tasks at once").selectOption("3");
    await page.getByRole("button", { name: "Save" }).click();
    await expect(box).toContainText("3 at a time");
    await button(box, "Remove box").click();
    await button(page, "Remove").click();
    await expect(page.getByRole("dialog")).toContainText("has not come back: SHOP-1");
    await expect(button(page, "Remove anyway")).toBeVisible();
    await button(page, "Cancel").click();

    const [guest] = (await world.host?.json<{ id: string }[]>("task", "list")) ?? [];
    await world.host?.openGate("work");
    await world.host?.cli("task", "wait", guest?.id ?? "");
    await world.setLink("mended");
    await button(box, "Collect now").click();
    await expect(box.getByRole("status")).toContainText("1 task came back:SHOP-1");
    await expect(box).toContainText("Linked");
    await checkScreen(page, "hosts");
  });

  test("the task form places a task there, and what it and a session ask there is allowed from the inbox", async ({
    world,
    signIn,
    page,
  }) => {
    await world.host?.addAcpAgent();
    await world.addShop("--permissions", "ask");
    await world.cli("remote", "add", "box", "far@box");
    await signIn("/board");
    await fromPalette(page, "New task");
    const form = page.getByRole("dialog");
    await field(form, "Title").fill("run 'id -un > made'; say 'DONE: Made.'");
    await select(form, "Host").selectOption("box");
    await select(form, "Agent").selectOption("fake");
    await select(form, "When to start").selectOption("queue");
    await button(form, "Add task").click();
    await expect(card(page, "SHOP-1").getByTitle("On the host box")).toBeVisible();

    await goTo(page, "Inbox");
    const approval = page.getByRole("region", { name: "Approval" });
    await expect(approval).toContainText("id -un > made");
    await button(approval, "Allow").click();
    await expect(button(page, "Merge")).toBeVisible();
    await world.cli("task", "merge", "SHOP-1");
    expect(await world.read("shop/made")).toBe("far\n");

    await world.host?.cli("session", "start", "--agent", "fake", "run 'gate allowed'");
    await expect(approval).toContainText("gate allowed");
    await button(approval, "Allow").click();
    await world.host?.openGate("allowed");
    await expect(approval).toBeHidden();
  });
});

test("a session that is started in a sandbox says so, and sees no other files", async ({
  world,
  signIn,
  page,
}) => {
  await world.allowSandboxes();
  await world.addShop();
  await world.write("diary", "Dear diary");
  await signIn("/sessions?dialog=start");
  await field(page, "Prompt").fill(`test -e ${world.path("diary")} || echo hidden-$((1 + 1)); cat`);
  await expect(select(page, "Host")).toBeHidden();
  await select(page, "Agent").selectOption("script");
  await page.getByRole("checkbox", { name: "In a sandbox" }).check();
  await page.getByRole("button", { name: "Start" }).click();
  const session = page.getByRole("article");
  await expect(session.getByText("Sandbox", { exact: true })).toBeVisible();
  await expect(session).toContainText("hidden-2");
});
