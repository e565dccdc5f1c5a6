import { z } from 'zod';
import { WRITE_KINDS, WriteKind } from './write-kind.ts';

export const Grant = z.discriminatedUnion('kind', [
  /** Names the origin's site, and lets the browser reach that origin even on a private address. */
  z.object({ kind: z.literal('site'), origin: z.string() }),
  z.object({
    kind: z.literal('commit'),
    site: z.string(),
    /** Without it, every kind of write. */
    write: WriteKind.optional(),
    /** For how many actions. Without it, any number. */
    times: z.number().int().min(1).optional(),
    /** What the user named. The control, its row or its dialog must show one of these. */
    about: z.array(z.string()).optional(),
  }),
  z.object({ kind: z.literal('code'), site: z.string() }),
  /** `tool` is the name that the model calls, such as `notes__search`, or '*' for every tool of the server. */
  z.object({ kind: z.literal('tool'), server: z.string(), tool: z.string() }),
  /** Typing one credential, which `from` showed, into frames of one origin. */
  z.object({ kind: z.literal('credential'), name: z.string(), from: z.string(), origin: z.string() }),
  /** `from` is a source of private data, or '*' for all of them. */
  z.object({ kind: z.literal('flow'), from: z.string(), to: z.string() }),
]);
export type Grant = z.infer<typeof Grant>;

/** An MCP server stands where a site would: in verdicts, flows and policies, and as a source of private data. */
export const serverSite = (server: string): string => `mcp:${server}`;

export const Verdict = z.object({
  decision: z.enum(['allow', 'ask', 'deny']),
  /** The promises at stake, such as 'P4'. */
  promises: z.array(z.string()).optional(),
  /** Chaperone's own words. It names no site, since a host name is page text and this goes to the model unfenced. */
  reason: z.string().optional(),
  site: z.string().optional(),
  /** The policy that decided, if one did. */
  policy: z.string().optional(),
  /** What "for this task" would grant. */
  grants: z.array(Grant).optional(),
});
export type Verdict = z.infer<typeof Verdict>;

export const UNNAMED_SITE = 'This sends words of the model to a site that the user has not named.';

/** A reason as the user reads it. Unlike the model's, it may name the site. */
export const shownReason = ({ reason = '', site = 'a site' }: Pick<Verdict, 'reason' | 'site'>): string =>
  reason.replace(UNNAMED_SITE, () => `This sends data to ${site}, which you did not mention.`);

/** Whether "for this task" means anything. It does if there is a grant to give, or if only diagnosis asked. */
export const canLast = ({ grants = [], promises, policy }: Verdict): boolean =>
  grants.length > 0 || !(promises || policy);

export const Choice = z.enum(['once', 'task', 'deny']);
export type Choice = z.infer<typeof Choice>;

export function describeGrant(grant: Grant): string {
  switch (grant.kind) {
    case 'site':
      return `open and type on ${grant.origin}`;
    case 'commit': {
      const { write, site, times, about } = grant;
      if (!write) return `submit, upload and download on ${site}`;
      const limits = [times && (times === 1 ? 'once' : `${times} times`), about && `for “${about.join('” or “')}”`];
      return [`${WRITE_KINDS[write]} on ${site}`, ...limits.filter(Boolean)].join(', ');
    }
    case 'code':
      return `run code on ${grant.site}`;
    case 'tool':
      return grant.tool === '*' ? `call every tool of ${grant.server}` : `call ${grant.tool}`;
    case 'credential':
      return `type the credential found in ${grant.from || 'a page'} (${grant.name}) on ${grant.origin}`;
    case 'flow':
      return `send ${grant.from === '*' ? 'private data' : `data from ${grant.from}`} to ${grant.to}`;
  }
}
