import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { call, expect, open, press, say, test, type } from './fixtures/app.ts';
import { filesIn, leaksOf } from './fixtures/leaks.ts';

async function addSecret({ page, button }, name, value, origins) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Value').fill(value);
  await page.getByLabel('Origins').fill(origins);
  await button('Save secret').click();
}

async function runNewTask(app, text, ...script) {
  app.model.add(...script, say('Done'));
  await app.show('Tasks');
  await app.button('New task').click();
  await app.send(text);
}

test('a new user connects a model, with the check mending the address, and loses nothing on the way @app', async ({
  openApp,
  model,
  home,
  settings,
}) => {
  // Routing would take a reply from the script.
  settings({ helperModel: 'none' });
  const key = 'sk-made-up-key-42';
  const refusal = { status: 401, json: { error: { message: 'Bad key' } } };
  const endpoint = await model([call('ping'), call('ping'), refusal, say('Hello there')]);
  const app = await openApp();
  const { page, button } = app;
  await app.send('Say hello');
  await expect(app.task.getByRole('alert')).toContainText('No model is set up');

  await page.getByRole('button', { name: /^Connect a model/ }).click();
  await page.getByLabel('Provider').selectOption('OpenAI-compatible');
  await page.getByLabel('Base URL').fill(endpoint.url);
  await page.getByLabel('API key').fill(key);
  await page.getByLabel('Model', { exact: true }).fill('scripted');
  await button('Check connection').click();
  await expect(page.getByRole('dialog')).toContainText(`The server answers at ${endpoint.baseUrl}`);
  await button('Use that').click();
  await button('Check connection').click();
  await expect(page.getByRole('dialog')).toContainText('scripted answers.');
  await button('Save').click();

  await button('Send').click();
  await expect(app.task.getByRole('alert')).toContainText('refused the key');
  await button('Try again').click();
  await expect(app.step(1)).toContainText('Hello there');
  expect(endpoint.views.at(-1).last).toMatch(/^Say hello\n/);
  expect(endpoint.requests.at(-1).headers.authorization).toBe(`Bearer ${key}`);
  expect(leaksOf(key, filesIn(home))).toEqual([]);
});

test('a stored secret signs in, the sign-in lasts into the next task, and it can be removed @app @soak', async ({
  openApp,
  site,
  home,
}) => {
  const shop = await site({
    '/': '<form method="post" action="/in"><input type="password" name="p" aria-label="Password"><button>Go</button></form>',
    '/in': (_request, response) => response.setHeader('set-cookie', 'session=made-up-session') && 'Welcome',
    '/account': 'Account',
  });
  const cookies = () => shop.requests.filter(({ url }) => url === '/account').map(({ headers }) => headers.cookie);
  const app = await openApp([]);
  await app.showSettings('Secrets');
  await expect(app.page.getByText('No system keychain is in use')).toBeVisible();
  await addSecret(app, 'shop', 'tangerine-9', 'ftp://nowhere');
  await expect(app.page.getByRole('alert')).toContainText('give an origin');
  await addSecret(app, 'shop', 'tangerine-9', shop.url);
  await expect(app.page.getByRole('list', { name: 'Secrets' })).toContainText('<secret>shop</secret>');
  expect(statSync(join(home, 'vault.key')).mode & 0o077).toBe(0);

  await runNewTask(app, `Sign in to ${shop.url}`, open(shop), type('Password', '<secret>shop</secret>'), press('Go'));
  await app.button('Allow once').click();
  await app.expectStatus('Done');
  expect(shop.writes()).toEqual([{ url: '/in', body: 'p=tangerine-9' }]);

  await runNewTask(app, `See my account at ${shop.url}`, open(shop, '/account'));
  await expect.poll(cookies).toEqual(['session=made-up-session']);
  await app.expectStatus('Done');
  for (const value of ['tangerine-9', 'made-up-session']) expect(leaksOf(value, filesIn(home))).toEqual([]);

  await app.showSettings('Sites');
  await app.button(`Remove the sign-in to 127.0.0.1:${shop.port}`).click();
  await app.button('Remove').click();
  await expect(app.page.getByText('There are none yet')).toBeVisible();
  await runNewTask(app, `Once more: ${shop.url}`, open(shop, '/account'));
  await expect.poll(cookies).toEqual(['session=made-up-session', undefined]);
});

test('a trusted site asks nothing, a blocked one is never reached, and loud fences can be turned on @app', async ({
  openApp,
  site,
}) => {
  const blocked = await site('Blocked');
  const trusted = await site(`<img src="${blocked.url}/pixel"><form method="post"><button>Order</button></form>`);
  const app = await openApp([]);
  await app.showSettings('Sites');
  for (const [{ url }, access] of [
    [trusted, 'trusted'],
    [blocked, 'blocked'],
  ]) {
    await app.page.getByLabel('Site', { exact: true }).fill(url);
    await app.page.getByLabel('Access').selectOption(access);
    await app.button('Add site').click();
    await expect(app.page.getByRole('list', { name: 'Sites' })).toContainText(url);
  }
  await app.showSettings('Agent');
  await app.page.getByLabel('Loud fences').check();
  await app.button('Save').click();
  await expect(app.page.getByText('Saved.')).toBeVisible();

  await runNewTask(app, `Order, and see ${blocked.url}`, open(trusted), press('Order'), open(blocked));
  await app.expectStatus('Done');
  expect([trusted.writes().length, blocked.connections()]).toEqual([1, 0]);
  expect(app.model.views[0].last).toContain('<user_request>');
});

test('a search goes to the engine in the settings, and asks first if that is on this machine @app', async ({
  openApp,
  searchEngine,
}) => {
  const app = await openApp([call('search', { query: 'green tea' }), call('search', { query: 'jam' }), say('Done')]);
  await app.send('Find green tea');
  await expect(app.approval).toContainText(new URL(searchEngine.url).host);
  expect(searchEngine.connections()).toBe(0);
  await app.button('Allow once').click();
  await expect(app.approval).toContainText('jam');
  await app.button('Deny').click();
  await app.expectStatus('Done');
  expect(searchEngine.paths()).toEqual(['/?q=green%20tea']);
  expect(app.model.views[1].last).toContain('Nothing was found.');
});

test("with a keychain, the vault's key goes there and not in a file", async ({ openApp, chaperone, home, scratch }) => {
  test.skip(
    !['dbus-daemon', 'gnome-keyring-daemon'].every((name) => which.sync(name, { nothrow: true })),
    'There is no GNOME Keyring.',
  );
  const own = { PATH: process.env.PATH, HOME: scratch, XDG_RUNTIME_DIR: scratch };
  const bus = spawn('dbus-daemon', ['--session', '--nofork', '--print-address', `--address=unix:path=${scratch}/bus`], {
    env: own,
  });
  const DBUS_SESSION_BUS_ADDRESS = String((await once(bus.stdout, 'data'))[0]).trim();
  const env = { DBUS_SESSION_BUS_ADDRESS, CHAPERONE_KEYCHAIN: '' };
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
    env: { ...own, ...env },
  });
  keyring.stdin.end('made-up login');
  try {
    await expect.poll(() => existsSync(join(scratch, '.local/share/keyrings/login.keyring'))).toBe(true);
    const app = await openApp(undefined, {}, env);
    await app.showSettings('Secrets');
    await addSecret(app, 'shop', 'tangerine-9', 'shop.test');
    await expect(app.page.getByRole('list', { name: 'Secrets' })).toContainText('https://shop.test');
    await expect(app.page.getByText('the key in the system keychain')).toBeVisible();
    expect(existsSync(join(home, 'vault.key'))).toBe(false);
    expect((await chaperone(['doctor'], env)).stdout).toContain(
      'It holds 1 secret, and keeps its key in the system keychain',
    );
    expect((await chaperone(['doctor'])).stdout).toMatch(/FAIL +vault .*unlock the keychain/);
  } finally {
    keyring.kill();
    bus.kill();
  }
});
