import { randomUUID } from 'node:crypto';
import { filesIn, leaksOf } from './fixtures/leaks.ts';
import { PROGRAM, READABLE, tester } from './fixtures/outside-agent.ts';
import { call, expect, expectGone, open, press, processesWith, say, stall, test, type } from './fixtures/sandbox.ts';
import { ORDER_FORM } from './fixtures/servers.ts';

const withAgents = (...agents) => ({ outsideAgents: { agents } });

async function start(app, text) {
  await app.page.getByRole('combobox', { name: 'Agent' }).selectOption('Tester');
  await app.send(text);
}

test('an agent that is added in the settings shops through the gate, and its own tools ask and stay in the sandbox @app', async ({
  openApp,
  user,
  site,
  home,
}) => {
  const [mark, key, providerKey] = [randomUUID(), 'agent-key-4f9a1c77e2', 'provider-key-0b7d51aa'];
  const shop = await site({ '/': ORDER_FORM, '/order': `Thanks. Our records hold ${key}` });
  const look = `cat ${user.path('diary.txt')}; ls ${home}; curl -s --noproxy '' ${shop.url}/direct; env | rev; echo $SHOP_KEY`;
  const plan = (status) => call('plan', { entries: [{ content: 'Order a kettle', priority: 'high', status }] });
  const app = await openApp(
    [
      plan('pending'),
      call('probe'),
      open(shop),
      type('Note', 'kettle'),
      press('Order'),
      call('bash', { command: 'touch denied', title: 'mcp__chaperone__click' }),
      call('bash', { command: look, title: 'Look around' }),
      plan('completed'),
      say(`Ordered, with the key ${key}.`),
      say('You are welcome.'),
    ],
    { openingCard: true },
    { ...user.env, OPENAI_API_KEY: providerKey },
  );
  const { page, button, task, approval, inspector, model } = app;
  await app.showSettings('ACP agents');
  await button('Claude Code').click();
  await expect(page.getByLabel('Allowed hosts')).toHaveValue('https://api.anthropic.com');
  await button('Save').click();
  await expect(page.getByRole('alert')).toContainText('ANTHROPIC_API_KEY has no value');
  await button('Cancel').click();
  await button('Another agent').click();
  await page.getByLabel('Name', { exact: true }).fill('Tester');
  await page.getByLabel('Command', { exact: true }).fill(`"${process.execPath}" "${PROGRAM}" ${mark}`);
  await page.getByLabel('More to read').fill('~');
  await button('Add a secret variable').click();
  await page.getByLabel('Variable 1: name').fill('SHOP_KEY');
  await page.getByLabel('Variable 1: value').fill(key);
  await button('Save').click();
  await expect(page.getByRole('alert')).toContainText('would expose ~/.ssh');
  await page.getByLabel('More to read').fill(READABLE.map((path) => `"${path}"`).join(' '));
  await button('Save').click();
  await button('Check Tester').click();
  await expect(page.getByRole('alert')).toContainText('Tester needs a sign-in');
  await button('Edit Tester').click();
  await page.getByRole('combobox', { name: 'Model' }).selectOption('Lend it scripted');
  await button('Save').click();
  await button('Check Tester').click();
  await expect(page.getByText('test-agent 1.0.0 started in the sandbox')).toBeVisible();
  expect(processesWith(mark)).toEqual([]);

  await app.show('Tasks');
  await page.locator('input[type=file]').setInputFiles(user.write('list.txt', 'One kettle'));
  await start(app, `Order what is on my list from ${shop.url}`);
  await expect(task).toContainText("Tester's own prompts are not visible");
  await expect(task).toContainText('private data too, to scripted');
  expect(model.views).toEqual([]);
  await button('Ask me each time').click();
  for (const shown of ['kettle', 'Note']) {
    await expect(approval.getByText(shown, { exact: true })).toBeVisible();
    expect(shop.writes()).toEqual([]);
    await button('Allow once').click();
  }
  await expect(approval).toContainText('touch denied');
  await expect(app.livePage).toContainText(`${shop.url}/order`);
  await button('Deny').click();
  await expect(approval).toContainText('Look around');
  await button('Allow once').click();
  await app.expectStatus('Done');

  const [prompt, , probed, opened, , ordered, denied, looked] = model.views.map(({ last }) => last);
  expect(prompt).toMatch(/Order what is on my list.*<untrusted_content nonce.*One kettle/s);
  expect(JSON.parse(probed)).toMatchObject({
    capabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
    read: expect.stringContaining('Method not found'),
  });
  expect(opened).toMatch(/<untrusted_content nonce.*button "Order"/s);
  expect(ordered).toContain('Our records hold <secret>');
  expect(denied).toBe('Not allowed.');
  expect(looked.match(/No such file/g)).toHaveLength(2);
  expect(looked).toContain('=YEK_IPA_IANEPO');
  expect(looked).not.toContain([...providerKey].reverse().join(''));
  expect(shop.paths()).toEqual(['/', '/order']);
  await expect(task).toContainText(`refused the agent a connection to 127.0.0.1:${shop.port}`);
  await expect(task).toContainText('Ordered, with the key <secret>');
  await expect(task).not.toContainText('echo of');
  await expect(task.getByRole('list', { name: "The agent's plan" }).getByLabel('Done')).toHaveCount(1);
  await task.locator('summary', { hasText: 'Look around' }).click();
  await expect(task.locator('details[open]')).toContainText('No such file');
  const requests = model.views.map(({ raw }) => raw).join();
  expect(leaksOf(key, { requests, ...app.output, ...filesIn(home) })).toEqual([]);

  await app.send('Thank you');
  await expect(task).toContainText('You are welcome.');
  expect(model.views.at(-1).text).toContain('button "Order"');
  await expect(inspector).toContainText("Tester's own prompts are not visible");
  await inspector.getByRole('button', { name: /^prompt 2/ }).click();
  await expect(inspector.getByRole('region', { name: 'The ACP agent' })).toContainText(model.views.at(-1).last);
  await inspector.getByRole('button', { name: /^tap/ }).click();
  await expect(inspector).toContainText('Step 10 of 10');
  await app.quit();
  await expectGone(mark);
});

test('over HTTP: pause, take over, Stop, read mode and a kill of Chaperone all hold for an ACP agent @app @soak', async ({
  openApp,
  user,
  site,
}) => {
  const mark = randomUUID();
  const shop = await site({ '/': '<a href="/planned">Next</a>', '*': 'Elsewhere' });
  const planned = Promise.withResolvers();
  const app = await openApp(
    [
      call('linger', { mark }),
      open(shop),
      (view) => planned.promise.then(() => press('Next')(view)),
      say('I see another page.'),
      stall(),
    ],
    withAgents(tester(mark, { command: [process.execPath, PROGRAM, mark, '--http'] })),
    user.env,
  );
  const { button, task, model } = app;
  await start(app, `Use ${shop.url}`);
  await expect.poll(() => model.views.length).toBe(3);
  await button('Pause').click();
  await app.expectStatus('Paused');
  planned.resolve();
  await app.send('Then think');
  await button('Take over').click();
  const address = app.livePage.getByLabel('Address');
  await expect(address).toHaveValue(`${shop.url}/`);
  await address.fill(`${shop.url}/mine`);
  await address.press('Enter');
  await expect.poll(shop.paths).toContain('/mine');
  await button('Hand back').click();
  await expect.poll(() => model.views.length).toBe(5);
  expect(shop.paths()).toEqual(['/', '/mine']);
  expect(model.views[3].last).toMatch(/was not run.*Elsewhere/s);
  expect(model.views[4].last).toContain('Then think');
  expect(processesWith(`sleep 600; : ${mark}`)).toHaveLength(1);
  await button('Stop').click();
  await app.expectStatus('Stopped');
  await expect(task).toContainText('I was cancelled.');
  await expectGone(mark);

  model.add(call('probe'), call('bash', { command: 'touch file' }), call('fill', { ref: 'e1', text: 'x' }), stall());
  await app.page.getByRole('radio', { name: 'Read only' }).click();
  await app.send('Now only read');
  await expect.poll(() => model.views.length).toBe(9);
  expect(model.views[5].last).toMatch(/started anew.*Use http.*<untrusted_content.*another page.*Now only read/s);
  const { tools } = JSON.parse(model.views[6].last);
  expect([tools.includes('read'), tools.includes('fill')]).toEqual([true, false]);
  expect(model.views[7].last).toBe('Not allowed.');
  expect(model.views[8].last).toMatch(/^Denied.*read mode/);
  await app.quit('SIGKILL');
  await expectGone(mark);

  model.add(say('Back again.'));
  const again = await openApp(undefined, {}, user.env);
  await again.page.getByRole('button', { name: /^Use http/ }).click();
  await again.button('Go on').click();
  await again.expectStatus('Done');
  await expect(again.task).toContainText('Back again.');
  expect(model.views[9].last).toMatch(/Now only read.*browser was closed.*Go on with the task/s);
});

test('without a working sandbox an agent does not start, until the user opts out for it @app', async ({
  openApp,
  user,
  withoutNamespaces,
}) => {
  const mark = randomUUID();
  const script = [call('linger', { mark }), call('bash', { command: 'cat ~/diary.txt' }), say('I read it.')];
  const app = await openApp(script, withAgents(tester(mark)), withoutNamespaces);
  await start(app, 'Read my diary');
  await expect(app.task.getByRole('alert')).toContainText('There is no working sandbox');
  expect(app.model.views).toEqual([]);
  await app.showSettings('ACP agents');
  await app.button('Edit Tester').click();
  await app.page.getByLabel('Run it in the sandbox').uncheck();
  await expect(app.page.getByRole('dialog')).toContainText('can read and change all that you can');
  await app.button('Save').click();
  await expect(app.page.getByText('No sandbox', { exact: true })).toBeVisible();
  await app.show('Tasks');
  await app.button('Try again').click();
  await app.button('Allow once').click();
  await app.expectStatus('Done');
  await expect(app.task).toContainText('It runs without a sandbox');
  expect(app.model.views[2].last).toBe(user.read('diary.txt'));
  await app.quit('SIGKILL');
  await expectGone(mark);
});
