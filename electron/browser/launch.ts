import { type Browser, chromium } from 'playwright-core';
import { messageOf, Problem } from '../../shared/problem.ts';

const FLAGS = [
  '--disable-quic',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  // Names are resolved by the proxy, which judges the address (P5).
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--dns-prefetch-disable',
  '--disable-domain-reliability',
  '--disable-client-side-phishing-detection',
  '--disable-smooth-scrolling',
  '--no-pings',
];

/** Starts Chromium. It is driven over a pipe and exits when the pipe closes, so it cannot outlive this process. */
export async function launch(executablePath: string, refusingProxy: string): Promise<Browser> {
  try {
    return await chromium.launch({
      executablePath,
      args: FLAGS,
      proxy: { server: refusingProxy, bypass: '<-loopback>' },
      // Chromium refuses to run its sandbox as root.
      chromiumSandbox: process.getuid?.() !== 0,
      handleSIGHUP: false,
      handleSIGINT: false,
      handleSIGTERM: false,
    });
  } catch (error) {
    const message = messageOf(error);
    if (/sandboxing failed|No usable sandbox|SUID sandbox|move to new namespace/i.test(message)) {
      throw new Problem(
        `The sandbox of ${executablePath} cannot start: install the system's Chrome or Chromium package with its sandbox helper, or allow unprivileged user namespaces.`,
      );
    }
    const cause = message.split('\n')[0]?.replace(/^browserType\.launch: /, '');
    throw new Problem(`The browser at ${executablePath} did not start (${cause}): check it, or set CHAPERONE_BROWSER.`);
  }
}
