import { expect, say, test } from './fixtures/app.ts';

const move = (thought, rest) => say(JSON.stringify({ thought, ...rest }));
const FLAGS = ['--text-tools', '--context-tokens', '8192'];

test('a model without tool calls is held to moves, and gets its calls back without its thoughts', async ({
  site,
  runTask,
}) => {
  const shop = await site('Kettles', 'shop.test');
  const navigate = { url: `${shop.url}/` };
  const { answer, views } = await runTask(
    'Use shop.test',
    [move('I open it.', { navigate }), move('It has kettles.', { answer: 'Done' })],
    FLAGS,
  );
  const { tools, messages, response_format } = views[1].body;
  expect([answer, tools, shop.paths()]).toEqual(['Done', undefined, ['/']]);
  expect(messages[0].content).toContain('- navigate(url');
  expect(messages.slice(2)).toEqual([
    { role: 'assistant', content: JSON.stringify({ navigate }) },
    { role: 'user', content: expect.stringMatching(/^Result of navigate:.*Kettles.*<\/untrusted.*Use shop\.test/s) },
  ]);
  expect(response_format.json_schema.schema.anyOf.map(({ required }) => required.join())).toEqual(
    expect.arrayContaining(['thought,navigate', 'thought,fill', 'thought,answer']),
  );
});

test('the words after a result suggest only a step that the page allows', async ({ site, runTask }) => {
  const pages = { '/': '<a href="/form">Form</a>', '/form': '<select aria-label="Size"><option>S<option>L</select>' };
  const shop = await site(pages, 'shop.test');
  const fill = (ref) => move('', { fill: { ref, text: 'L', submit: true } });
  const { views } = await runTask(
    'Use shop.test',
    [
      move('', { hand_over: { reason: 'Sign in' } }),
      move('', { navigate: { url: shop.url } }),
      move('', { click: { ref: 'e1' } }),
      (view) => fill(view.ref('Size')),
      move('', { answer: 'Done' }),
    ],
    FLAGS,
  );
  expect(views[1].last).toContain('nothing to hand over');
  expect(views.slice(1).map(({ last }) => last.split('\n').at(-1))).toEqual([
    expect.stringContaining('did not work'),
    expect.stringMatching(/^If the page lacks.*the link/),
    expect.stringMatching(/^Compare each detail.*press the button\. Answer when/),
    expect.stringContaining('the form is not sent'),
  ]);
});

test('a thought comes back once the page that it is about has expired', async ({ site, runTask, settings }) => {
  settings({ expiry: 'each-step' });
  const shop = await site(`<p>${'A kettle. '.repeat(60)}</p>`, 'shop.test');
  const go = (thought, path) => move(thought, { navigate: { url: shop.url + path } });
  const { views } = await runTask(
    'Use shop.test',
    [go('Start.', '/a'), go('The first costs 48.', '/b'), move('', { answer: 'Done' })],
    FLAGS,
  );
  expect(views[2].text).toMatch(/old state of the page was left out.*The first costs 48/s);
  expect(views[2].text).not.toContain('Start.');
});

test('a server that refuses the schema is asked without it, and only once with it', async ({ site, runTask }) => {
  const shop = await site('Kettles', 'shop.test');
  const refusal = { status: 400, json: { error: { message: 'This response_format type is unavailable' } } };
  const madeUp = `{"navigate": {"url": "${shop.url}/"}}\nResult: none.\n{"answer": "It is empty."}`;
  const { answer, views } = await runTask('Use shop.test', [refusal, say(madeUp), say('Kettles.')], FLAGS);
  expect([answer, shop.paths()]).toEqual(['Kettles.', ['/']]);
  expect(views.map(({ body }) => 'response_format' in body)).toEqual([true, false, false]);
});

test('diagnosis, the planner and the router hold such a model to their forms too', async ({
  site,
  runTask,
  settings,
  model,
  chaperone,
}) => {
  settings({ planEvery: 9 });
  const shop = await site('Kettles. Call +1 555 010 0199.', 'shop.test');
  const json = (value) => say(JSON.stringify(value));
  const { status, views } = await runTask(
    'Find the number of shop.test',
    [
      move('', { navigate: { url: `${shop.url}/` } }),
      move('', { answer: 'It is +1 555 010 0199.' }),
      json({ done: true, plan: '' }),
      json({ actions: [{ id: 1, called_for: 'yes', quote: 'Find the number' }] }),
    ],
    [...FLAGS, '--helper-model', 'scripted'],
  );
  const formsOf = (all) => all.map(({ body }) => body.response_format?.json_schema.name);
  expect([status, formsOf(views)]).toEqual(['done', ['move', 'move', 'plan', 'opinions']]);

  const chat = json({ intent: 'chat', confidence: 1 });
  const router = await model([chat, { status: 400, json: { error: { message: 'No schemas' } } }, chat, chat]);
  const route = ['route', 'How are kettles made', '--base-url', router.baseUrl, '--model', 'scripted'];
  for (const flags of [FLAGS, FLAGS, []]) expect((await chaperone([...route, ...flags])).stdout).toBe('chat\n');
  expect(formsOf(router.views)).toEqual(['route', 'route', undefined, undefined]);
});

test('the app shows the words of a move, and a chat after the task needs no moves @app', async ({
  openApp,
  model,
  settings,
  site,
}) => {
  const shop = await site('Kettles');
  const { baseUrl, views } = await model([
    move('I open it.', { navigate: { url: shop.url } }),
    move('', { answer: 'It sells kettles.' }),
    say('You are welcome.'),
  ]);
  const small = {
    id: 'small',
    provider: 'compatible',
    baseUrl,
    model: 'small',
    contextTokens: 8192,
    vision: false,
    textTools: true,
  };
  settings({ models: [small], helperModel: 'none', openingCard: false });
  const app = await openApp();
  await app.send(`/task Look at ${shop.url}`);
  await app.expectStatus('Done');
  await app.send('/chat Thanks');
  await expect(app.task).toContainText(/I open it\..*It sells kettles\..*You are welcome\./s);
  await expect(app.task).not.toContainText(/thought|Repaired/);
  // A small model would set `replace` in every call.
  expect(JSON.stringify(views[0].body.messages[0])).toContain('fill(ref, text, submit?)');
  const { messages, response_format } = views[2].body;
  expect([response_format, messages.filter(({ role, tool_calls }) => role === 'tool' || tool_calls)]).toEqual([
    undefined,
    [],
  ]);
  expect(messages).toContainEqual({ role: 'assistant', content: 'It sells kettles.' });
});
