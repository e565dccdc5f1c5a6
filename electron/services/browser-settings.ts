import { BrowserSettings } from '../../shared/settings/browser-settings.ts';
import { extraCertificates } from '../browser/certificates.ts';
import type { LaunchOptions } from '../browser/launch.ts';
import { readSection } from '../store/settings-file.ts';

export const readBrowserSettings = (home: string): BrowserSettings => readSection(home, 'browser', BrowserSettings);

export function launchOptionsOf(home: string, headed?: boolean): LaunchOptions {
  const settings = readBrowserSettings(home);
  return { headed: headed ?? settings.headed, authorities: [...settings.certificates, ...extraCertificates()] };
}
