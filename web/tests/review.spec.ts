import type { Page } from "@playwright/test";
import { checkScreen, expect, test } from "./fixture";
import { button } from "./screens";
import { markup, terminalOf } from "./sessions";
import type { World } from "./world";

/** Adds a task whose agent runs `~/work` at each turn, and waits for the first. */
async function finishedTask(world: World, work: string) {
  await world.configure(
    `[agents.worker]\ncommand = ["sh", "-c", 'echo "$1" > ~/prompt; bash ~/work', "worker", "{prompt}"]`,
  );
  await world.write("work", work);
  await world.cli("add", "Round refunds to whole cents @worker");
  await world.cli("task", "wait", "SHOP-1");
}

const changesTab = "/projects/shop/tasks/SHOP-1?tab=changes";

function fileOf(page: Page, path: string) {
  return page.getByRole("region", { name: path, exact: true });
}

const amount = `import { allocate, sum } from "../money";

/** What a customer gets back. */
export function refundAmount(order: Order, lines: Line[]) {
  const gross = sum(lines.map(lineTotal));
  const share = gross / order.total;
  return gross - order.discount * share;
}
`;

test("a change is read, commented on and read again since that review @phone", async ({
  world,
  signIn,
  page,
  isMobile,
}) => {
  await world.write("shop/src/amount.ts", amount);
  await world.sh("git add . && git commit -qm Refunds");
  await world.addShop();
  const oddName = "<img src=x onerror=alert(1)> and a name that is much too long for a phone's screen.html";
  await finishedTask(
    world,
    `sed -i 's|const share = .*|const given = allocate(order.discount, lines, "cents");|; s|order.discount . share|given|' src/amount.ts
     echo '${markup}' > "${oddName}"; echo 'Refunds.' >> README; seq 3 > package-lock.json; echo Working on it`,
  );
  await signIn(changesTab);
  const file = fileOf(page, "src/amount.ts");
  const readme = fileOf(page, "README");
  const lock = fileOf(page, "package-lock.json");
  await expect(fileOf(page, oddName)).toContainText(markup);
  await expect(lock).toContainText("generated");
  await expect(lock.getByRole("button")).toHaveAttribute("aria-expanded", "false");
  await expect(file.getByText('"cents"', { exact: true })).toHaveClass("hljs-string");

  await readme.getByRole("checkbox", { name: "Viewed" }).check();
  await expect(readme).not.toContainText("Refunds.");
  await fileOf(page, oddName).getByRole("checkbox", { name: "Viewed" }).check();

  if (isMobile) {
    await file.getByRole("button", { name: "Comment on added line 6" }).tap();
  } else {
    await file.getByRole("checkbox").press("Tab");
    const line = file.getByRole("button", { name: "Comment on line 3" });
    await expect(line).toBeFocused();
    for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
  }
  await expect(file.getByRole("textbox", { name: "Your comment on line 6" })).toBeFocused();
  await page.keyboard.type("What if a line was refunded once?\n");
  await expect(file.getByRole("button", { name: "Comment on added line 6" })).toBeFocused();
  await file.getByRole("button", { name: "Comment on added line 7" }).click();
  await page.keyboard.type("Never below zero");

  await page.reload();
  await expect(file.getByRole("textbox", { name: "Your comment on line 7" })).toHaveValue("Never below zero");
  await expect(readme.getByRole("checkbox")).toBeChecked();
  await checkScreen(page, "changes");
  if (!isMobile) {
    await page.getByRole("button", { name: "Split" }).click();
    const top = async (name: string) => (await file.getByRole("button", { name }).boundingBox())?.y;
    await expect.poll(async () => (await top("removed line 6")) === (await top("added line 6"))).toBe(true);
    await checkScreen(page, "changes-split");
    await page.keyboard.press("Shift+V");
  }

  // The work changes under the drafts: one line moves, and the other is rewritten.
  await world.write(
    "work",
    `sed -i '1i // Refunds.' src/amount.ts; sed -i 's|gross - given|gross - given + 0|' src/amount.ts; echo More. >> README`,
  );
  await world.cli("task", "comment", "SHOP-1", "Go on", "--send");
  await expect(file).toContainText("That line has changed");
  await expect(file.getByRole("textbox")).toHaveText([
    "Never below zero",
    "What if a line was refunded once?",
  ]);
  await expect(readme.getByRole("checkbox")).not.toBeChecked();
  await expect(fileOf(page, oddName).getByRole("checkbox")).toBeChecked();
  await world.cli("task", "wait", "SHOP-1");
  await expect(page.getByRole("button", { name: "Merge" })).toBeVisible();
  await checkScreen(page, "changes-outdated");

  await page.getByRole("button", { name: "Merge" }).click();
  await page
    .getByRole("dialog", { name: "You have 2 unsent comments" })
    .getByRole("button", { name: "Go back" })
    .click();

  await world.write("work", "echo 'Refunded lines are skipped.' > NOTES; echo Answered");
  await page.getByRole("button", { name: "Send 2 comments" }).click();
  await expect(fileOf(page, "NOTES")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Send \d/ })).toHaveCount(0);
  await expect(file.getByRole("note")).toHaveText([
    /That line has changed.*Never below zero/,
    /refunded once\?Sent/,
  ]);
  await checkScreen(page, "changes-sent");
  const prompt = await world.read("prompt");
  expect(prompt).toMatch(
    /`src\/amount\.ts`, line 7:\n```\n {2}const given = .*\n```\nWhat if a line was refunded once\?/,
  );
  expect(prompt).toContain(
    "  return gross - given;\n```\nNever below zero\n(The line number is from an earlier version",
  );

  await page.getByRole("button", { name: "Since my last review" }).click();
  await expect(page.getByRole("tabpanel").getByRole("region")).toHaveText([/Refunded lines are skipped/]);

  await page.getByRole("tab", { name: "Terminal" }).click();
  await expect(terminalOf(page)).toContainText("Answered");
  await checkScreen(page, "task-terminal");
});

test("nothing in a line is hidden, a comment follows its line unseen, and only what was read is merged", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop();
  await finishedTask(world, `printf 'one\u202E\\n%02000dend\\n' 0 > a`);
  await signIn(changesTab);
  const file = fileOf(page, "a");
  await expect(file).toContainText("one<U+202E>");
  await file.getByRole("button", { name: "Show all: 3 more characters" }).click();
  await expect(file).toContainText("0end");
  await file.getByRole("button", { name: "Comment on added line 1" }).click();
  await page.keyboard.type("Why?\n");

  await page.getByRole("tab", { name: "Overview" }).click();
  await world.write("work", "sed -i '1i zero' a; pwd > ~/worktree");
  await world.cli("task", "comment", "SHOP-1", "Go on", "--send");
  await world.cli("task", "wait", "SHOP-1");
  await world.write("work", "echo b > b");
  await page.getByRole("button", { name: "Send 1 comment" }).click();
  await expect.poll(() => world.read("prompt")).toContain("`a`, line 2:");

  await page.getByRole("tab", { name: "Changes 2" }).click();
  const merge = page.getByRole("button", { name: "Merge" });
  await expect(fileOf(page, "b")).toBeVisible();
  await expect(merge).toBeEnabled();
  await page.route("**/merge", async (route) => {
    await world.sh('echo late > "$(cat ~/worktree)/late"');
    await route.continue();
  });
  await merge.click();
  await expect(page.getByRole("alert")).toContainText("has changed since you read it");
  await expect(fileOf(page, "late")).toBeVisible();
});

test("a conflict shows at once and goes to the agent, and comments left at a merge go to a follow-up", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop();
  await finishedTask(world, "echo mine > a");
  await world.cli("add", "echo theirs > a");
  await world.cli("task", "wait", "SHOP-2");
  await signIn(changesTab);
  const evidence = page.getByRole("region", { name: "Evidence" });
  const ties = page.getByRole("list", { name: "Other work" });
  await expect(ties).toHaveText("Will conflict with SHOP-2 echo theirs > a in a");
  await expect(evidence).toContainText("Merges cleanly");
  await world.cli("task", "merge", "SHOP-2");
  await expect(evidence).toContainText("Conflicts with main in a");
  await expect(ties).toBeHidden();
  await expect(button(page, "Merge")).toBeHidden();
  await expect(page.getByText("Ready for review")).toBeHidden();
  await checkScreen(page, "task-conflict");
  await world.write("work", "echo both > a");
  await button(page, "Update from base").click();
  await expect(fileOf(page, "a")).toContainText("both");
  await expect(evidence).toContainText("Merges cleanly");

  await button(page, "Comment on added line 1").click();
  await page.keyboard.type("Why both?\n");
  await world.cli("task", "merge", "SHOP-1");
  await expect(button(page, "Follow up with 1 comment")).toBeVisible();
  await expect(button(page, "Send 1 comment")).toBeHidden();
  await button(page, "Follow up with 1 comment").click();
  await button(page.getByRole("dialog"), "Queue").click();
  await expect.poll(() => world.read("prompt")).toContain("a, line 1: Why both?");
});

test("binary, huge and very many files are explained, and only what is near is rendered", async ({
  world,
  signIn,
  page,
}) => {
  await world.addShop();
  await finishedTask(
    world,
    String.raw`printf '\0\1\2' > a.png; mv README b.txt; seq -f 'const line%g = 1;' 50000 > c.js; seq 100001 > d.txt
     mkdir many; for n in $(seq 1000 3999); do echo "file $n" > many/$n.txt; done`,
  );
  let patches = 0;
  page.on("request", (request) => {
    if (request.url().includes("/patch?")) patches++;
  });
  await signIn(changesTab);
  await expect(page.getByRole("tabpanel")).toContainText("3,004 files");
  await expect(fileOf(page, "a.png")).toContainText("A binary file was added");
  await expect(fileOf(page, "b.txt")).toContainText("Renamed, with the same content");
  const huge = fileOf(page, "c.js");
  await expect(huge).toContainText("A large change: 50,000 lines");
  await fileOf(page, "d.txt").getByRole("button", { name: "Show it" }).click();
  await expect(fileOf(page, "d.txt").getByRole("alert")).toContainText(/100,?000/);
  await checkScreen(page, "changes-large");

  await huge.getByRole("button", { name: "Show it" }).click();
  await expect(huge).toContainText("const line1 = 1;");
  await huge.getByRole("button", { name: "c.js" }).focus();
  await page.keyboard.press(".");
  await expect(fileOf(page, "d.txt").getByRole("button", { name: "d.txt" })).toBeFocused();
  await page.mouse.wheel(0, -300);
  await huge.getByRole("button", { name: "Comment on added line 50000" }).click();
  await page.keyboard.type("The last line\n");
  await expect(huge.getByRole("checkbox")).toBeInViewport();
  await checkScreen(page, "changes-huge");
  expect(await page.getByRole("button", { name: "Comment on" }).count()).toBeLessThan(200);
  await page.keyboard.press("v");
  await expect(huge.getByRole("checkbox")).toBeChecked();
  await expect(huge.getByRole("checkbox")).toBeInViewport();

  await page.getByRole("searchbox", { name: "Filter files" }).fill("3999");
  await expect(fileOf(page, "many/3999.txt")).toContainText("file 3999");
  expect(patches).toBeLessThan(100);
});
