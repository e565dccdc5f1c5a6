import { parse } from 'tldts';
import type { WriteKind } from '../events/write-kind.ts';
import { BadInput, messageOf } from '../problem.ts';
import { PLAINLY } from '../text/plain-faults.ts';
import { endpointOf, siteOf, typedUrl } from '../text/site.ts';
import { ANY, type Example, type Method, Policy, toolOf } from './policy.ts';

/** A policy as it is being typed, valid or not. Its destination holds the host and the path too. */
export interface PolicyForm extends Pick<Policy, 'id' | 'decision' | 'tool' | 'source' | 'destination'> {
  methods: Method[];
  writes: WriteKind[];
  examples: Example[];
}

export function formOf(policy: Policy): PolicyForm {
  const { id, decision, source, examples, only: { host, path = '', methods = [], writes = [] } = {} } = policy;
  const destination = (host ?? policy.destination) + path;
  return { id, decision, tool: toolOf(policy), source, destination, methods, writes, examples };
}

interface Place {
  destination: string;
  host?: string;
  path?: string;
}

/** Reads a destination as it was typed: a host stays that host, and an address without a port has them all. */
function placeOf(text: string): Place {
  const typed = text.trim();
  if (/^mcp:[a-z][a-z\d-]*$/i.test(typed)) return { destination: typed.toLowerCase() };
  const [, scheme = '', authority = '', rest = ''] = typed.match(/^(\w+:\/\/)?(?:\*\.)?([^/?#]*)(.*)$/s) ?? [];
  if (/[?#]/.test(rest)) throw new BadInput('A policy cannot match a query: end the destination before the ? or #.');
  const path = rest.replace(/(?:\/\**)+$/, '') || undefined;
  if (authority === ANY) return { destination: ANY, path };
  const url = typedUrl(scheme + authority);
  const name = url?.hostname.replace(/\.$/, '') ?? '';
  if (!url || url.username || !/^(?:[\w-]+(?:\.[\w-]+)*|\[.+\])$/.test(name))
    throw new BadInput('As the destination, give a site such as shop.example, a server such as mcp:notes, or *.');
  const { domain, isIcann, isPrivate } = parse(name, { allowPrivateDomains: true });
  if (!domain && (isIcann || isPrivate)) throw new BadInput(`Many sites end in ${name}: name one of them.`);
  const destination = siteOf(url.href);
  const hasPort = /:\d+$/.test(authority) || (scheme !== '' && destination === endpointOf(url));
  const host = hasPort ? endpointOf(url) : name;
  return { destination, host: host === destination ? undefined : host, path };
}

/** The policy that a form stands for among `all`, or what is wrong with it. */
export function readForm(form: PolicyForm, all: PolicyForm[] = []): { policy?: Policy; fault?: string } {
  const { methods, writes, ...fields } = form;
  if (all.some((other) => other !== form && other.id.trim() === form.id.trim()))
    return { fault: 'Another policy has this name.' };
  try {
    const { destination, ...place } = placeOf(form.destination);
    const narrowing = Object.entries({ ...place, methods, writes }).filter(([, value]) => value?.length);
    const only = narrowing.length > 0 && { only: Object.fromEntries(narrowing) };
    const { data, error } = Policy.safeParse({ ...fields, destination, ...only }, PLAINLY);
    return {
      policy: data,
      fault: error?.issues[0]?.message.replace(/^(.)(.*)/, (_all, a, b) => `${a.toUpperCase()}${b}.`),
    };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

/** All that a destination covers, in words. */
export function describePlace({ destination, only: { host = destination, path } = {} }: Policy): string {
  if (destination.startsWith('mcp:')) return `The MCP server ${destination.slice(4)}.`;
  const reach = /:\d+$/.test(host) ? 'on that port only' : 'on any port';
  const below = parse(host).isIp ? '' : ' and its subdomains';
  const where = host === ANY ? 'Any site' : `${host}${below}, ${reach}`;
  return `${where}${path ? `, at ${path} and under it` : ''}.`;
}
