import { setTimeout as sleep } from 'node:timers/promises';
import { findBrowser } from '../browser/find-browser.ts';
import type { BrowserHost } from '../browser/host.ts';
import { type Launched, launch } from '../browser/launch.ts';
import { EgressProxy } from '../egress/egress-proxy.ts';
import { REFUSE_ALL } from '../egress/system-network.ts';
import { launchOptionsOf } from '../services/browser-settings.ts';
import { openHome } from '../store/home.ts';

/** Playwright needs a few turns to spawn Chromium, and loading modules leaves it none. A slower spawn only loses the lead. */
const SPAWN_MS = 20;

/** Starts Chromium ahead of a command that is sure to need it, so that it boots while the command loads. */
export async function withEarlyBrowser(work: (launch: BrowserHost['launch']) => Promise<void>): Promise<void> {
  const refusing = new EgressProxy(REFUSE_ALL);
  const start = async (): Promise<Launched> => launch(findBrowser(), await refusing.url(), launchOptionsOf(openHome()));
  await import('playwright-core');
  // The session that finds none starts its own, and reports what is wrong.
  const unused = [start().catch(() => undefined)];
  await sleep(SPAWN_MS);
  try {
    await work(async () => (await unused.pop()) ?? start());
  } finally {
    await (await unused.pop())?.close();
    refusing.close();
  }
}
