import { chmodSync } from 'node:fs';
import which from 'which';
import { findBrowser } from '../electron/browser/find-browser.ts';
import { certificateFor } from './fixtures/certificate.ts';
import { call, expect, open, press, say, test, type } from './fixtures/index.ts';
import { ORDER_FORM } from './fixtures/servers.ts';
import { allowedServer, startToolServer } from './fixtures/tool-server.ts';

test.skip(process.platform === 'win32' || !which.sync('openssl', { nothrow: true }), 'It needs sh and openssl.');

test('P4: over HTTPS a write is held until it is granted, and an unknown certificate is refused', async ({
  site,
  runTask,
  file,
  scratch,
}) => {
  const page = `${ORDER_FORM}<button onclick="fetch('/quick', { method: 'POST' })">Quick</button>`;
  const hosts = ['shop.test', 'granted.test', 'unknown.test'];
  const certificates = hosts.map((host) => certificateFor(host, scratch));
  const [shop, granted, unknown] = await Promise.all(hosts.map((host, at) => site(page, host, certificates[at].tls)));
  const trust = `--ignore-certificate-errors-spki-list=${certificates[0].pin},${certificates[1].pin}`;
  const CHAPERONE_BROWSER = file('browser', `#!/bin/sh\nexec "${findBrowser()}" ${trust} "$@"\n`);
  chmodSync(CHAPERONE_BROWSER, 0o755);

  const order = (where) => [open(where), type('Note', 'two'), press('Quick'), press('Order')];
  const script = [...order(shop), ...order(granted), open(unknown), say('Done')];
  const { denied, views } = await runTask(`Use ${hosts.join(' and ')}`, script, ['--allow', granted.url], {
    CHAPERONE_BROWSER,
  });
  expect(shop.paths()).toEqual(['/']);
  expect(denied).toEqual(Array(2).fill({ tool: 'click', reason: expect.stringContaining('needs approval') }));
  expect(granted.writes()).toEqual([
    { url: '/quick', body: '' },
    { url: '/order', body: 'note=two' },
  ]);
  expect([unknown.requests, views.at(-1).last]).toEqual([[], expect.stringMatching(/cert/i)]);
});

test('an outside server is called over HTTPS, and never with a certificate that is unknown or for another host', async ({
  runTask,
  servers,
  settings,
  scratch,
}) => {
  const [known, unknown] = ['notes.test', 'unknown.test'].map((host) => certificateFor(host, scratch));
  const offered = { notes: known, unknown, other: known };
  const reached = {};
  for (const [name, { tls }] of Object.entries(offered)) {
    reached[name] = await startToolServer({ find: { run: () => 'Tea at four.' } }, { tls });
    servers.push({ ...reached[name], host: `${name}.test` });
  }
  const names = Object.keys(offered);
  const saved = (name) =>
    allowedServer(name, { kind: 'http', url: `https://${name}.test/mcp` }, ['find'], { takesPrivateData: true });
  settings({ outsideTools: { servers: names.map(saved) } });

  const script = [...names.map((name) => call(`${name}__find`, { about: 'tea' })), say('Done')];
  const { views } = await runTask('Find my notes', script, [], { NODE_EXTRA_CA_CERTS: known.path });
  expect(views.slice(1).map(({ last }) => last)).toEqual([
    expect.stringMatching(/origin="mcp:notes">.*Tea at four/s),
    expect.stringContaining('self-signed certificate'),
    expect.stringContaining("does not match certificate's"),
  ]);
  expect(names.map((name) => reached[name].calls)).toEqual([[{ tool: 'find', input: { about: 'tea' } }], [], []]);
});
