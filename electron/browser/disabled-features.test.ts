import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { DISABLE_FEATURES } from './disabled-features.ts';
import { findBrowser } from './find-browser.ts';

const featuresIn = (flag) => flag.split('=')[1].split(',');

test('our list of disabled features leaves out none that Playwright disables', async () => {
  const args = [DISABLE_FEATURES, '--host-resolver-rules=MAP * ~NOTFOUND'];
  const server = await chromium.launchServer({ executablePath: findBrowser(), args, host: '127.0.0.1' });
  onTestFinished(() => server.close());
  const flags = server.process().spawnargs.filter((flag) => flag.startsWith('--disable-features='));
  expect(flags).toHaveLength(2);
  expect(featuresIn(flags[1])).toEqual(expect.arrayContaining(featuresIn(flags[0])));
});
