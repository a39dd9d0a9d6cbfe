import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "../tests/fixture";
import { card, field } from "../tests/screens";

test.use({ viewport: { width: 1440, height: 500 }, deviceScaleFactor: 2, colorScheme: "dark" });

test("the demo's board", async ({ world, page }) => {
  const demo = spawn(world.path("bin/agentboard"), ["demo", "--web"], { env: world.env });
  for await (const line of createInterface(demo.stdout)) {
    const link = line.match(/http:\S+/)?.[0];
    if (link) {
      await page.goto(link);
      break;
    }
  }
  await expect(card(page, "SHOP-4")).toContainText("Indexing");
  await field(page, "New tasks").fill("Add rate limiting to the checkout API #backend !!");
  await expect(page.getByText("heavy model")).toBeVisible();
  await page.screenshot({ path: join(import.meta.dirname, "../../docs/board.png"), caret: "hide" });
  demo.kill();
  await once(demo, "exit");
});
