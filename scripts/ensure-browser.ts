import { spawnSync } from 'node:child_process';
import which from 'which';
import { findBrowser } from '../electron/browser/find-browser.ts';
import { messageOf } from '../shared/problem.ts';
import { runPackage } from './checkout.ts';

function whyNoBrowser(): string | undefined {
  try {
    findBrowser();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function fromDebian(): void {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return;
  spawnSync('apt-get update -qq && apt-get install -y -qq chromium', { shell: true, stdio: ['ignore', 2, 2] });
}

function fromPlaywright(): void {
  runPackage('playwright-core/cli.js', ['install', '--no-shell', 'chromium'], { toStderr: true });
}

/** Installs Chromium unless Chrome, Edge or Chromium is there. Ends the process if none can be had. */
export function ensureBrowser(): void {
  for (const install of [fromDebian, fromPlaywright]) {
    if (process.env.CHAPERONE_BROWSER || !whyNoBrowser()) break;
    console.error('Installing Chromium…');
    install();
  }
  const problem = whyNoBrowser();
  if (!problem) return;
  console.error(problem);
  process.exit(1);
}
