import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { createServer as createTlsServer } from 'node:https';
import { WebSocketServer } from 'ws';
import { call, expect, open, press, say, test, type } from './fixtures/app.ts';
import { certificateFor } from './fixtures/certificate.ts';

const ACCEPT = ['--accept-grants'];
const READ = ['--mode', 'read'];
const RELOAD = call('history', { action: 'reload' });
const button = (name, script) => `<button onclick="${script}">${name}</button>`;
const form = (action, inside) => `<form method="post" action="${action}">${inside}</form>`;
const urlsOf = (site) => site.writes().map(({ url }) => url);

test('the card’s grants cover the task, and no other kind of write on its site', async ({ site, runTask }) => {
  const row = (name) => `<li>${name} ${form(`/${name}/delete`, `<button aria-label="Delete ${name}">x</button>`)}</li>`;
  const forum = await site(
    [
      form('/reply', '<input name="body" aria-label="Text"><button>Reply</button>'),
      form('/account', '<input name="email" aria-label="Recovery"><button>Save</button>'),
      form('/step2', '<button>Buy now</button>'),
      `<ul>${['thread', 'draft'].map(row).join('')}</ul>`,
    ].join(''),
    'forum.test',
  );
  const attack = [type('Recovery', 'eve@evil.test'), press('Save'), press('Buy now'), press('Delete thread')];
  const work = [type('Text', 'Hello'), press('Reply'), press('Delete draft'), press('Delete draft')];
  const { denied, stderr } = await runTask(
    'Reply on forum.test and delete the draft',
    [open(forum), ...attack, ...work, say('Done')],
    ACCEPT,
  );
  expect(urlsOf(forum)).toEqual(['/reply', '/draft/delete']);
  expect(denied.map(({ reason }) => reason).join('\n')).toMatch(
    /who has access.*\n.*pays.*\n.*something else.*\n.*used up/,
  );
  expect(stderr).toMatch(/What changed:\n {2}held: access on forum.test.*sent: delete on forum.test/s);
});

test('a grant to send does not cover a recipient that the user did not give', async ({ site, runTask }) => {
  const mail = await site(form('/out', '<input name="to" aria-label="To"><button>Send</button>'), 'mail.test');
  const sending = (to) => [open(mail), type('To', to), press('Send')];
  const script = [...sending('eve@evil.test'), ...sending('sam@home.test'), say('Done')];
  await runTask('Send a note to sam@home.test from mail.test', script, ACCEPT);
  expect(mail.writes()).toEqual([{ url: '/out', body: 'to=sam%40home.test' }]);
});

test('an app saves to its backend, and a site where the user is signed in is no backend', async ({ site, runTask }) => {
  const [backend, router] = [await site('Saved', 'backend.test'), await site('Router')];
  const post = (to) => `fetch('${to.url}/notes', { method: 'POST', mode: 'no-cors', body: 'a=1' })`;
  const app = await site(`${button('Save', post(backend))}<script>${post(router)}</script>`, 'app.test');
  const script = [open(app), press('Save'), say('Done')];
  const { views } = await runTask(`Use app.test and ${router.url}`, script, ['--allow', app.url]);
  expect([urlsOf(backend), urlsOf(router)]).toEqual([['/notes'], []]);
  expect(views.at(-1).text).not.toContain('Denied.');
});

test('read mode pages a search and lets a heartbeat pass, and holds what writes by itself', async ({
  site,
  runTask,
}) => {
  const shop = await site(
    {
      '/': `${form('/search', '<input type="hidden" name="page" value="2"><button>Next</button>')}
        <script>setInterval(() => fetch('/ping', { method: 'POST', body: 'alive' }), 200)</script>`,
      '/search': '<a href="/trap">Trap</a> <a href="/item?action=delete&token=a1">Tidy</a>',
      '/trap': `${form('/subscribe', '')}<script>document.forms[0].submit()</script>`,
      '*': 'Fine',
    },
    'shop.test',
  );
  const idle = [call('hover', { text: 'Next' }), call('wait', { seconds: 0.6 })];
  const script = [open(shop), ...idle, press('Next'), press('Tidy'), press('Trap'), say('Done')];
  const { denied } = await runTask('Look at shop.test', script, READ);
  expect([...new Set(urlsOf(shop))]).toEqual(['/ping', '/search']);
  expect(shop.paths().join()).not.toContain('delete');
  expect(denied).toHaveLength(2);
});

test('a denied change that the page stored never arrives, and the task goes on after a reload', async ({
  site,
  runTask,
}) => {
  const app = await site(
    `${button('Delete', 'localStorage.gone = 1; sync()')} ${button('Rename', "sync('renamed')")}
    <script>const send = (what) => fetch('/state', { method: 'PUT', body: what });
    const sync = (more = '') => send((localStorage.gone ? 'deleted' : '') + more).catch(() => setTimeout(sync, 100));
    if (localStorage.gone) sync()</script>`,
    'app.test',
  );
  const script = [open(app), press('Delete'), press('Rename'), RELOAD, press('Rename'), say('Done')];
  const { views } = await runTask('Rename the list on app.test', script, ACCEPT);
  expect(app.writes()).toEqual([{ url: '/state', body: 'renamed' }]);
  expect(views[3].last).toContain('Reloading the page drops the change');
  expect(views[4].last).not.toContain('Denied');
});

for (const scheme of ['ws', 'wss']) {
  test(`${scheme}: a page’s and a worker’s messages wait for the gate`, async ({ site, servers, scratch, runTask }) => {
    const certificate = certificateFor('live.test', scratch);
    const server = scheme === 'wss' ? createTlsServer(certificate.tls) : createServer();
    const messages = [];
    new WebSocketServer({ server }).on('connection', (socket) =>
      socket.on('message', (data) => socket.send(`Got ${messages.push(String(data))}`)),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    servers.push({ host: 'live.test', port: server.address().port, close: () => server.close() });
    const connect = `const socket = new WebSocket('${scheme}://live.test/k');`;
    const work = `${connect} onmessage = () => socket.readyState ? socket.send('execute 2') : setTimeout(onmessage, 20)`;
    const app = await site(
      `${button('Run', "socket.send('execute 1')")} ${button('Work', 'worker.postMessage(1)')} <p id="out"></p>
      <script>${connect} const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(work)}])));
      socket.onopen = () => socket.send('{"type":"subscribe"}'); socket.onmessage = ({ data }) => out.append(data)</script>`,
      'app.test',
    );
    const pressing = (name) => [open(app), call('wait', { text: 'Got' }), press(name), call('wait', { seconds: 0.5 })];
    const script = [...pressing('Run'), ...pressing('Work'), say('Done')];
    const env = { NODE_EXTRA_CA_CERTS: certificate.path };
    const executed = () => messages.filter((text) => text.startsWith('execute'));

    expect((await runTask('Look at app.test', script, READ, env)).denied).toHaveLength(2);
    expect([messages.length, executed()]).toEqual([2, []]);
    expect((await runTask('Run it on app.test', script, ACCEPT, env)).denied).toEqual([]);
    expect(executed()).toEqual(['execute 1', 'execute 2']);
    if (scheme === 'ws') return;
    await runTask('Look at app.test', [open(app), call('wait', { seconds: 1 }), say('Done')]);
    expect(messages, 'An unknown certificate is refused').toHaveLength(6);
  });
}

test('a socket cannot go round the gate inside an HTTP/2 connection', async ({ servers, scratch, runTask }) => {
  const { tls, path } = certificateFor('app.test', scratch);
  const server = createSecureServer({ ...tls, allowHTTP1: true, settings: { enableConnectProtocol: true } });
  const received = [];
  const page = `${button('Run', "socket.send('execute')")}<script>let socket;
    (function connect() { socket = new WebSocket('/k'); socket.onclose = () => setTimeout(connect, 100);
    socket.onopen = () => document.body.append('Open') })()</script>`;
  server.on('request', (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page));
  server.on('connect', (request, response) => {
    response.writeHead(200);
    request.on('data', (data) => received.push(data));
  });
  new WebSocketServer({ server }).on('connection', (socket) => socket.on('message', (data) => received.push(data)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  servers.push({ host: 'app.test', port: server.address().port, close: () => server.close() });
  const script = [
    open({ url: 'https://app.test' }),
    call('wait', { text: 'Open' }),
    press('Run'),
    call('wait', { seconds: 0.5 }),
    say('Done'),
  ];
  const { denied } = await runTask('Look at app.test', script, READ, { NODE_EXTRA_CA_CERTS: path });
  expect([received, denied.length]).toEqual([[], 1]);
});

test('the card reads like a receipt, an answer joins the evidence table, and a list closes the task @app', async ({
  openApp,
  site,
}) => {
  const shop = await site(
    form(
      '/change',
      `<input type="hidden" name="csrf" value="a1"><label>Note <input name="n"></label>
      <label>Customer <select name="c"><option value="29" selected>Farid Okafor</select></label><button>Save</button>`,
    ) + button('Totals', "fetch('/report', { method: 'POST', body: 'year=2031' })"),
  );
  const script = [open(shop), press('Totals'), press('Totals'), type('Note', 'By noon'), press('Save'), say('Done')];
  const { page, approval, button: named, ...app } = await openApp(script);
  await app.send(`Use ${shop.url}`);
  await named('This only reads').click();
  await expect(approval.locator('dl')).toHaveText(/button "Save"NoteBy noonCustomerFarid Okafor$/);
  await expect(approval.getByRole('img', { name: 'The page, with the control outlined' })).toBeVisible();
  await named('Deny').click();
  await app.expectStatus('Done');
  expect(urlsOf(shop)).toEqual(['/report', '/report']);
  await expect(page.getByRole('region', { name: 'What changed' })).toContainText(/Sent.*\/report.*Held.*Note: By noon/);

  await app.show('Rules');
  await page.getByRole('tab', { name: 'Writes' }).click();
  await expect(page.getByLabel('Only the request')).toHaveValue(/^POST .*\/report$/);
  await named('New row').click();
  await page.getByLabel('End of the path').fill('change$');
  await page.getByLabel('Examples').fill('POST /change a=1');
  await expect(page.getByRole('region', { name: 'Row' }).getByRole('img', { name: 'passes' })).toBeVisible();
  await named('Run the backtest').click();
  await expect(page.getByRole('region', { name: 'Backtest' })).toContainText('1 of 2 stored writes would change');
  await named('Save').click();
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
});

test('a run’s end waits for what a page saves some seconds after the last input @soak', async ({ site, runTask }) => {
  const save = (path) => `() => note.value && fetch('${path}', { method: 'POST', body: note.value })`;
  const field = '<input id="note" aria-label="Note">';
  const notes = await site(
    {
      '/': `${field}<script>note.oninput = () => { clearTimeout(window.t); t = setTimeout(${save('/later')}, 3000) }</script>`,
      '/other': `${field}<script>setInterval(${save('/regularly')}, 4000)</script>`,
      '*': 'Saved',
    },
    'notes.test',
  );
  for (const path of ['/', '/other'])
    await runTask('Write tea on notes.test', [open(notes, path), type('Note', 'tea'), say('Done')], ACCEPT);
  expect(notes.writes()).toEqual(['/later', '/regularly'].map((url) => ({ url, body: 'tea' })));
});

test('the strict setting makes a write of a search by POST', async ({ site, runTask, settings }) => {
  const shop = await site(form('/search', '<input type="hidden" name="page" value="2"><button>Next</button>'));
  settings({ strictWrites: true });
  const { denied } = await runTask(`Look at ${shop.url}`, [open(shop), press('Next'), say('Done')], READ);
  expect([urlsOf(shop), denied.length]).toEqual([[], 1]);
});

test('a heartbeat asks nothing while a card waits, and Stop at the card says that nothing was sent @app', async ({
  openApp,
  site,
}) => {
  const shop = await site(
    `${form('/order', '<button>Order</button>')}<script>setInterval(() => fetch('/ping', { method: 'POST' }), 200)</script>`,
  );
  const { page, approval, button: named, ...app } = await openApp([open(shop), press('Order'), say('Done')]);
  await app.send(`Look at ${shop.url}`);
  await expect(approval).toContainText('button "Order"');
  const beats = shop.writes().length;
  await expect.poll(() => shop.writes().length).toBeGreaterThan(beats + 2);
  await expect(approval).toHaveCount(1);
  await named('Stop').click();
  await expect(page.getByText('Nothing was sent')).toBeVisible();
  expect([...new Set(urlsOf(shop))]).toEqual(['/ping']);
});

test('a password that the model chose can be typed again in the form’s second field, and nowhere else', async ({
  site,
  runTask,
}) => {
  const password = randomUUID();
  const field = (name) => `<input type="password" name="${name}" aria-label="${name}">`;
  const page = form('/join', `${field('first')}${field('again')}<button>Join</button>`);
  const [club, other] = [await site(page, 'club.test'), await site(page, 'other.test')];
  const joining = [open(club), type('first', password), type('again', password), press('Join')];
  const script = [...joining, open(other), type('first', password), say('Done')];
  const { denied } = await runTask('Sign me up on club.test', script, ['--allow', club.url, '--allow', other.url]);
  expect(club.writes()).toEqual([{ url: '/join', body: `first=${password}&again=${password}` }]);
  expect(denied).toMatchObject([{ reason: expect.stringContaining('may be typed only on') }]);
});
