import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { checkScreen, expect, test } from "./fixture";
import { button, goTo } from "./screens";
import { terminalOf } from "./sessions";

const claude = `#!/bin/sh
case "$*" in
  --version) echo '9.9.9 (Claude Code)' ;;
  'auth login') echo 'Open the link'; gate login; touch ~/signed-in ;;
  *) test -e ~/signed-in ;;
esac`;

test("an agent is installed and signed in to in a visible terminal, and a local model opens as a chat @phone", async ({
  page,
  world,
  signIn,
}) => {
  const ollama = createServer((_, response) => response.end('{"models":[{"name":"tiny:1b"}]}')).unref();
  await once(ollama.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(ollama.address() as AddressInfo).port}`;
  await world.configure(`[local]\nollama = "${url}"\nlmstudio = "${url}"`);
  await world.write("claude", claude);
  await world.install("npm", 'echo "npm got $*"; cp ~/claude ~/bin; chmod +x ~/bin/claude');
  await world.install("ollama", 'echo "ollama got $*"; exec cat');
  await world.addAcpAgent();
  await signIn();
  await goTo(page, "Agents");
  const installed = page.getByRole("region", { name: "Installed", exact: true });
  const agent = (name: string) => installed.getByRole("listitem", { name });
  await expect(agent("fake")).toContainText("Cannot tell if it is signed in");
  await expect(agent("fake")).toContainText("Approvals in the inbox");
  await expect(page.getByRole("list", { name: "LM Studio" })).toContainText("Not available");
  await checkScreen(page, "agents");

  await button(page, "Install Claude Code").click();
  await expect(page.getByRole("dialog")).toContainText("npm install -g @anthropic-ai/claude-code");
  await button(page, "Run it").click();
  await expect(terminalOf(page)).toContainText("npm got install -g");
  await expect(agent("Claude Code")).toContainText(/9\.9\.9.*Signed out/);
  await checkScreen(page, "agents-installed");

  await button(page, "Sign in to Claude Code").click();
  await expect(page.getByRole("dialog")).toContainText("claude auth login");
  await button(page, "Run it").click();
  await expect(terminalOf(page)).toContainText("Open the link");
  await world.openGate("login");
  await expect(agent("Claude Code")).toContainText("Signed in");

  await expect(button(page, "Open tiny:1b with Aider")).toBeDisabled();
  await button(page, "Open tiny:1b as a chat").click();
  await checkScreen(page, "agents-local");
  await button(page, "Start").click();
  await expect(terminalOf(page)).toContainText("ollama got run tiny:1b");
  ollama.close();
});
