import { defineConfig } from "@playwright/test";
import { installedBrowser } from "../scripts/tools.ts";

export default defineConfig({
  testDir: "tests",
  outputDir: "../test-results",
  forbidOnly: true,
  reporter: "list",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    // Filling the offline copy takes time, so only its own tests allow it.
    serviceWorkers: "block",
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: installedBrowser() },
  },
});
