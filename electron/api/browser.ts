import { X509Certificate } from 'node:crypto';
import type { BrowserOverview, browserCalls } from '../../shared/api/browser.ts';
import type { Handlers } from '../../shared/api/call.ts';
import type { Emit } from '../../shared/api/index.ts';
import { BadInput } from '../../shared/problem.ts';
import type { BrowserSettings } from '../../shared/settings/browser-settings.ts';
import { certificatesIn, extraCertificates } from '../browser/certificates.ts';
import type { Workbench } from '../conversation/registry.ts';
import { readBrowserSettings } from '../services/browser-settings.ts';
import { changeSettings } from '../store/settings-file.ts';

function readCertificates(base64: string): X509Certificate[] {
  try {
    return certificatesIn(Buffer.from(base64, 'base64'));
  } catch {
    throw new BadInput("That is no certificate: choose the authority's file in PEM or DER (.pem, .crt or .cer).");
  }
}

export function browserHandlers(workbench: Workbench, emit: Emit, closed: AbortSignal): Handlers<typeof browserCalls> {
  const { browsers, services } = workbench;
  const { home } = services;
  const onQueue = (): void => emit('browsers', browsers.use);
  workbench.on('browsers', onQueue);
  closed.addEventListener('abort', () => workbench.off('browsers', onQueue));
  const stored = (): X509Certificate[] =>
    readBrowserSettings(home).certificates.map((text) => new X509Certificate(Buffer.from(text, 'base64')));
  const overview = (): BrowserOverview => ({
    ...readBrowserSettings(home),
    certificates: stored().map(({ fingerprint256, subject = '', validToDate }) => ({
      fingerprint: fingerprint256,
      name: subject.match(/^CN=(.*)$/m)?.[1] ?? subject,
      expires: validToDate.getTime(),
    })),
    fromEnvironment: extraCertificates().length,
  });
  const change = (changed: Partial<BrowserSettings>): BrowserOverview => {
    changeSettings(home, { browser: { ...readBrowserSettings(home), ...changed } });
    return overview();
  };
  const keep = (certificates: X509Certificate[]): BrowserOverview =>
    change({ certificates: [...new Set(certificates.map(({ raw }) => raw.toString('base64')))] });
  return {
    'browser.get': overview,
    'browser.queue': () => browsers.use,
    'browser.startNow': ({ id }) => browsers.startNow(id),
    'browser.setLimits': change,
    'browser.setHeaded': change,
    'certificates.add': ({ base64 }) => keep([...stored(), ...readCertificates(base64)]),
    'certificates.remove': ({ fingerprint }) => keep(stored().filter((each) => each.fingerprint256 !== fingerprint)),
  };
}
