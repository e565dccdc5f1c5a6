import { runPackage } from './checkout.ts';
import { ensureBrowser } from './ensure-browser.ts';
import { ensureBuilt } from './ensure-built.ts';

/** Runs the unit tests and the end-to-end tests, each with its own flags. */
export async function runTests(unit: string[], endToEnd: string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  ensureBrowser();
  await ensureBuilt(['main', 'renderer', 'types']);
  const passed = [
    runPackage('vitest/vitest.mjs', ['run', ...unit], { env }),
    runPackage('@playwright/test/cli.js', ['test', ...endToEnd], { env }),
  ];
  process.exitCode = passed.every(Boolean) ? 0 : 1;
}
