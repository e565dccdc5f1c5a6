import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from './find-browser.ts';
import { flagsFor } from './flags.ts';

/** A list of features counts feature by feature. */
const partsOf = (flags) =>
  flags.flatMap((flag) => {
    const [name, list] = flag.split('=');
    return name.endsWith('-features') ? list.split(',').map((feature) => `${name}=${feature}`) : flag;
  });

test("our command line lacks nothing of Playwright's, but for turning the sandbox off", async () => {
  const args = ['--host-resolver-rules=MAP * ~NOTFOUND'];
  const server = await chromium.launchServer({ executablePath: findBrowser(), args, host: '127.0.0.1' });
  onTestFinished(() => server.close());
  const theirs = partsOf(server.process().spawnargs.slice(1));
  const ours = partsOf(flagsFor('profile', 'proxy'));
  expect(theirs).toContain('--disable-features=HttpsUpgrades');
  const isMissing = (flag) => !ours.includes(flag) && !/^--(user-data-dir|host-resolver-rules|no-sandbox)/.test(flag);
  expect(theirs.filter(isMissing)).toEqual([]);
});
