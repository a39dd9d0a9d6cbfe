import { checkScreen, expect, test } from "./fixture";
import { asAgent } from "./outside";
import { button, field, fromPalette, goTo, messages } from "./screens";
import { startScript } from "./sessions";

test("a child session shows under its parent, and can keep other agents out", async ({
  page,
  world,
  signIn,
}) => {
  await world.addShop();
  await world.addAcpAgent();
  await startScript(world, "Lead", 'printf %s "$AGENTBOARD_TOKEN" > ~/token; gate token; gate never');
  await startScript(world, "Other", "gate never");
  await world.openGate("token");
  const lead = await asAgent(world, await world.read("token"));
  await lead("POST", "/peers", { agent: "fake", title: "Reviewer" });
  await signIn("/sessions");
  const links = page.getByRole("region", { name: "Live sessions" }).getByRole("link");
  await expect(links).toHaveText([/^Lead/, /^↳Reviewer/, /^Other/]);
  await expect(page.getByRole("article", { name: "Reviewer" })).toContainText("Started by Lead");
  await checkScreen(page, "sessions-child");
  await links.nth(1).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Reviewer");
  await fromPalette(page, "Keep other agents out");
  await expect(messages(page)).toContainText("cannot message or read");
});

test.describe(() => {
  test.use({ wish: { agents: ["claude"] } });

  test("an agent gets the MCP server, the skills and the ground rules, and loses them again", async ({
    page,
    world,
    signIn,
  }) => {
    await signIn();
    await goTo(page, "Agents");
    await button(page, "Connect Claude Code").click();
    await button(page, "Install skills in Claude Code").click();
    await expect(button(page, "Remove skills from Claude Code")).toBeVisible();
    await page.getByRole("link", { name: "ground rules" }).click();
    await field(page, "Ground rules").fill("Run the tests first.");
    await button(page, "Save the rules").click();
    await expect(messages(page)).toContainText("Saved the ground rules.");
    const file = await page.getByRole("list", { name: "Where they go" }).getByText("CLAUDE.md").innerText();
    expect(await world.sh(`cat ${file}`)).toContain("Run the tests first.");
    await checkScreen(page, "ground-rules");
    await goTo(page, "Agents");
    await button(page, "Disconnect Claude Code").click();
    await button(page, "Remove skills from Claude Code").click();
    await expect(button(page, "Connect Claude Code")).toBeVisible();
    await expect(button(page, "Install skills in Claude Code")).toBeVisible();
  });
});
