import { isDeepStrictEqual } from 'node:util';
import type { PolicyReview } from '../../../shared/api/policies.ts';
import type { Effect } from '../../../shared/events/effect.ts';
import type { ToolServer } from '../../../shared/settings/mcp-servers.ts';
import { ANY, type Policy, type Situation, toolOf } from '../../../shared/settings/policy.ts';
import { siteOf, typedUrl } from '../../../shared/text/site.ts';
import { judge } from '../../guard/policy/gate.ts';
import { TaintState } from '../../guard/policy/taint-state.ts';
import { Secrets } from '../../guard/secrets/secrets.ts';
import { PERMISSION } from '../../tools/authorizer.ts';
import { browserTools } from '../../tools/browser/index.ts';
import { fileOperations } from '../../tools/sandbox/file-operations.ts';
import { programTools } from '../../tools/titles.ts';
import type { Tool, ToolContext } from '../../tools/tool.ts';

export interface PolicyTool {
  name: string;
  group: string;
  /** What a call can do, if it is aimed at this address. */
  effects(url: string): Effect[];
}

const SOMEWHERE = 'https://somewhere.example/';

/** A tool says what it does when it is asked for its effect. One that needs a page to answer acts on that page. */
async function browserTool(tool: Tool, searchUrl: string): Promise<PolicyTool> {
  const noPage = { browser: {}, searchUrl: () => searchUrl } as unknown as ToolContext;
  const own = await Promise.try(() => tool.effect({ action: 'open', url: SOMEWHERE, query: '' }, noPage)).catch(
    () => {},
  );
  const effects = (url: string): Effect[] => {
    if (own && !('url' in own && own.url === SOMEWHERE)) return [own];
    const { origin } = new URL(url);
    const write: Effect = { kind: 'commit', action: 'request', url, method: 'POST', write: 'edit' };
    if (own?.kind === 'open') return [{ ...own, url }, write];
    const input: Effect = tool.writes ? { kind: 'type', origin, text: 'text' } : { kind: 'point', origin };
    return [write, input, { kind: 'open', url, by: 'page' }];
  };
  return { name: tool.name, group: 'Browser', effects };
}

export async function policyTools(servers: ToolServer[], searchUrl: string): Promise<PolicyTool[]> {
  const launch: Effect = { kind: 'launch', program: '', data: '', origins: [] };
  const programs = [...programTools.map(({ name }) => name), PERMISSION];
  return [
    ...(await Promise.all(browserTools.map((tool) => browserTool(tool, searchUrl)))),
    ...fileOperations.map(({ name }) => ({ name, group: 'Workspace', effects: (): Effect[] => [{ kind: 'read' }] })),
    ...programs.map((name) => ({ name, group: 'Programs and agents', effects: () => [launch] })),
    ...servers.flatMap(({ name: server, tools }) =>
      tools.map(({ name }) => ({
        name,
        group: `mcp:${server}`,
        effects: (): Effect[] => [{ kind: 'outside', server, tool: name, data: '' }],
      })),
    ),
  ];
}

type Trial = PolicyReview['examples'][number];

/** Puts a call to the gate, in a task that has read a page and holds no grants. */
function tryCall(policy: Policy, { tool, site, seen, url, method, write }: Situation, tools: PolicyTool[]): Trial {
  const taint = new TaintState([{ type: 'call', seq: 1, time: 0, call: 'example', tool, input: {} }]);
  taint.hasUntrustedText = true;
  for (const source of seen) taint.privateSources.add(source);
  const address = url || (typedUrl(site)?.href ?? SOMEWHERE);
  const effects = (tools.find(({ name }) => name === tool)?.effects(address) ?? []).flatMap((effect): Effect[] => {
    // An example that gives no kind of write stands for a write of the policy's kind.
    const [kind] = policy.only?.writes ?? [];
    if (!method && !write) return [kind && effect.kind === 'commit' ? { ...effect, write: kind } : effect];
    return effect.kind === 'commit'
      ? [{ ...effect, method: method ?? effect.method, write: write ?? effect.write }]
      : [];
  });
  const trials = effects.map((effect) => {
    const verdictUnder = (...policies: Policy[]): ReturnType<typeof judge> => {
      taint.policies = policies;
      return judge(effect, { taint, secrets: new Secrets(), signedIn: [] });
    };
    const [without, under] = [verdictUnder(), verdictUnder(policy)];
    return { applies: !isDeepStrictEqual(without, under), without: without.decision, under: under.decision };
  });
  return trials.find(({ applies }) => applies) ?? trials[0] ?? { applies: false, without: 'deny', under: 'deny' };
}

/** The call that a policy was written for. */
function callFor({ destination, source, only = {} }: Policy, tool: string): Situation {
  const host = only.host ?? destination;
  const origin = (host !== ANY && typedUrl(host)?.origin) || new URL(SOMEWHERE).origin;
  const url = origin + (only.path ?? '').replaceAll('*', 'x');
  const seen = source ? [source === ANY ? 'private.example' : source] : [];
  return { tool, site: siteOf(url), seen, url, method: only.methods?.[0], write: only.writes?.[0] };
}

function faultOf(policy: Policy, tools: PolicyTool[]): string | undefined {
  const [name, { destination, decision, only }] = [toolOf(policy), policy];
  const named = tools.filter((tool) => name === ANY || tool.name === name);
  if (named.some((tool) => tryCall(policy, callFor(policy, tool.name), tools).applies)) return undefined;
  const [tool] = named;
  if (!tool) {
    const near = tools.find((other) => `__${other.name}`.toLowerCase().endsWith(`__${name.toLowerCase()}`));
    return `There is no tool named ${name}${near ? `: choose ${near.name}` : ''}.`;
  }
  if (destination.startsWith('mcp:')) {
    if (!tools.some(({ group }) => group === destination)) return `No server ${destination} has tools here.`;
    return only ? 'A call to an MCP server has no kind of write or method.' : `${name} is no tool of ${destination}.`;
  }
  const [effect] = tool.effects(SOMEWHERE);
  if (effect?.kind === 'outside')
    return `${name} goes to ${tool.group}: give that as the destination, with no kind of write or method.`;
  if (effect?.kind === 'search')
    return `${name} goes only to your search engine, ${siteOf(effect.url)}, and is no write.`;
  if (decision === 'allow') return `The gate never asks about ${name} on a site, so there is nothing to allow.`;
  return `${name} sends nothing to a site. Give * as the destination, with no kind of write or method, or block the site in Settings.`;
}

export const reviewPolicy = (policy: Policy, tools: PolicyTool[]): PolicyReview => ({
  fault: faultOf(policy, tools),
  examples: policy.examples.map((example) => tryCall(policy, example, tools)),
});
