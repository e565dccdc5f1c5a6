import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import which from 'which';
import { WebSocket } from 'ws';
import { call, expect, hasElectron, say, test } from './fixtures/app.ts';
import { environmentFor, ROOT } from './fixtures/command.ts';
import { filesIn } from './fixtures/leaks.ts';
import { processesWith } from './fixtures/processes.ts';

async function statusOf(url, headers = {}) {
  const [response] = await once(request(url, { headers }).end(), 'response');
  response.resume();
  return response.statusCode;
}

const opens = (url, options) =>
  new Promise((resolve) => {
    const socket = new WebSocket(url, options);
    socket.on('error', () => resolve(false)).on('open', () => resolve(socket));
  });

test('the server wants its token, its own Host and its own Origin, and checks each call', async ({
  start,
  chaperone,
}) => {
  const url = await start(['serve']).firstLine();
  const { origin, port, search } = new URL(url);
  const foreign = [{ host: `rebound.test:${port}` }, { origin: 'http://127.0.0.1:1' }];
  expect([await statusOf(url), await statusOf(origin), await statusOf(`${origin}/index.html?token=wrong`)]).toEqual([
    200, 401, 401,
  ]);
  for (const headers of foreign) {
    expect([await statusOf(url, headers), await opens(`${origin}/api${search}`, { headers })]).toEqual([403, false]);
  }
  expect(await opens(`${origin}/api`)).toBe(false);
  expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'");

  const socket = await opens(`${origin}/api${search}`);
  socket.send('not JSON');
  for (const [name, error] of [
    ['tasks.stop', 'not valid'],
    ['constructor', 'no call'],
  ]) {
    socket.send(JSON.stringify({ id: 1, call: name, input: { id: 5 } }));
    expect(JSON.parse((await once(socket, 'message'))[0]).error).toContain(error);
  }
  expect((await chaperone(['serve', '--port', port])).stderr).toBe(
    `chaperone: Port ${port} is in use: choose another.\n`,
  );
  expect((await chaperone(['mcp', '--port', port])).stderr).toContain('is in use');
  expect(JSON.parse((await chaperone(['list', '--json'])).stdout)).toEqual([]);
});

test("P5: the agent cannot open Chaperone's own port, even when the user names it", async ({ openApp }) => {
  const app = await openApp([() => call('navigate', { url: app.url }), say('Done')]);
  await app.send(`Open ${app.url}`);
  await app.expectStatus('Done');
  expect(app.model.views[1].last).toContain("Chaperone's own port");
});

test('when Electron cannot be had, the start command says why and opens the app in a browser window', async ({
  site,
  home,
  scratch,
}) => {
  test.skip(!which.sync('Xvfb', { nothrow: true }), 'There is no Xvfb.');
  test.skip(hasElectron, 'Electron is installed.');
  const mirror = await site({});
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const DISPLAY = `:${String((await once(screen.stdout, 'data'))[0]).trim()}`;
  const env = environmentFor(home, { DISPLAY, ELECTRON_MIRROR: `${mirror.url}/`, electron_config_cache: scratch });
  const started = spawn(process.execPath, [join(ROOT, 'scripts', 'bootstrap.js'), 'scripts/start.ts'], { env });
  let stderr = '';
  started.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  try {
    await expect.poll(() => stderr).toMatch(/Electron cannot start: its binary could not be downloaded \(.*404/);
    // Only the running renderer stores the sizes of its panes in the window's profile.
    await expect
      .poll(() => Object.values(filesIn(home)).some((bytes) => bytes.includes('react-resizable-panels')), {
        timeout: 60_000,
      })
      .toBe(true);
    const windows = processesWith(join(home, 'window'));
    expect([windows.length > 0, windows.filter((line) => line.includes('token='))]).toEqual([true, []]);
  } finally {
    started.kill();
    await once(started, 'exit');
    screen.kill();
  }
});
