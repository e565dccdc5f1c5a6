import { once } from 'node:events';
import { globSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { browsersIn, call, expect, open, press, processesWith, say, test } from './fixtures/sandbox.ts';
import { IS_SOAK } from './fixtures/soak.ts';
import { connectTo, draft, scriptedSettings } from './fixtures/window-client.ts';

const TASKS = IS_SOAK ? 200 : 40;
/** How many of them open a page. Each costs a start of Chromium. */
const IN_BROWSER = Number(process.env.BROWSER_TASKS ?? (IS_SOAK ? 8 : 4));

test.skip(process.platform === 'win32', 'It counts processes with ps, and asks for figures with a signal.');

test('ten tasks at once each keep their own browser, cookies, question and answer @soak', async ({
  start,
  site,
  model,
  settings,
  scratch,
}) => {
  const numbers = [...Array(10).keys()];
  const shop = await site({
    '*': ({ url, method, headers }, response) => {
      if (method === 'POST') return `Ordered for ${headers.cookie}.`;
      response.setHeader('set-cookie', `task=${url.slice(1)}`);
      return '<form method="post"><button>Order</button></form>';
    },
  });
  const step = (view) => {
    const ordered = view.last.match(/Ordered for .*\./)?.[0];
    if (ordered) return say(ordered);
    return view.ref('Order') === 'none' ? open(shop, `/${view.text.match(/Errand (\d)/)[1]}`) : press('Order')(view);
  };
  settings(scriptedSettings(await model(Array(30).fill(step)), { browser: { limit: 10 } }));
  const window = await connectTo(start(['serve'], { TMPDIR: scratch }));
  const sent = await Promise.all(
    numbers.map((number) => window.ask('intents.send', draft(`Errand ${number}: ${shop.url}`))),
  );
  const rests = () => Promise.all(sent.map(({ id }) => window.rest(id)));
  const lastOf = async (id) => (await window.ask('tasks.follow', { id })).at(-1);

  expect(await rests()).toEqual(Array(10).fill('waiting'));
  expect([browsersIn(scratch).length, shop.writes()]).toEqual([10, []]);
  for (const { id } of sent) await window.ask('tasks.answer', { id, question: (await lastOf(id)).seq, choice: 'once' });
  expect(await rests()).toEqual(Array(10).fill('done'));
  for (const [number, { id }] of sent.entries()) expect((await lastOf(id)).answer).toBe(`Ordered for task=${number}.`);
  expect(shop.writes()).toHaveLength(10);
  // The last two keep theirs for a follow-up.
  await expect.poll(() => browsersIn(scratch)).toHaveLength(2);
});

test('tasks in a row, some in the browser, leave memory, handles and processes as they were @soak', async ({
  start,
  site,
  model,
  settings,
  scratch,
}) => {
  test.setTimeout(600_000 + IN_BROWSER * 20_000);
  const shop = await site(`<ul>${'<li><a href="/">A kettle</a> for nine'.repeat(100)}</ul>`);
  const endpoint = await model([]);
  settings(scriptedSettings(endpoint));
  const temporary = join(scratch, 'tmp');
  mkdirSync(temporary);
  const NODE_OPTIONS = `--expose-gc --import=${new URL('fixtures/vitals.js', import.meta.url)}`;
  const app = start(['serve'], { NODE_OPTIONS, TMPDIR: temporary });
  const window = await connectTo(app);
  // Whatever held on to a task would hold this too.
  const words = 'Kettles cost nine. '.repeat(1000);

  async function runTasks(from, to) {
    for (let number = from; number < to; number++) {
      const fails = number % 10 === 7;
      if ((number * IN_BROWSER) % TASKS < IN_BROWSER) endpoint.add(open(shop));
      if (number % 10 === 3) endpoint.add(call('teleport'));
      endpoint.add(fails ? { status: 400, json: { error: 'No' } } : say('Done'));
      // Beside them, conversations that are only routed and never have a run.
      if (number % 2 === 0) await window.ask('intents.send', draft(`/topic ${number} ${words.repeat(3)}`));
      const { id } = await window.ask('intents.send', draft(`Look at ${shop.url}. ${words}`));
      await window.ask('tasks.follow', { id });
      expect(await window.rest(id)).toBe(fails ? 'failed' : 'done');
    }
    // The last two tasks keep their browsers, so two without one follow.
    for (const text of ['One', 'Two']) {
      endpoint.add(say('Done'));
      await window.rest((await window.ask('intents.send', draft(text))).id);
    }
    await expect.poll(() => processesWith(temporary)).toEqual([]);
    // A profile is removed after its browser has gone.
    await expect.poll(() => globSync('*/profile-*', { cwd: temporary })).toEqual([]);
    app.child.kill('SIGUSR2');
    const [line] = await once(app.child.stdout, 'data');
    return { ...JSON.parse(line), folders: readdirSync(temporary, { recursive: true }).length };
  }

  const early = await runTasks(0, TASKS / 4);
  const late = await runTasks(TASKS / 4, TASKS);
  if (process.env.BROWSER_TASKS) console.table({ early, late });
  expect([shop.requests.length, app.output.stderr]).toEqual([IN_BROWSER, '']);
  // In the short form, compiled code still grows the heap by more than a leak would.
  if (IS_SOAK) expect((late.heap - early.heap) / 150).toBeLessThan(words.length);
  // A kept connection to the model may or may not be open.
  for (const name of ['files', 'handles', 'folders']) expect(late[name], name).toBeLessThanOrEqual(early[name] + 2);
});
