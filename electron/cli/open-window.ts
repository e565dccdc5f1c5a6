import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { findBrowser } from '../browser/find-browser.ts';
import { openHome } from '../store/home.ts';

export const hasDisplay = (): boolean =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Opens the app in a window of its own, with a profile that has none of the user's extensions. */
export function openWindow(url: string): void {
  const giveUp = (cause: string): void => console.error(`${cause} Open the address above in a browser.`);
  if (!hasDisplay()) {
    giveUp('There is no display.');
    return;
  }
  const args = [
    `--app=${url}`,
    `--user-data-dir=${join(openHome(), 'window')}`,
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
    const window = spawn(findBrowser(), args, { stdio: 'ignore' });
    window.on('error', () => giveUp('The browser did not start.'));
    window.on('exit', (code) => code && giveUp('The browser did not start.')).unref();
    process.on('exit', () => window.kill());
  } catch {
    giveUp('No Chrome, Edge or Chromium was found.');
  }
}
