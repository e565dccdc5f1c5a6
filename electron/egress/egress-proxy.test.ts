import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { EgressProxy } from './egress-proxy.ts';
import { listenOnLoopback, ownPorts } from './listen.ts';
import { routeTo } from './route.ts';

const policyOf = (more) => ({
  refusal: () => undefined,
  isNamed: () => false,
  ownPorts,
  resolve: new Map(),
  upstream: () => undefined,
  lookup: async () => ['127.0.0.1'],
  ...more,
});

async function startServer() {
  const seen = [];
  const server = createServer(({ url, headers }, response) => {
    seen.push({ url, host: headers.host, credentials: headers['proxy-authorization'] });
    response.end('hello');
  });
  server.on('connect', ({ url }, socket) => {
    seen.push({ tunnel: url });
    socket.end('HTTP/1.1 200 OK\r\n\r\n');
  });
  onTestFinished(() => server.close().closeAllConnections());
  return { seen, port: await listenOnLoopback(server) };
}

async function startProxy(policy) {
  const proxy = new EgressProxy(policyOf(policy));
  onTestFinished(() => proxy.close());
  const { port } = new URL(await proxy.url());
  return {
    port,
    async get(path, body) {
      const method = body ? 'POST' : 'GET';
      const [response] = await once(
        request({ host: '127.0.0.1', port, path, method, headers: { host: new URL(path).host } }).end(body),
        'response',
      );
      return `${response.statusCode} ${await text(response)}`;
    },
    async tunnel(endpoint) {
      const socket = connect(port, '127.0.0.1');
      socket.write(`CONNECT ${endpoint} HTTP/1.1\r\n\r\nGET / HTTP/1.0\r\n\r\n`);
      return text(socket);
    },
  };
}

test('P5: a name that resolves to a private address is refused, until its origin is named', async () => {
  const { port, seen } = await startServer();
  const named = new Set();
  const proxy = await startProxy({ isNamed: (endpoint) => named.has(endpoint) });
  expect(await proxy.get(`http://inside.test:${port}/`)).toMatch(/^403 .*private address/);
  expect(await proxy.tunnel(`inside.test:${port}`)).toMatch(/^HTTP\/1.1 403/);
  expect(seen).toEqual([]);

  named.add(`inside.test:${port}`);
  expect(await proxy.get(`http://inside.test:${port}/a?b`)).toBe('200 hello');
  expect(await proxy.tunnel(`inside.test:${port}`)).toMatch(/^HTTP\/1.1 200.*hello$/s);
  expect(seen[0]).toEqual({ url: '/a?b', host: `inside.test:${port}` });
  expect(await proxy.get(`http://other.test:${port}/`)).toMatch(/^403/);
});

test("P5: Chaperone's own port and other schemes are refused even when named", async () => {
  const proxy = await startProxy({ isNamed: () => true });
  expect(await proxy.get(`http://127.0.0.1:${proxy.port}/`)).toMatch(/^403 .*own port/);
  expect(await proxy.get(`ftp://127.0.0.1:${(await startServer()).port}/`)).toMatch(/^403 Only HTTP/);
});

test('P5: the route holds the addresses that were judged, and one private among them is enough to refuse', async () => {
  const route = (...addresses) => routeTo(new URL('https://a.test/'), policyOf({ lookup: async () => addresses }));
  expect(await route('1.1.1.1')).toEqual({ kind: 'direct', addresses: ['1.1.1.1'], port: 443, isPrivate: false });
  expect(await route('1.1.1.1', '::ffff:10.0.0.1')).toMatchObject({ kind: 'refused' });
});

test("public sites go through the user's own proxy, with its password, and private ones are still refused", async () => {
  const upstream = await startServer();
  const proxy = await startProxy({
    upstream: () => new URL(`http://ana:p%40ss@127.0.0.1:${upstream.port}`),
    lookup: async (host) => (host === 'inside.test' ? ['127.0.0.1'] : Promise.reject(new Error('no such name'))),
  });
  expect(await proxy.get('http://far.test/a')).toBe('200 hello');
  expect(await proxy.tunnel('far.test:443')).toMatch(/^HTTP\/1.1 200/);
  expect(await proxy.get(`http://inside.test:${upstream.port}/`)).toMatch(/^403/);
  expect(upstream.seen).toEqual([
    { url: 'http://far.test/a', host: 'far.test', credentials: `Basic ${btoa('ana:p@ss')}` },
    { tunnel: 'far.test:443' },
  ]);
});

test('a server that closes a kept connection as it is used again fails no read, and gets a write once', async () => {
  const [used, seen] = [new WeakSet(), []];
  const server = createServer(async (incoming, response) => {
    seen.push(`${incoming.url} ${await text(incoming)}`.trim());
    if (used.has(incoming.socket)) return incoming.socket.destroy();
    used.add(incoming.socket);
    response.end('hello');
  });
  onTestFinished(() => server.close().closeAllConnections());
  const site = `http://inside.test:${await listenOnLoopback(server)}`;
  const proxy = await startProxy({ isNamed: () => true });
  for (const [path, body] of [['/first'], ['/order', 'one lamp'], ['/again']])
    expect(await proxy.get(site + path, body)).toBe('200 hello');
  expect(seen).toEqual(['/first', '/order one lamp', '/again', '/again']);
});
