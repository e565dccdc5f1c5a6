import { X509Certificate } from 'node:crypto';
import { modelFetch } from '../egress/model-fetch.ts';
import { systemNetwork } from '../egress/system-network.ts';
import type { Fetch } from '../models/connect.ts';
import { readSettings } from '../store/settings-file.ts';
import { readBrowserSettings } from './browser-settings.ts';

/** A `fetch` with the proxy and the certificates that a data folder's settings name at the time of each request. */
export const userFetch = (home: string): Fetch =>
  modelFetch(
    systemNetwork(() => readSettings(home).proxy),
    () =>
      readBrowserSettings(home).certificates.map((der) => new X509Certificate(Buffer.from(der, 'base64')).toString()),
  );
