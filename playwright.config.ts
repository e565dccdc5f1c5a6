import { defineConfig } from '@playwright/test';
import { LIGHT_BROWSER } from './e2e/fixtures/light-browser.ts';
import { WORKERS } from './e2e/fixtures/workers.ts';
import { DISABLE_FEATURES } from './electron/browser/flags.ts';

export default defineConfig({
  testDir: 'e2e',
  // They take minutes and need the registry, so each has a command and a config of its own.
  testIgnore: ['e2e/install/**', 'e2e/apps/**'],
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only at its second try is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  workers: WORKERS,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath: LIGHT_BROWSER,
      // A window lives for seconds, in which V8's optimisers cost more than they save.
      args: [
        DISABLE_FEATURES,
        '--js-flags=--no-opt --no-maglev',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    },
  },
  projects: [
    { name: 'serve' },
    // Tests tagged @app drive the renderer, and run in both hosts.
    { name: 'electron', grep: /@app/ },
  ],
});
