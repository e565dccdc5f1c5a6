import { parse } from 'tldts';

export function webUrl(text: string): URL | undefined {
  const url = URL.parse(text);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** `host:port`, with the port spelled out. The proxy knows no more of an origin than this. */
export function endpointOf(url: URL): string {
  return `${url.hostname.replace(/\.$/, '')}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
}

/**
 * The registrable domain by the public suffix list, private suffixes included; host and port for an address or
 * `localhost`. Anything but an HTTP(S) URL belongs to no site, and gives ''.
 */
export function siteOf(address: string): string {
  const url = webUrl(address);
  if (!url) return '';
  const host = url.hostname.replace(/\.$/, '');
  const { isIp, domain } = parse(host, { allowPrivateDomains: true });
  if (isIp || host === 'localhost' || host.endsWith('.localhost')) return endpointOf(url);
  return domain ?? host;
}

/** Reads an address as people type it. Without a scheme it is HTTPS, unless it has a port or is this machine. */
export function typedUrl(text: string): URL | undefined {
  const typed = text.trim();
  if (/^[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))/i.test(typed)) return webUrl(typed);
  const url = webUrl(`https://${typed}`);
  const isPlain = url && (url.port !== '' || url.hostname === 'localhost' || parse(url.hostname).isIp);
  return isPlain ? webUrl(`http://${typed}`) : url;
}

/** The sites that the settings block. */
export const blockedIn = (sites: readonly { origin: string; access: string }[]): string[] =>
  sites.flatMap(({ origin, access }) => (access === 'blocked' ? siteOf(origin) : []));

/** A text that is not UTF-8 keeps its escapes, so that two such texts stay different. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
