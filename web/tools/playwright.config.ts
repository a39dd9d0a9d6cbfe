// The benchmark and the README's picture. `cargo xtask` runs each with what it needs.

import { defineConfig } from "@playwright/test";
import journeys, { launchOptions } from "../playwright.config";
import { SCALE } from "./figures";

export default defineConfig({
  ...journeys,
  testDir: ".",
  outputDir: "../test-results",
  timeout: 300_000 * SCALE,
  use: { ...journeys.use, screenshot: "off", launchOptions: launchOptions("chromium") },
  projects: [{ name: "desktop", use: { viewport: { width: 1440, height: 860 } } }],
});
