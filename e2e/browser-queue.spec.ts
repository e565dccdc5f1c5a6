import { setTimeout as sleep } from 'node:timers/promises';
import { call, expect, open, press, say, test, type } from './fixtures/app.ts';
import { waitsIn } from './fixtures/clock.ts';
import { held } from './fixtures/scripted-model.ts';
import { ORDER_FORM } from './fixtures/servers.ts';
import { connectTo, draft, scriptedSettings } from './fixtures/window-client.ts';

const LIVELY = `<input aria-label="Note" oninput="clearTimeout(window.t); t = setTimeout(() => fetch('/saved?' + value), 2500)">
  <script>
    setInterval(() => navigator.sendBeacon('/heartbeat'), 100);
    let frames = 0;
    const draw = () => { if (frames++ % 10 === 0) new Image().src = '/frame?' + frames; requestAnimationFrame(draw) };
    draw();
  </script>`;

async function isQuiet(site) {
  const before = site.requests.length;
  await sleep(700);
  return site.requests.length === before;
}

test('schedules that are due together take turns, and one that leaves the queue opens nothing @soak', async ({
  start,
  site,
  model,
  settings,
}) => {
  const shop = await site('<p>A kettle</p>');
  const goOn = Promise.withResolvers();
  let [inBrowser, most] = [0, 0];
  const step = async ({ body }) => {
    if (body.messages.at(-1).role !== 'tool') return open(shop);
    most = Math.max(most, ++inBrowser);
    await goOn.promise;
    inBrowser--;
    return say('Seen');
  };
  settings(scriptedSettings(await model(Array(60).fill(step)), { browser: { limit: 2 } }));
  const client = await connectTo(start(['serve']));
  const plan = { text: `Look at ${shop.url}`, zone: 'UTC', mode: 'read', grants: [], waitMinutes: 0, catchesUp: true };
  const timing = { kind: 'once', at: Date.now() + 4000 };
  await Promise.all(Array.from({ length: 30 }, () => client.ask('schedules.save', { ...plan, timing })));
  const queue = () => client.ask('browser.queue');
  await expect.poll(async () => [inBrowser, (await queue()).waiting.length], { timeout: 40_000 }).toEqual([2, 28]);

  const leaving = (await queue()).waiting.slice(2);
  for (const { id } of leaving) await client.ask('schedules.stop', { id });
  await expect.poll(async () => (await queue()).waiting.length).toBe(2);
  goOn.resolve();
  const statuses = async () => (await client.ask('tasks.list')).map(({ status }) => status).sort();
  await expect.poll(statuses, { timeout: 40_000 }).toEqual([...Array(4).fill('done'), ...Array(26).fill('stopped')]);
  expect([most, shop.paths().length]).toEqual([2, 4]);
});

test('the window shows the queue; a waiting task keeps its browser, and a finished one gives it up', async ({
  openApp,
  site,
  scratch,
}) => {
  const shop = await site(ORDER_FORM);
  const waits = waitsIn(scratch);
  const app = await openApp([open(shop), press('Order')], {}, waits.env);
  const { page, button, send, model, task } = app;
  await app.showSettings('Sites');
  await page.getByLabel('Browsers at once').fill('1');
  await page.locator('form', { hasText: 'Browsers at once' }).getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Saved.')).toBeVisible();
  await app.show('Tasks');
  await send(`Order at ${shop.url}`);
  await app.expectStatus('Needs you');
  for (const name of ['second', 'third', 'fourth']) {
    model.add(open(shop, `/${name}`));
    await button('New task').click();
    await send(`Open the ${name} page of ${shop.url}`);
    await app.expectStatus('Queued');
  }
  await expect(task).toContainText('Waiting for a browser, behind 2 tasks');
  await button('Leave the queue').click();
  await app.expectStatus('Stopped');

  await button('2 queued').click();
  await button('Change the limit…').click();
  await expect(page.getByLabel('Browsers at once')).toBeFocused();
  await app.show('Tasks');
  await button('2 queued').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('list', { name: 'In a browser' })).toHaveText(/Order at .*Needs you/);
  await expect(dialog.getByRole('list', { name: 'Waiting' })).toHaveText(/second.*Queued.*third.*Queued/);
  expect(shop.paths()).toEqual(['/']);
  const beyond = held(say('Third'));
  model.add(beyond);
  await dialog.getByRole('button', { name: /^Start .*third.* now/ }).click();
  await expect.poll(shop.paths).toEqual(['/', '/third']);
  beyond.release();
  await expect(dialog.getByRole('list', { name: 'In a browser' })).not.toContainText('third');

  model.add(say('Not ordered'), say('Second'));
  await dialog.getByRole('button', { name: /^Order at/ }).click();
  await app.approval.getByRole('button', { name: /^Deny/ }).click();
  await app.expectStatus('Done');
  waits.skip(6);
  await expect.poll(shop.paths).toEqual(['/', '/third', '/second']);
  await expect(page.locator('.conversation', { hasText: 'second' })).toContainText('Done');
  model.add(say('I see'));
  await send('Look at that page again');
  await expect(task).toContainText('I see');
  expect(model.views.at(-1).text).toContain('The browser was closed in the meantime');
});

test("a finished task's page makes its last save, is frozen and logs nothing, wakes when it is needed, and is closed @soak", async ({
  start,
  site,
  model,
  settings,
  scratch,
}) => {
  const shop = await site({ '/': LIVELY, '*': '' });
  const waits = waitsIn(scratch);
  const endpoint = await model([open(shop), type('Note', 'kettle'), say('Typed')]);
  settings(scriptedSettings(endpoint));
  const client = await connectTo(start(['serve'], waits.env));
  const { id } = await client.ask('intents.send', draft(`Write kettle at ${shop.url}`));
  expect(await client.rest(id)).toBe('done');
  await expect.poll(shop.paths).toContain('/saved?kettle');
  await expect.poll(() => isQuiet(shop)).toBe(true);

  const frames = [];
  client.on('frame', ({ frame }) => frames.push(frame));
  const { length } = await client.ask('tasks.follow', { id });
  await expect.poll(() => frames[0]?.jpeg.length).toBeGreaterThan(0);
  expect(await isQuiet(shop)).toBe(true);
  expect(await client.ask('tasks.follow', { id })).toHaveLength(length);

  const drawn = () => shop.paths().filter((path) => path.startsWith('/frame')).length;
  const answer = held(say('Still there'));
  endpoint.add(call('snapshot'), answer);
  let before = drawn();
  await client.ask('intents.send', draft('Look at the page again', { id }));
  await expect.poll(drawn).toBeGreaterThan(before + 1);
  answer.release();
  await expect.poll(() => endpoint.views.length).toBe(5);
  expect(endpoint.views.at(-1).last).toContain('kettle');
  await expect.poll(() => isQuiet(shop)).toBe(true);

  before = drawn();
  await client.ask('tasks.takeOver', { id });
  await expect.poll(drawn).toBeGreaterThan(before + 1);
  await client.ask('tasks.resume', { id });
  await expect.poll(() => isQuiet(shop)).toBe(true);

  waits.skip(11 * 60);
  await sleep(1000);
  endpoint.add(call('snapshot'), say('Gone'));
  await client.ask('intents.send', draft('Look at the page once more', { id }));
  await expect.poll(() => endpoint.views.length).toBe(7);
  expect(endpoint.views.at(-1).text).toContain('The browser was closed in the meantime');
  expect(endpoint.views.at(-1).last).not.toContain('kettle');
});
