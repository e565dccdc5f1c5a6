import { siteOf } from '../../shared/site.ts';
import { systemNetwork } from '../egress/system-network.ts';
import type { Network } from '../sandbox/network.ts';
import { readSettings } from '../store/settings-file.ts';
import type { GuardFlags } from './flags.ts';
import { printable } from './printable.ts';
import { guardOptionsOf } from './read-flags.ts';

/** The network of `chaperone sandbox`, which tells of each refused host on standard error. */
export function networkOf(home: string, allowed: string[], flags: Pick<GuardFlags, 'allow' | 'resolve'>): Network {
  const { allow, resolve = new Map() } = guardOptionsOf({ ...flags, mode: 'act' });
  const { proxy, sites } = readSettings(home);
  const isBlocked = ({ href }: URL): boolean =>
    sites.some(({ origin, access }) => access === 'blocked' && siteOf(origin) === siteOf(href));
  const refusal = (url: URL): string | undefined => (isBlocked(url) ? 'The user has blocked this site.' : undefined);
  const told = new Set<string>();
  return {
    policy: { ...systemNetwork(() => proxy), resolve, refusal },
    origins: () => [...allowed, ...allow],
    onRefused: (endpoint, reason) => {
      if (!told.has(endpoint)) console.error(printable(`chaperone: refused ${endpoint}. ${reason}`));
      told.add(endpoint);
    },
  };
}
