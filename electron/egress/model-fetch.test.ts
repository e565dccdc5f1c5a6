import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { certificateFor } from '../../e2e/fixtures/certificate.ts';
import { call } from '../../e2e/fixtures/scripted-model.ts';
import { startServer } from '../../e2e/fixtures/servers.ts';
import { KEYS } from '../../e2e/fixtures/strict/index.ts';
import { checkConnection } from '../models/check-connection.ts';
import { provider } from '../models/hosted.fixture.ts';
import { Downloads } from '../models/local/downloads.ts';
import { temporaryHome } from '../store/home.fixture.ts';
import { modelFetch } from './model-fetch.ts';
import { systemNetwork } from './system-network.ts';

/** A provider with a company's certificate, whose name only the company's proxy knows. */
async function company() {
  const folder = mkdtempSync(join(tmpdir(), 'chaperone-test-'));
  const { tls, path } = certificateFor('models.test', folder);
  const server = await provider('anthropic', 'claude-sonnet-5-5', () => call('ping'), { tls });
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    socket.on('error', () => {});
    if (headers['proxy-authorization'] !== `Basic ${btoa('ann:p@ss')}`) return socket.end('HTTP/1.1 407 No\r\n\r\n');
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(server.port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    proxy.close();
    rmSync(folder, { recursive: true });
  });
  for (const name of ['no_proxy', 'NO_PROXY', 'https_proxy', 'npm_config_https_proxy', 'NODE_EXTRA_CA_CERTS'])
    vi.stubEnv(name, '');
  const check = async (setting, certificates = [], entry = { ...server.entry, baseUrl: 'https://models.test/v1' }) => {
    const network = { ...systemNetwork(() => setting), lookup: () => Promise.reject(new Error('No such name')) };
    const choice = { ...entry, key: KEYS.ANTHROPIC_API_KEY, fetch: modelFetch(network, () => certificates) };
    return (await checkConnection(choice, (text) => text)).message;
  };
  return { check, tunnels, path, pem: `${tls.cert}`, address: `127.0.0.1:${proxy.address().port}` };
}

test("a call goes through the settings' proxy and trusts their certificate, and says which of the two is missing", async () => {
  const { check, tunnels, pem, address } = await company();
  expect(await check(`http://${address}`, [pem])).toContain('the proxy answered 407');
  expect(await check(`http://ann:p%40ss@${address}`)).toContain('certificate that is not trusted');
  expect(await check(`http://ann:p%40ss@${address}`, [pem])).toBe('claude-sonnet-5-5 answers.');
  expect(tunnels.at(-1)).toBe('models.test:443');
});

test("the environment's proxy and certificates need no flag, and a server on this machine is reached directly", async () => {
  const { check, tunnels, path, address } = await company();
  vi.stubEnv('HTTPS_PROXY', `http://ann:p%40ss@${address}`);
  vi.stubEnv('NODE_EXTRA_CA_CERTS', path);
  expect(await check('')).toBe('claude-sonnet-5-5 answers.');
  const local = await provider('ollama', 'qwen', [call('ping')]);
  expect(await check(`http://${address}`, [], local.entry)).toBe('qwen answers.');
  expect(tunnels).toHaveLength(1);
});

test('a download from a hub that only the proxy knows goes through it', async () => {
  const proxy = await startServer((_request, response) => response.end('GGUF'));
  onTestFinished(() => {
    proxy.close();
    vi.unstubAllEnvs();
  });
  vi.stubEnv('HF_ENDPOINT', 'http://hub.test').stubEnv('HF_TOKEN', '');
  const network = { ...systemNetwork(() => proxy.url), lookup: () => Promise.reject(new Error('No such name')) };
  const downloads = new Downloads(temporaryHome(), modelFetch(network));
  const source = { repo: 'lab/m', revision: 'c0ffee', file: 'm.gguf', bytes: 4 };
  let content = '';
  await downloads.fetch(source, async (path) => {
    content = readFileSync(path, 'utf8');
  });
  expect([content, proxy.requests.map(({ url }) => url)]).toEqual([
    'GGUF',
    ['http://hub.test/lab/m/resolve/c0ffee/m.gguf'],
  ]);
});
