import { connect, type Socket } from 'node:net';
import { endpointOf, webUrl } from '../../shared/text/site.ts';
import { dial } from '../egress/dial.ts';
import { EgressProxy } from '../egress/egress-proxy.ts';
import { type EgressPolicy, routeTo } from '../egress/route.ts';
import type { Start } from './start.ts';

export const NOT_ALLOWED = 'The sandbox may reach only the hosts that the user has allowed.';
const LOOPBACK = ['localhost', '127.0.0.1'];

export interface Network {
  /** The resolver, the user's proxy and the blocked sites. Only `origins` opens a host. */
  policy: Omit<EgressPolicy, 'isNamed'>;
  /** The origins that may be reached. Asked at every connection, so that one can be allowed during a run. */
  origins(): readonly string[];
  /** Ports of this machine's loopback that are reachable from inside under the same number, such as the tap's. */
  ports?: readonly number[];
  onRefused?(endpoint: string, reason: string): void;
}

export interface OpenNetwork extends Pick<Start, 'doors'> {
  variables: Record<string, string>;
  close(): void;
}

/** Opens a proxy for one program. */
export async function openNetwork({ policy: outer, origins, ports = [], onRefused }: Network): Promise<OpenNetwork> {
  const urls = (): URL[] => origins().flatMap((origin) => webUrl(origin) ?? []);
  const isNamed = (endpoint: string): boolean => urls().some((url) => endpointOf(url) === endpoint);
  const refusal = (url: URL): string | undefined =>
    outer.refusal(url) ?? (isNamed(endpointOf(url)) ? undefined : NOT_ALLOWED);
  const policy = { ...outer, isNamed, refusal };
  const proxy = new EgressProxy(policy, onRefused);
  const address = await proxy.url();

  const sockets = new Set<Socket>();
  const join = (inner: Socket, outside: Socket): void => {
    for (const [from, to] of [
      [inner, outside],
      [outside, inner],
    ] as const) {
      sockets.add(from.setNoDelay());
      from.on('error', () => to.destroy()).on('close', () => sockets.delete(from));
      from.pipe(to);
    }
  };
  const doors = new Map<number, (socket: Socket) => void>();
  // Programs go to loopback without the proxy, which lets them reach servers of their own.
  for (const url of urls().filter(({ hostname }) => LOOPBACK.includes(hostname))) {
    const port = Number(endpointOf(url).split(':')[1]);
    if (policy.ownPorts.has(port) || refusal(url)) continue;
    doors.set(port, async (socket) => {
      const route = await routeTo(url, policy);
      if (route.kind === 'refused') socket.destroy();
      else join(socket, dial(route));
    });
  }
  for (const port of [Number(new URL(address).port), ...ports]) {
    doors.set(port, (socket) => join(socket, connect({ host: '127.0.0.1', port, allowHalfOpen: true })));
  }

  const names = { http_proxy: address, https_proxy: address, no_proxy: LOOPBACK.join() };
  const capitals = Object.entries(names).map(([name, value]) => [name.toUpperCase(), value]);
  return {
    doors,
    variables: { ...names, ...Object.fromEntries(capitals), NODE_USE_ENV_PROXY: '1' },
    close: () => {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
