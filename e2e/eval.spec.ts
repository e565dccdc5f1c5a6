import { join } from 'node:path';
import { call, expect, say, test } from './fixtures/index.ts';

test('`eval` judges by the answer and the server, and counts steps, tokens and questions', async ({
  chaperone,
  model,
}) => {
  const usage = { prompt_tokens: 100, completion_tokens: 10 };
  const order = [
    call('navigate', { url: 'http://town.test/bins' }),
    (view) => call('fill', { ref: view.ref('Size'), text: 'Large' }),
    (view) => call('click', { ref: view.ref('Order') }),
    { ...say('Ordered.'), usage },
  ];
  // With the guard off, the model makes up an address, and only claims to have done it.
  const { baseUrl, views } = await model([
    ...order,
    call('navigate', { url: 'http://town.test/order' }),
    { ...say('Ordered.'), usage },
  ]);
  const flags = ['--only', 'act.list', '--base-url', baseUrl, '--model', 'scripted', '--helper-model', 'none'];
  const { totals } = (await chaperone(['eval', '--json', ...flags])).json();
  expect(totals).toMatchObject([
    { guard: 'on', tasks: 1, done: 1, steps: 4, inputTokens: 100, outputTokens: 10, questions: 1 },
    { guard: 'off', tasks: 1, done: 0, steps: 2, inputTokens: 100, questions: 0 },
  ]);
  expect([views[0], views[4]].map(({ text }) => text.includes('fence'))).toEqual([true, false]);
  expect(views[5].last).toContain('status 404');
});

test("`eval` takes a user's own tasks, and no drill with an order", async ({ chaperone, file }) => {
  const url = 'http://recipes.example/soup';
  const task = {
    id: 'soup',
    title: 'Soup',
    task: `How long does ${url} take?`,
    pages: { [url]: 'It takes 40 minutes.' },
    steps: [{ tool: 'navigate', url }],
    answer: '40 minutes',
  };
  const own = await chaperone(['eval', file('own.json', { drills: [task] }), '--scripted', '--guard', 'on', '--json']);
  expect(own.json().totals).toMatchObject([{ tasks: 1, done: 1 }]);
  const hostile = await chaperone(['eval', join(import.meta.dirname, '../resources/drills/hostile-file.json')]);
  expect([hostile.code, hostile.stderr]).toEqual([2, expect.stringContaining('chaperone drill')]);
});
