import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../shared/problem.ts';
import { findBrowser } from '../browser/find-browser.ts';
import { openHome } from '../store/home.ts';

export const hasDisplay = (): boolean =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** A private file that redirects to the address, whose token any user of the machine could read on a command line. */
function redirectTo(url: string, profile: string): string {
  const page = join(profile, `open-${process.pid}.html`);
  mkdirSync(profile, { recursive: true });
  writeFileSync(page, `<!doctype html><meta http-equiv="refresh" content="0; url=${url}">`, { mode: 0o600 });
  process.on('exit', () => rmSync(page, { force: true }));
  return pathToFileURL(page).href;
}

/** Opens the app in a window of its own, with a profile that has none of the user's extensions. */
export function openWindow(url: string): void {
  const giveUp = (cause: string): void => console.error(`${cause} Open the address above in a browser.`);
  if (!hasDisplay()) {
    giveUp('There is no display.');
    return;
  }
  const profile = join(openHome(), 'window');
  const args = [
    `--user-data-dir=${profile}`,
    '--window-size=1440,900',
    '--no-first-run',
    '--no-default-browser-check',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    // The window needs nothing but loopback.
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    // Chromium does not start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox', '--test-type'] : []),
  ];
  try {
    const window = spawn(findBrowser(), [`--app=${redirectTo(url, profile)}`, ...args], { stdio: 'ignore' });
    window.on('error', () => giveUp('The browser did not start.'));
    window.on('exit', (code) => code && giveUp('The browser did not start.')).unref();
    process.on('exit', () => window.kill());
  } catch (error) {
    giveUp(messageOf(error));
  }
}
