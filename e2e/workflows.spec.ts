import { existsSync, readFileSync } from 'node:fs';
import { call, expect, open, press, say, test, type } from './fixtures/app.ts';
import { connectTo } from './fixtures/window-client.ts';

const ROWS = {
  table: (rows) =>
    `<table>${rows.map(([name, form]) => `<tr><td>${name}<td>${name.length}.50<td>${form}`).join('')}</table>`,
  cards: (rows) =>
    rows
      .map(([name, form]) => `<div class="card"><h3>${name}</h3><div><i>${name.length}.50</i>${form}</div></div>`)
      .join(''),
};

/** A basket whose rows all have a button called Remove. */
async function startBasket(site, host?) {
  const ids = { Lamp: 1, Desk: 2, Chair: 3, 'Lamp shade': 4 };
  const basket = { items: ['Lamp', 'Desk', 'Chair'], look: 'table', label: 'Remove', verb: 'remove', more: '' };
  const form = (name) =>
    `<form method="post" action="/items/${ids[name]}/${basket.verb}">${basket.more}<button>${basket.label}</button></form>`;
  const server = await site(
    {
      '/': () =>
        `<a href="/help">Help</a><p>Items left: ${basket.items.length}</p>${ROWS[basket.look](basket.items.map((name) => [name, form(name)]))}`,
      '/help': '<p>No help.</p>',
      '*': ({ url }, response) => {
        basket.items = basket.items.filter((name) => ids[name] !== Number(url.split('/')[2]));
        response.writeHead(303, { location: '/' }).end();
      },
    },
    host,
  );
  return Object.assign(basket, server, { sent: () => server.writes().map(({ url }) => url) });
}

const remove = (name) => (view) =>
  call('click', {
    ref: [...view.text.matchAll(new RegExp(`${name}\\b[^"]{0,20}"Remove" \\[ref=(\\w+)`, 'g'))].at(-1)[1],
  });

test('a replay finds like-named buttons by their rows', async ({ site, runTask, start }) => {
  const basket = await startBasket(site);
  basket.items = ['Lamp', 'Desk'];
  const { id } = await runTask(
    `Empty the basket at ${basket.url}`,
    [open(basket), remove('Lamp'), remove('Desk'), say('Empty')],
    ['--allow', basket.url],
  );
  Object.assign(basket, { items: ['Chair', 'Desk', 'Lamp shade', 'Lamp'], look: 'cards' });
  const client = await connectTo(start(['serve']));
  const replay = await client.ask('replay.start', { id });
  const ended = Promise.withResolvers();
  client.on('logged', ({ event }) => {
    if (event.decision === 'ask') void client.ask('tasks.answer', { ...replay, question: event.seq, choice: 'once' });
    if (event.type === 'run-ended') ended.resolve(event);
  });
  await client.ask('tasks.follow', replay);
  expect(await ended.promise).toMatchObject({ status: 'done' });
  expect(basket.items).toEqual(['Chair', 'Lamp shade']);
});

test('a card that only mentions an item is not that item’s @soak', async ({ site, runTask, chaperone }) => {
  let cards = { Lamp: 'Bright', Desk: 'Wide' };
  const card = ([name, text]) =>
    `<section><h2>${name}</h2><p>${text}</p><form method="post" action="/items/${name}"><button>Remove</button></form></section>`;
  const shop = await site({ '/': () => Object.entries(cards).map(card).join(''), '*': 'Removed' });
  const script = [open(shop), remove('Bright'), say('Done')];
  const { id } = await runTask(`Remove the Lamp at ${shop.url}`, script, ['--allow', shop.url]);
  await chaperone(['workflow', 'save', id, 'drop', '--param', 'item=Lamp']);
  const run = () => chaperone(['workflow', 'run', 'drop', '--param', 'item=Chair']);
  cards = { Desk: 'Goes with <i>Chair</i>', Shelf: 'Tall' };
  expect((await run()).stderr).toContain('the page has no button "Remove" in the row of "Chair" now');
  cards = { ...cards, Chair: 'Soft' };
  expect((await run()).code).toBe(0);
  expect(shop.writes().map(({ url }) => url)).toEqual(['/items/Lamp', '/items/Chair']);
});

test('a workflow runs with other values, and makes only the recorded write @soak', async ({
  site,
  runTask,
  chaperone,
  resolveFlags,
  model,
  file,
}) => {
  test.slow();
  const basket = await startBasket(site, 'shop.test');
  const script = [
    open(basket),
    press('Help'),
    call('history', { action: 'back' }),
    call('snapshot'),
    remove('Lamp'),
    say('There are 2 left.'),
  ];
  const { id } = await runTask(`Remove the Lamp at ${basket.url}`, script, ['--allow', basket.url]);
  expect(await chaperone(['workflow', 'save', id, 'drop', '--param', 'item=Sofa'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('These would do: "Lamp"'),
  });
  const saved = await chaperone(['workflow', 'save', id, 'drop', '--param', 'item=Lamp']);
  expect(saved.stdout).toContain('2. click button "Remove" in the row of "{{item}}"');
  expect(saved.stdout).toContain('POST http://shop.test/items/*/remove, once');
  const run = async (changes, flags = [], name = 'drop') => {
    Object.assign(basket, {
      items: ['Desk', 'Lamp shade', 'Chair'],
      label: 'Remove',
      verb: 'remove',
      more: '',
      ...changes,
    });
    const before = basket.sent().length;
    const ran = await chaperone([
      'workflow',
      'run',
      name,
      '--json',
      '--param',
      'item=Chair',
      ...resolveFlags(),
      ...flags,
    ]);
    return { ...ran.json(), code: ran.code, sent: basket.sent().slice(before) };
  };
  expect(await run({ items: ['Chair', 'Desk'] })).toMatchObject({
    code: 0,
    status: 'done',
    answer: 'Items left: 1',
    denied: [],
    sent: ['/items/3/remove'],
  });

  const twice = await run({ items: ['Chair', 'Chair'] });
  expect(twice).toMatchObject({ code: 1, status: 'failed', sent: [] });
  expect(twice.reason).toBe(
    'The workflow stopped at step 2 (click): the page has 2 of button "Remove" in the row of "Chair" now, and had 1.',
  );
  expect(existsSync(twice.picture)).toBe(true);
  const refused = {
    status: 'failed',
    sent: [],
    denied: [{ reason: expect.stringContaining('not one that the workflow was granted') }],
  };
  expect(await run({ verb: 'buy' })).toMatchObject(refused);
  expect(await run({ more: '<input type="hidden" name="everything" value="1">' })).toMatchObject(refused);

  // A model may point at the renamed button of another row: the recorded row still decides.
  const repairer = await model([(view) => say(JSON.stringify({ ref: view.text.match(/"Take out" \[ref=(\w+)/)[1] }))]);
  const repaired = await run({ label: 'Take out' }, [
    '--base-url',
    repairer.baseUrl,
    '--model',
    'scripted',
    '--keep-repairs',
  ]);
  expect(repaired).toMatchObject({ status: 'done', sent: ['/items/3/remove'] });

  const exported = JSON.parse((await chaperone(['workflow', 'export', 'drop'])).stdout);
  expect(exported.steps[1].control).toEqual({ role: 'button', name: 'Take out', row: ['{{item}}'] });
  const again = { ...exported.steps[1], control: { ...exported.steps[1].control, row: ['Desk'] } };
  await chaperone([
    'workflow',
    'import',
    file('two.json', { ...exported, name: 'two', isGranted: true, steps: [...exported.steps, again] }),
  ]);
  expect(await run({ label: 'Take out' }, [], 'two')).toMatchObject({ status: 'failed', sent: [] });
  await chaperone(['workflow', 'grant', 'two']);
  expect(await run({ label: 'Take out' }, [], 'two')).toMatchObject({
    sent: ['/items/3/remove'],
    denied: [{ reason: expect.stringContaining('as often as it was granted') }],
  });
});

test('a table that was cut off goes on without repeating a write, and secrets stay placeholders @soak', async ({
  site,
  runTask,
  chaperone,
  start,
  resolveFlags,
  file,
}) => {
  test.slow();
  const password = `pw-${crypto.randomUUID()}`;
  let [ticket, onNote] = [7001, () => {}];
  const desk = await site(
    {
      '/': ({ headers }) =>
        headers.cookie
          ? `<p>Next ticket: T-${ticket}</p><form method="post" action="/notes"><input aria-label="Ticket" name="t"><input aria-label="Note" name="n"><button>Save</button></form>`
          : '<form method="post" action="/login"><input type="password" aria-label="Password" name="password"><button>Sign in</button></form>',
      '/login': (_, response) =>
        void response.writeHead(303, { location: '/', 'set-cookie': 'session=1; Max-Age=999' }).end(),
      '/notes': async ({ body }) => {
        ticket++;
        await onNote(body);
        return 'Saved';
      },
    },
    'desk.test',
  );
  const secrets = ['--secrets', file('secrets.json', [{ name: 'desk', value: password, origins: [desk.url] }])];
  const script = [
    open(desk),
    type('Password', '<secret>desk</secret>'),
    press('Sign in'),
    type('Ticket', 'T-7001'),
    type('Note', 'Hello'),
    press('Save'),
    say('Saved'),
  ];
  const { id } = await runTask(`Sign in to ${desk.url} and note "Hello" on the next ticket`, script, [
    '--allow',
    desk.url,
    ...secrets,
  ]);
  const saved = await chaperone(['workflow', 'save', id, 'note', '--param', 'text=Hello', '--json']);
  expect(saved.stdout).toContain('<secret>desk</secret>');
  expect(saved.stdout).not.toContain(password);

  const args = (rows) => [
    'workflow',
    'run',
    'note',
    '--json',
    '--csv',
    file('rows.csv', rows),
    ...secrets,
    ...resolveFlags(),
  ];
  expect((await chaperone(args('text\nfine\n<secret>desk</secret>'))).stderr).toContain(
    'Row 2: The value of "text" holds a secret',
  );
  const rows = '\ufeffText;Remark\r\n"a; b";x\r\nsecond;\r\nthird;\r\n';
  const first = start(args(rows));
  onNote = (body) => body.includes('second') && first.end('SIGKILL');
  await first.ended;
  const second = await chaperone(args(rows));
  expect(second.json().map(({ status }) => status)).toEqual(['done', 'skipped', 'done']);
  expect(desk.writes().flatMap(({ url, body }) => (url === '/notes' ? body : []))).toEqual([
    't=T-7001&n=Hello',
    't=T-7002&n=a%3B+b',
    't=T-7003&n=second',
    't=T-7004&n=third',
  ]);
});

test('a task is saved in the app, and runs from there, the composer, a table and a schedule @app @soak', async ({
  openApp,
  site,
  file,
}) => {
  test.slow();
  const basket = await startBasket(site);
  basket.items = ['Lamp', 'Desk', 'Chair', 'Lamp shade'];
  const app = await openApp([open(basket), remove('Lamp'), say('There are 3 left.')]);
  const { page, button } = app;
  await app.send(`Remove the Lamp at ${basket.url}`);
  await button('Allow once').click();
  await app.expectStatus('Done');
  await button('More').click();
  await page.getByRole('menuitem', { name: 'Save as workflow' }).click();
  await page.getByLabel('Name', { exact: true }).fill('Drop an item');
  await expect(page.getByLabel('Text of parameter 1')).toHaveValue('Lamp');
  await page.getByLabel('Name of parameter 1').fill('item');
  await expect(page.getByRole('region', { name: 'Grants' })).toContainText('/items/*/remove, once');
  await button('Save').click();

  await page.getByRole('form', { name: 'Run' }).getByLabel('item').fill('Lamp');
  await button('Run').click();
  await expect(app.task).toContainText('the page has no button "Remove" in the row of "Lamp" now');
  await expect(page.getByAltText('The page where it stopped')).toBeVisible();
  await button('New task').click();
  await app.send('/run drop an item item=Lamp shade');
  await expect(app.task).toContainText('Items left: 2');
  await button('Show the workflow').click();
  await page.getByLabel('Table').setInputFiles(file('rows.csv', 'item\nDesk\n'));
  await expect(button('Run 1 row')).toBeEnabled();
  await button('Run 1 row').click();
  await expect(page.getByRole('region', { name: 'Results' })).toContainText('Items left: 1');

  await page.getByRole('form', { name: 'Run' }).getByLabel('item').fill('Chair');
  await button('Schedule…').click();
  await button('Confirm').click();
  await button('Run now').click();
  await expect(page.getByRole('region', { name: 'Results' })).toContainText('Items left: 0');
  expect(app.model.views).toHaveLength(3);
});

test('in the app a workflow is imported, granted, repaired, edited, exported and deleted @app', async ({
  openApp,
  site,
  file,
}) => {
  test.slow();
  const basket = await startBasket(site);
  basket.label = 'Take out';
  const app = await openApp([(view) => say(JSON.stringify({ ref: view.text.match(/"Take out" \[ref=(\w+)/)[1] }))]);
  const { page, button } = app;
  const region = (name) => page.getByRole('region', { name, exact: true });
  const saved = async (name) => {
    const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
    return readFileSync(await download.path(), 'utf8');
  };
  const workflow = {
    format: 1,
    name: 'Drop',
    parameters: [{ name: 'item', default: 'Desk' }],
    steps: [
      { tool: 'navigate', input: { url: basket.url } },
      { tool: 'click', control: { role: 'button', name: 'Remove', row: ['{{item}}'] } },
    ],
    grants: [{ kind: 'site', origin: basket.url }],
    writes: [{ action: 'form', method: 'POST', origin: basket.url, path: '/items/*/remove', fields: [], count: 1 }],
    isGranted: true,
  };
  await app.show('Workflows');
  await page.getByLabel('Workflow file').setInputFiles(file('bad.json', { ...workflow, steps: [{ tool: 'shell' }] }));
  await expect(page.getByText('there is no browser action "shell"')).toBeVisible();
  await page.getByLabel('Workflow file').setInputFiles(file('drop.json', workflow));
  await expect(region('Workflow')).toContainText('This workflow has no grants');
  await button('Give these grants').click();
  await button('Take the grants back').waitFor();
  await button('Run').click();
  await app.expectStatus('Done');
  expect(basket.sent()).toEqual(['/items/2/remove']);
  await button('Show the workflow').click();
  await expect(region('Results')).toContainText('“Remove” is now button “Take out”');
  await button('Keep the repair').click();
  await expect(region('Steps')).toContainText('click button "Take out" in the row of');
  await expect(button('Keep the repair')).toBeHidden();

  const editor = page.getByRole('dialog').getByRole('textbox');
  async function edit(change) {
    await button('Edit').click();
    await editor.fill(JSON.stringify(change(JSON.parse(await editor.inputValue()))));
    await button('Save').click();
  }
  await edit((now) => ({ ...now, steps: [] }));
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('steps');
  await expect(editor).toHaveValue(/"steps":\[\]/);
  await button('Cancel').click();
  await edit((now) => ({ ...now, steps: [...now.steps, { tool: 'read', as: 'left', line: 'Items left: {{left}}' }] }));
  await expect(region('Steps').getByRole('listitem')).toHaveCount(3);
  await page.getByLabel('Table').setInputFiles(file('rows.csv', 'item\nLamp\nChair\n'));
  await button('Run 2 rows').click();
  await expect(region('Results')).toContainText('left: 0', { timeout: 60_000 });
  expect([basket.items, app.model.views.length]).toEqual([[], 1]);
  expect(await saved('Save as CSV')).toMatch(/,1,Lamp,done,left: 1\s+\S+,2,Chair,done,left: 0/);

  await edit((now) => ({ ...now, writes: [{ ...now.writes[0], count: 2 }] }));
  await expect(region('Workflow')).toContainText('This workflow has no grants');
  const exported = JSON.parse(await saved('Export'));
  expect(exported).toMatchObject({ steps: [{}, { control: { name: 'Take out' } }, {}], writes: [{ count: 2 }] });
  expect(exported).not.toHaveProperty('isGranted');
  await button('Delete').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(region('Workflow')).toContainText('No workflows yet');
});
