import { z } from 'zod';
import { WriteKind } from '../events/write-kind.ts';
import { escapeRegex } from '../rules/pattern.ts';
import { endpointOf, siteOf, typedUrl, webUrl } from '../text/site.ts';

export const ANY = '*';

/** A site however it is typed, an MCP server as `mcp:name`, or `*`. */
const Destination = z.string().transform((text, context) => {
  const typed = text.trim();
  if (/^mcp:[a-z][a-z\d-]*$/.test(typed)) return typed;
  const site = typed === ANY ? ANY : siteOf(typedUrl(typed.replace(/^\*\./, ''))?.href ?? '');
  if (!site)
    context.addIssue({ code: 'custom', message: 'give a site such as shop.example, a server such as mcp:notes, or *' });
  return site;
});

/** A call, as far as a policy can tell calls apart. `seen` are the sources of private data in its conversation. */
export const Situation = z.object({
  tool: z.string(),
  site: z.string(),
  seen: z.array(z.string()),
  url: z.string().optional(),
  /** Only a write has these two. */
  method: z.string().optional(),
  write: WriteKind.optional(),
});
export type Situation = z.infer<typeof Situation>;

export const Example = Situation.extend({ applies: z.boolean() });
export type Example = z.infer<typeof Example>;

/** `WS` is a message over a WebSocket. */
export const Method = z.enum(['POST', 'PUT', 'PATCH', 'DELETE', 'GET', 'WS']);
export type Method = z.infer<typeof Method>;

/** Narrows a policy. A misspelt field is refused, since without it the policy would be wider. */
const Only = z.strictObject({
  /** Takes the place of the destination: this host and its subdomains, on any port unless it has one. */
  host: z.string().toLowerCase().min(1).optional(),
  /** This path and what lies under it. `*` stands for any text within a segment. */
  path: z.string().startsWith('/').optional(),
  methods: z.array(Method).min(1).optional(),
  writes: z.array(WriteKind).min(1).optional(),
});

/**
 * A release that knows no `only` would read a narrowed Allow policy as one for the whole site. So its tool is stored
 * behind this prefix, and there it applies to no call.
 */
const NARROWED = 'only:';

export const toolOf = ({ tool, only }: { tool: string; only?: object }): string =>
  only && tool.startsWith(NARROWED) ? tool.slice(NARROWED.length) : tool;

/** The user's saved answer for a kind of call. */
export const Policy = z
  .object({
    id: z.string().trim().min(1, 'give it a name'),
    decision: z.enum(['allow', 'ask', 'deny']),
    tool: z.string().trim().min(1, 'give a tool, or *').default(ANY),
    /** Empty: whatever has been seen. `*`: once any private data has. Otherwise, once this site's or file's has. */
    source: z.string().trim().default(''),
    destination: Destination.default(ANY),
    only: Only.optional(),
    examples: z.array(Example).default([]),
  })
  .refine(({ decision, destination }) => decision !== 'allow' || destination !== ANY, {
    path: ['destination'],
    message: 'a policy that allows must name a site',
  })
  .overwrite((policy) =>
    policy.only && policy.decision === 'allow' ? { ...policy, tool: NARROWED + toolOf(policy) } : policy,
  );
export type Policy = z.infer<typeof Policy>;

export const Policies = z
  .array(Policy)
  .refine((policies) => new Set(policies.map(({ id }) => id)).size === policies.length, 'two policies have one name');

/** Whether a policy's source, which may be typed as any address on a site, stands for this source of private data. */
export const coversSource = ({ source }: Policy, seen: string): boolean =>
  source === ANY || source === seen || (source !== '' && siteOf(typedUrl(source)?.href ?? '') === seen);

function isOnHost(url: URL, host: string): boolean {
  const own = /:\d+$/.test(host) ? endpointOf(url) : url.hostname.replace(/\.$/, '');
  return own === host || own.endsWith(`.${host}`);
}

const decoded = (path: string): string =>
  path.replace(/(?:%[\da-f]{2})+/gi, (escapes) => new URLSearchParams(`a=${escapes}`).get('a') ?? escapes);

/**
 * Servers differ on case, doubled slashes, `;` and escaped slashes. So Ask and Deny match a path however a server might
 * read it, and Allow only as it is written.
 */
function isUnder({ pathname }: URL, path: string, allows: boolean): boolean {
  if (allows && /%2f|%5c|\.\.;/i.test(pathname)) return false;
  const own = allows
    ? decoded(pathname)
    : decoded(pathname)
        .replace(/;[^/]*/g, '')
        .replace(/[/\\]+/g, '/');
  const source = decoded(path).replace(/\/+$/, '').split(/\*+/).map(escapeRegex).join('[^/]*');
  return new RegExp(`^${source}(?:/|$)`, allows ? '' : 'i').test(own);
}

/** Where a fact about the call is unknown, an Ask or Deny policy applies and an Allow policy does not. */
export function applies(policy: Policy, { tool, site, seen, url: address = '', method, write }: Situation): boolean {
  const { destination, only: { host, path, methods, writes } = {} } = policy;
  const allows = policy.decision === 'allow';
  const isWrite = method !== undefined || write !== undefined;
  const url = site.startsWith('mcp:') ? undefined : webUrl(address.replace(/^ws/, 'http'));
  // An app's write may go to a backend on another site, and then only the app's site is known, not its host.
  const backend = isWrite && url && siteOf(url.href) !== site ? siteOf(url.href) : undefined;
  const isThere = host ? url !== undefined && isOnHost(url, host) : [ANY, site].includes(destination);
  const mayBeThere = backend !== undefined && (host ? destination === site : destination === backend);
  const isAmong = (wanted: string[] | undefined, own: string | undefined): boolean =>
    !wanted || (own === undefined ? isWrite && !allows : wanted.includes(own));
  return (
    [ANY, tool].includes(toolOf(policy)) &&
    (allows ? isThere && !(host && backend) : isThere || mayBeThere) &&
    (!path || (url !== undefined && isUnder(url, path, allows))) &&
    isAmong(methods, method?.toUpperCase()) &&
    isAmong(writes, write) &&
    (policy.source === '' || seen.some((source) => coversSource(policy, source)))
  );
}
