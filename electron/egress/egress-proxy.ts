import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../shared/problem.ts';
import { endpointOf, webUrl } from '../../shared/text/site.ts';
import { dial, type OpenRoute, openTunnel, proxyCredentials } from './dial.ts';
import { listenAsOwn } from './listen.ts';
import { type EgressPolicy, routeTo } from './route.ts';
import type { SocketRelay } from './socket-relay.ts';

const HOP_HEADERS = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/i;
const MAX_FAILURES = 500;
export const NOT_LISTENING = 'Nothing is listening at that address.';
export const CONNECTION_FAILED = 'The connection failed';
const CAUSES: Record<string, string> = {
  ENOTFOUND: 'There is no host of that name.',
  EAI_AGAIN: 'The name could not be looked up; the network may be down.',
  ECONNREFUSED: NOT_LISTENING,
  ETIMEDOUT: 'The host did not answer.',
};

const endToEnd = (raw: string[]): string[] => raw.filter((_item, index) => !HOP_HEADERS.test(raw[index & ~1] ?? ''));

const isRepeatable = ({ method, headers }: IncomingMessage): boolean =>
  (method === 'GET' || method === 'HEAD') && !headers['content-length'] && !headers['transfer-encoding'];

class Refusal extends Error {}

/** The forward proxy that every connection of a browser passes. It looks inside TLS only for WebSockets. */
export class EgressProxy {
  /** Without it, tunnels are passed on unread. */
  sockets?: SocketRelay;
  readonly #policy: EgressPolicy;
  readonly #onRefused: (endpoint: string, reason: string) => void;
  readonly #server = createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 1 << 20 });
  readonly #sockets = new Set<Duplex>();
  /** One pool a route, so that a kept connection is reused only for the address that was just judged. */
  readonly #pools = new Map<string, Agent>();
  readonly #failures = new Map<string, string>();
  readonly #privateEndpoints = new Set<string>();
  #url?: Promise<string>;

  constructor(policy: EgressPolicy, onRefused: (endpoint: string, reason: string) => void = () => {}) {
    this.#policy = policy;
    this.#onRefused = onRefused;
    this.#server
      .on('connection', (socket) => this.#own(socket))
      .on('request', (incoming, response) => void this.#forward(incoming, response))
      .on('connect', (incoming, socket, head) => void this.#tunnel(incoming, socket, head));
  }

  /** Starts listening when first asked. */
  url(): Promise<string> {
    this.#url ??= listenAsOwn(this.#server).then((port) => `http://127.0.0.1:${port}`);
    return this.#url;
  }

  /** Why the last connection to this URL's host failed, if it did. */
  failure(address: string): string | undefined {
    const url = webUrl(address);
    return url && this.#failures.get(endpointOf(url));
  }

  /** Whether this URL's host was reached on a private address. */
  wasPrivate(address: string): boolean {
    const url = webUrl(address);
    return url !== undefined && this.#privateEndpoints.has(endpointOf(url));
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #own<Stream extends Duplex>(socket: Stream): Stream {
    this.#sockets.add(socket);
    socket.on('close', () => this.#sockets.delete(socket)).on('error', () => socket.destroy());
    return socket;
  }

  async #route(url: URL | undefined): Promise<OpenRoute> {
    if (!url) throw new Refusal('Only HTTP and HTTPS pass this proxy.');
    const endpoint = endpointOf(url);
    const route = await routeTo(url, this.#policy);
    if (route.kind === 'refused') {
      this.#onRefused(endpoint, route.reason);
      throw new Refusal(route.reason);
    }
    this.#failures.delete(endpoint);
    if (route.kind === 'direct' && route.isPrivate) this.#privateEndpoints.add(endpoint);
    return route;
  }

  #failed(url: URL | undefined, error: unknown): { status: number; reason: string } {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? `${CONNECTION_FAILED} (${messageOf(error)}).`;
    const reason = error instanceof Refusal ? error.message : cause;
    if (this.#failures.size >= MAX_FAILURES) this.#failures.clear();
    if (url) this.#failures.set(endpointOf(url), reason);
    return { status: error instanceof Refusal ? 403 : 502, reason };
  }

  #pool(route: OpenRoute): Agent {
    const key = JSON.stringify(route);
    const createConnection = (): Socket => this.#own(dial(route));
    const pool = this.#pools.get(key) ?? Object.assign(new Agent({ keepAlive: true }), { createConnection });
    this.#pools.set(key, pool);
    return pool;
  }

  async #forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = incoming.url ?? '';
    const url = target.startsWith('http://') ? webUrl(target) : undefined;
    const fail = (error: unknown): void => {
      if (response.headersSent || response.destroyed) {
        response.destroy();
        return;
      }
      const { status, reason } = this.#failed(url, error);
      const headers = { 'content-type': 'text/plain; charset=utf-8', 'x-chaperone-proxy': encodeURIComponent(reason) };
      response.writeHead(status, headers).end(reason);
    };
    const relay = (answer: IncomingMessage): void => {
      // A site must not be able to speak as the proxy.
      const headers = endToEnd(answer.rawHeaders).map((item) => item.replace(/^x-chaperone-proxy$/i, 'x-renamed'));
      try {
        answer.on('error', fail).pipe(response.writeHead(answer.statusCode ?? 502, headers));
      } catch (error) {
        fail(error);
      }
    };
    try {
      const route = await this.#route(url);
      const credentials = route.kind === 'upstream' ? Object.entries(proxyCredentials(route.proxy)).flat() : [];
      const send = (mayReuse: boolean): void => {
        const outgoing = request({
          ...(mayReuse ? { agent: this.#pool(route) } : { createConnection: () => this.#own(dial(route)) }),
          method: incoming.method,
          path: route.kind === 'upstream' ? target : target.replace(/^http:\/\/[^/?]*\/?/, '/'),
          headers: [...endToEnd(incoming.rawHeaders), ...credentials],
          maxHeaderSize: 1 << 18,
        });
        outgoing.on('response', relay).on('error', (error) => {
          if (outgoing.reusedSocket && !response.headersSent && !response.destroyed) send(false);
          else fail(error);
        });
        response.on('close', () => response.writableFinished || outgoing.destroy());
        incoming.pipe(outgoing);
      };
      // A server may close a kept connection just as it is used again, so only what can be sent twice takes one.
      send(isRepeatable(incoming));
    } catch (error) {
      fail(error);
    }
  }

  async #tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const url = webUrl(`https://${incoming.url}`);
    try {
      const route = await this.#route(url);
      if (client.destroyed) return;
      const server = this.#own(dial(route));
      client.on('close', () => server.destroy());
      await openTunnel(server, route, incoming.url ?? '');
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      server.on('close', () => client.end());
      if (this.sockets && url) return await this.sockets.join(client, server, head, url);
      server.write(head);
      client.pipe(server).pipe(client);
    } catch (error) {
      const { status, reason } = this.#failed(url, error);
      client.end(`HTTP/1.1 ${status} Not Connected\r\nx-chaperone-proxy: ${encodeURIComponent(reason)}\r\n\r\n`);
    }
  }
}
