import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

/** The first of these programs that is installed. */
export function launchOptions(...programs: string[]) {
  const search = programs.map((program) => `command -v ${program}`).join(" || ");
  return {
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", search], { encoding: "utf8" }).trim(),
    // The name stands for a proxy, which the browser does not treat as this machine.
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP board.example 127.0.0.1"],
  };
}

export default defineConfig({
  testDir: "tests",
  // Two would leave two cores idle for a tenth of the time.
  workers: 3,
  forbidOnly: true,
  reporter: "list",
  // Only a failing test waits this long; a passing one waits for events.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: launchOptions("chromium-headless-shell", "chromium"),
  },
  projects: [
    { name: "desktop", grepInvert: /@phone-only/, use: { viewport: { width: 1440, height: 860 } } },
    {
      name: "phone",
      grep: /@phone/,
      use: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
    },
  ],
});
