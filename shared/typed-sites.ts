import { parse } from 'tldts';
import { endpointOf, typedUrl } from './site.ts';

// Scripts that are written without spaces end a host name, so that one can stand inside a Chinese sentence.
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}`;
const LETTER = String.raw`[[\p{L}\p{M}\p{N}\-]--[${UNSPACED}]]`;
const HOST = String.raw`\[[0-9a-f:.]+\]|${LETTER}{1,63}(?:\.${LETTER}{1,63}){0,10}`;
const ADDRESS = new RegExp(
  String.raw`(?<!${LETTER}|[@_\\]|${LETTER}\.)(?<scheme>https?://(?:[^\s\/@]{1,200}@)?)?(?<host>${HOST})(?<port>:\d{1,5})?` +
    String.raw`(?!${LETTER}|[@_]|\.${LETTER})(?<path>[\/?#][^\s<>"，。；！？、）」]*)?`,
  'giv',
);
const PRIVATE_ENDINGS = /\.(test|example|localhost|local|internal|lan|home|corp)$/i;
// These are real top-level domains, but `notes.md` is far more likely a file than a site to trust.
const FILE_NAME = /^(?!www\.).+\.(md|sh|py|zip|mov)$/i;

export interface TypedSite {
  /** The URLs that the words may stand for. */
  urls: URL[];
  /** `host:port` for each origin that the words may stand for. */
  endpoints: string[];
}

function isHost(host: string, hasPort: boolean, hasPath: boolean): boolean {
  const { isIp, isIcann, domain } = parse(host);
  if (isIp || host.toLowerCase() === 'localhost') return true;
  if (!domain || !/\p{L}[^.]*$/u.test(host)) return false;
  if (FILE_NAME.test(host)) return hasPath;
  return isIcann === true || hasPort || PRIVATE_ENDINGS.test(host);
}

/** A path ends where the sentence goes on, which only the writer knows, so every likely end counts. */
function likelyPaths(path: string): string[] {
  const untilUnspaced = path.replace(new RegExp(`[${UNSPACED}].*`, 'v'), '');
  return [path, untilUnspaced].flatMap((text) => [
    text,
    text.replace(/[.,;:!?'`*]{1,9}$/, ''),
    text.replace(/[.,;:!?'`*)\]]{1,9}$/, ''),
  ]);
}

/** The sites in a user's message, however they were typed. The domain of an e-mail address is not one. */
export function typedSites(text: string): TypedSite[] {
  return [...text.matchAll(ADDRESS)].flatMap(({ groups }) => {
    const { scheme, host = '', port = '', path = '' } = groups ?? {};
    if (!scheme && !isHost(host, port !== '', path.length > 1)) return [];
    const urls = (scheme ? [scheme] : ['https://', 'http://']).flatMap((start) =>
      likelyPaths(path).flatMap((end) => typedUrl(start + host + port + end) ?? []),
    );
    return urls.length > 0 ? [{ urls, endpoints: [...new Set(urls.map(endpointOf))] }] : [];
  });
}
