import { call, expect, open, press, say, test } from './fixtures/app.ts';
import { waitsIn } from './fixtures/clock.ts';
import { browsersIn } from './fixtures/processes.ts';
import { held } from './fixtures/scripted-model.ts';

const ORDER = '<form method="post" action="/order"><button>Order</button></form>';

const refusal = (status, headers) => (_view, response) =>
  void response.writeHead(status, headers).end(JSON.stringify({ error: { message: 'Too busy' } }));

test('a model that limits, fails or breaks off is asked again; if it keeps failing, the run says why and can go on @app', async ({
  openApp,
}) => {
  const times = [];
  const timed = (step) => (view, response) => {
    times.push(performance.now());
    return typeof step === 'function' ? step(view, response) : step;
  };
  const atOnce = { 'retry-after': '0' };
  const reset = (_view, response) => {
    const chunk = JSON.stringify({ choices: [{ index: 0, delta: { content: 'Half a sent' } }] });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`data: ${chunk}\n\n`, () => response.destroy());
  };
  const app = await openApp([reset, refusal(503, atOnce), say('First answer')]);
  await app.send('Go');
  await app.expectStatus('Done');
  await expect(app.task).not.toContainText('Half a sent');

  // Without the header, the first wait would be one second.
  app.model.add(timed(refusal(429, { 'retry-after': '2' })), timed(refusal(500, { 'retry-after': '900' })));
  await app.send('Again');
  await expect(app.task).toContainText('failed with status 500 (Too busy)');
  expect(times[1] - times[0]).toBeGreaterThan(1900);

  app.model.add(say('Second answer'));
  await app.button('Resume').click();
  await expect(app.task).toContainText('Second answer');
  expect(new Set(app.model.views.slice(3).map(({ raw }) => raw)).size).toBe(1);
});

test('a run goes on after a server that never answers, a script that never ends and a browser killed during a write @app @soak', async ({
  openApp,
  site,
  scratch,
}) => {
  test.skip(process.platform === 'win32', 'It finds the browser with ps.');
  const waits = waitsIn(scratch);
  const killBrowser = () => void process.kill(Number.parseInt(browsersIn(scratch)[0], 10), 'SIGKILL');
  const shop = await site({
    '/': `${ORDER}<button onclick="const wait = new XMLHttpRequest(); wait.open('GET', '/never', false); wait.send()">Freeze</button>`,
    '/never': () => waits.skip(31),
    '/order': killBrowser,
  });
  const script = [open(shop, '/never'), open(shop), press('Freeze'), press('Order'), call('snapshot'), say('Done')];
  const sites = [{ origin: shop.url, access: 'trusted' }];
  const app = await openApp(script, { sites }, { ...waits.env, TMPDIR: scratch });
  await app.send(`Use ${shop.url}`);
  for (const number of script.keys()) await expect(app.step(number + 1)).toBeVisible();
  await app.expectStatus('Done');
  const [, silent, , frozen, killed, after] = app.model.views.map(({ last }) => last);
  expect(silent).toContain('no answer in time');
  expect(frozen).toContain('The tab crashed or hung, and was opened again');
  expect(killed + after).toContain('The browser crashed or hung, and was opened again');
  expect(after).toContain('button "Order"');
  expect(shop.writes()).toHaveLength(1);
});

test('a dropped connection or a reload loses nothing, while a message is routed or an approval waits', async ({
  openApp,
  site,
}) => {
  const shop = await site(ORDER);
  const routing = [0, 1].map(() => held(say('{"intent": "task", "confidence": 0.9}')));
  const app = await openApp([routing[0], open(shop), press('Order'), say('Ordered'), routing[1], say('Looked')], {
    helperModel: '',
    planEvery: 0,
    diagnosis: { enabled: false },
  });
  const { page, model, approval } = app;
  const banner = page.getByText('The connection to Chaperone is lost');
  const line = { isUp: true };
  await page.routeWebSocket(/\/api/, (socket) => {
    if (!line.isUp) return socket.close();
    line.ends = [socket, socket.connectToServer()];
  });
  await page.reload();
  async function dropDuring(meanwhile) {
    line.isUp = false;
    await Promise.all(line.ends.map((end) => end.close()));
    await expect(banner).toBeVisible();
    await meanwhile();
    line.isUp = true;
    await expect(banner).toBeHidden();
  }

  await app.send(`A kettle from ${shop.url}`);
  await expect.poll(() => model.views.length).toBe(1);
  await dropDuring(async () => {
    routing[0].release();
    await expect.poll(() => model.views.length).toBe(3);
  });
  await expect(app.task).toContainText('It may have been done: look before you try again.');
  await page.getByRole('button', { name: /^A kettle from/ }).click();
  await expect(approval).toBeVisible();

  await dropDuring(async () => {
    await app.button('Allow once').click();
    await expect(page.getByText('Try again when it is back')).toBeVisible();
  });
  expect(shop.writes()).toEqual([]);
  await app.button('Allow once').click();
  await expect(app.step(3)).toContainText('Ordered');
  expect(shop.writes()).toHaveLength(1);

  await app.button('New task').click();
  await app.send('Get me a kettle');
  await expect.poll(() => model.views.length).toBe(5);
  await page.reload();
  routing[1].release();
  await page.getByRole('button', { name: /^Get me a kettle/ }).click();
  await expect(app.task).toContainText('Looked');
  // As a task, and not as the chat that a failed routing falls back to.
  expect(model.views[5].body.tools.length).toBeGreaterThan(0);
});
