import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { messageOf, Problem } from '../../shared/problem.ts';

const ports = new Set<number>();

/** The ports of Chaperone's own servers, which the proxy refuses to everyone. */
export const ownPorts: ReadonlySet<number> = ports;

/** Listens on loopback, and returns the port. */
export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new Problem(
      `Port ${port} ${isTaken ? 'is in use' : `cannot be used (${messageOf(error)})`}: choose another.`,
    );
  }
  return (server.address() as AddressInfo).port;
}

/** The same, for a server that no page may reach. */
export async function listenAsOwn(server: Server, port = 0): Promise<number> {
  const taken = await listenOnLoopback(server, port);
  ports.add(taken);
  server.once('close', () => ports.delete(taken));
  return taken;
}
