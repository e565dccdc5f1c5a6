import type { IncomingHttpHeaders } from 'node:http';
import type { Format } from '../../../shared/events/history-events.ts';
import type { ModelChoice } from '../../models/connect.ts';

export const NAME_HEADER = 'x-chaperone-conversation';
const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];
const OF_ONE_HOP = /^(host|connection|keep-alive|te|trailer|upgrade|expect|transfer-encoding|content-length|proxy-.*)$/;

const MODEL_CALLS: [RegExp, Format][] = [
  [/^(\/openai)?\/chat\/completions$/, 'openai-chat'],
  [/^\/responses(\/compact)?$/, 'openai-responses'],
  [/^\/messages$/, 'anthropic'],
  [/^\/models\/[\w.-]+:(streamG|g)enerateContent$/, 'gemini'],
];
const SIDE_CALLS =
  /^\/(messages\/count_tokens|responses\/input_tokens|embeddings|models\/[\w.-]+:(countTokens|embedContent))$/;

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

interface Route {
  url: string;
  /** Absent for a call that holds no conversation, such as the list of models. */
  format?: Format;
}

/**
 * Where a call goes. Clients differ in whether the base URL or the path holds the version, so it may stand there twice
 * or not at all. Only calls to a model pass: our key would also open the account's files, batches and stored replies.
 */
export function routeOf(method: string | undefined, given: URL, { baseUrl }: ModelChoice): Route | undefined {
  const path = given.pathname.replace(/^(\/v\d\w*)+(?=\/)/, '');
  const [, format] = MODEL_CALLS.find(([pattern]) => pattern.test(path)) ?? [];
  const isKnown =
    method === 'POST' ? format || SIDE_CALLS.test(path) : method === 'GET' && /^\/models(\/[\w.:-]+)*$/.test(path);
  if (!isKnown) return undefined;
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, '') + path;
  for (const [name, value] of given.searchParams) if (name !== 'key') url.searchParams.append(name, value);
  return { url: url.href, format };
}

/** Where a call goes that brings its own sign-in. That opens no more than it did before, so every path passes. */
export function ownRouteOf(method: string | undefined, given: URL, choice: ModelChoice): Route {
  const [url, { format }] = [new URL(choice.baseUrl), routeOf(method, given, choice) ?? { format: undefined }];
  const base = url.pathname.replace(/\/+$/, '');
  url.pathname = (/^\/v\d/.test(given.pathname) ? base.replace(/\/v\d\w*$/, '') : base) + given.pathname;
  url.search = given.search;
  return { url: url.href, format };
}

/** Wherever a client puts its API key. */
export const keysIn = (headers: IncomingHttpHeaders, url: URL): string[] =>
  [...KEY_HEADERS.map((name) => headers[name]), url.searchParams.get('key')].flatMap((value) =>
    typeof value === 'string' ? value.replace(/^Bearer /i, '') : [],
  );

/** The client's headers, with our key in place of its token. */
export function headersFor(
  given: IncomingHttpHeaders,
  { format, url }: Route,
  { provider, key }: ModelChoice,
  keepsKey = false,
): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(given)) {
    const isOurs = [...(keepsKey ? [] : KEY_HEADERS), NAME_HEADER, 'accept-encoding'].includes(name);
    if (!isOurs && !OF_ONE_HOP.test(name)) headers.set(name, String(value));
  }
  if (!key || keepsKey) return headers;
  const isCompatible = format === 'openai-chat' || url.includes('/openai/');
  if (provider === 'anthropic' && !isCompatible) headers.set('x-api-key', key);
  else if (provider === 'google' && !isCompatible) headers.set('x-goog-api-key', key);
  else headers.set('authorization', `Bearer ${key}`);
  return headers;
}

/** `fetch` has unpacked the body. */
export const replyHeaders = (headers: Headers): Record<string, string> =>
  Object.fromEntries(
    [...headers].filter(
      ([name]) => !OF_ONE_HOP.test(name) && !/^(content-encoding|set-cookie|access-control-.*)$/.test(name),
    ),
  );
