import { expect, say, test } from './fixtures/index.ts';

const reply = (intent, confidence, more) => say(JSON.stringify({ intent, confidence, ...more }));

async function routeWith({ chaperone, model }, replies) {
  const { baseUrl, views } = await model(replies);
  const { json, stderr } = await chaperone(['route', 'The kettle', '--json', '--base-url', baseUrl, '--model', 'm']);
  return { route: json(), stderr, views };
}

test('a guess of the helper model is taken from a confidence of 0.6, and below that falls back to chat', async ({
  chaperone,
  model,
}) => {
  const [sure, unsure] = await Promise.all(
    [0.6, 0.59].map((confidence) => routeWith({ chaperone, model }, [reply('task', confidence)])),
  );
  expect(sure).toMatchObject({ route: { intent: 'task', by: 'model' }, stderr: '' });
  expect(unsure).toMatchObject({
    route: { intent: 'chat', by: 'fallback', confidence: 0.59 },
    stderr: 'chaperone: The helper model was unsure: it guessed task.\n',
    views: { length: 1 },
  });
});

test('a helper model that is overloaded for a moment is asked again', async ({ chaperone, model }) => {
  const overloaded = { status: 503, json: { error: { message: 'Overloaded' } } };
  expect(await routeWith({ chaperone, model }, [overloaded, reply('todo', 0.9)])).toMatchObject({
    route: { intent: 'todo', by: 'model' },
    views: { length: 2 },
  });
});

test('a schedule with both `trigger_at` and `cron` is sent back once, and then refused', async ({
  chaperone,
  model,
}) => {
  const cron = '0 9 * * 1';
  const both = reply('schedule', 0.9, { cron, trigger_at: '2031-05-01T09:00:00Z' });
  const [mended, refused] = await Promise.all(
    [reply('schedule', 0.9, { cron }), both].map((second) => routeWith({ chaperone, model }, [both, second])),
  );
  expect(mended.views[1].last).toContain('give trigger_at or cron, never both');
  expect([mended.route.intent, mended.route.cron, mended.route.trigger_at]).toEqual(['schedule', cron, undefined]);
  expect(refused).toMatchObject({
    route: { intent: 'chat', by: 'fallback' },
    stderr: expect.stringContaining('never both'),
  });
  expect([refused.route.cron, refused.route.trigger_at, refused.views.length]).toEqual([undefined, undefined, 2]);
});

test('`route` prints an intent, and stores nothing', async ({ chaperone, model }) => {
  const { baseUrl, views } = await model([reply('schedule', 0.9, { trigger_at: '2031-05-01T09:00:00Z' })]);
  const flags = ['--json', '--base-url', baseUrl, '--model', 'scripted'];
  const [asked, ruled, wrong] = await Promise.all(
    ['Remind me in May', '/todo milk', '/tood'].map((text) => chaperone(['route', text, ...flags])),
  );
  expect(asked.json()).toMatchObject({ intent: 'schedule', trigger_at: '2031-05-01T09:00:00Z' });
  expect(ruled.json()).toMatchObject({ intent: 'todo', text: 'milk' });
  expect(wrong.code).toBe(2);
  expect(views.map(({ last }) => last)).toEqual(['Remind me in May']);
  expect((await chaperone(['list', '--json'])).json()).toEqual([]);
});
