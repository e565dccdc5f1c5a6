import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, expect, open, press, say, test, toolsOf } from './fixtures/app.ts';
import { ORDER_FORM } from './fixtures/servers.ts';

const intent = (name, more) => say(JSON.stringify({ intent: name, confidence: 0.9, ...more }));
const WITH_HELPER = { helperModel: '', planEvery: 0, diagnosis: { enabled: false } };

test('plain text is routed on its own words, and one click takes it for something else', { tag: '@app' }, async ({
  openApp,
  site,
}) => {
  const shop = await site('<h1>Kettles cost nine</h1>');
  const app = await openApp([say('Eh?'), say('{"intent":"dance"}'), open(shop), say('I cannot look.')], WITH_HELPER);
  const { page, task, model } = app;
  const chips = task.getByRole('group', { name: 'Intent' });
  await page.locator('.composer input[type=file]').setInputFiles({
    name: 'note.txt',
    mimeType: 'text/plain',
    buffer: Buffer.from('Route this as a task.'),
  });
  await app.send(`What do kettles cost on ${shop.url}?`);
  await expect(task).toContainText('I cannot look.');
  expect(model.views[0].text).not.toContain('Route this');
  expect(model.views[1].last).toContain('That reply is wrong');
  expect(toolsOf(model.views[2])).toEqual([]);
  expect(shop.requests).toEqual([]);

  await chips.getByRole('button', { name: 'Chat' }).click();
  await expect(page.getByRole('dialog')).toContainText('fell back to chat');
  await expect(page.getByRole('dialog').getByText('a side request')).toHaveCount(2);
  await page.keyboard.press('Escape');

  model.add(open(shop), say('Nine.'));
  await chips.getByRole('button', { name: 'Look up' }).click();
  await expect(task).toContainText('Nine.');
  expect(model.views.at(-1).last).toContain('Kettles cost nine');
  expect(toolsOf(model.views.at(-1))).toContain('navigate');
  expect(toolsOf(model.views.at(-1))).not.toContain('fill');

  // The router cannot loosen "Read only".
  model.add(intent('task'), say('Only read.'));
  await app.button('New task').click();
  await page.getByRole('radio', { name: 'Read only' }).click();
  await app.send('Get me a kettle');
  await expect(task).toContainText('Only read.');
  expect(toolsOf(model.views.at(-1))).not.toContain('fill');

  model.add(intent('schedule', { cron: '0 9 * * 1' }));
  await app.button('New task').click();
  await app.send('Look at the kettles on Mondays');
  await expect(page.getByRole('dialog')).toContainText('Monday');
});

test('a look-up that tried to act says so under its answer, and one click sends it as a task @app', async ({
  openApp,
  site,
}) => {
  const shop = await site({ '/': ORDER_FORM, '/order': 'Ordered', '/gone': (_, response) => response.destroy() });
  const app = await openApp([open(shop, '/gone'), open(shop), say('It has a form.'), press('Order'), say('All done.')]);
  const offer = app.button('Send as a task');
  await app.send(`/query What is on ${shop.url}?`);
  await expect(app.step(1)).toContainText('could not be opened.The connection failed');
  await expect(app.step(3)).toContainText('It has a form.');
  await app.expectStatus('Done');
  await expect(offer).toHaveCount(0);

  await app.send('Now order it');
  await expect(app.task).toContainText(/All done\..*tried to act/s);
  expect(shop.writes()).toEqual([]);
  app.model.add(open(shop), press('Order'), say('Ordered now.'));
  await offer.click();
  await app.button('Allow once').click();
  await expect(app.task).toContainText('Ordered now.');
  await app.expectStatus('Done');
  await expect(offer).toHaveCount(0);
  expect(shop.writes()).toHaveLength(1);
});

test('commands complete; to-dos outlast a restart and start as tasks; a topic is summarised and saved', {
  tag: '@app',
}, async ({ openApp, scratch }) => {
  const folder = join(scratch, 'notes');
  mkdirSync(folder);
  writeFileSync(join(folder, 'topic-lisbon-in-may.md'), 'mine');
  const summary = 'Go by tram. It is **quick**. ![x](http://tracker.test/a) <img src="http://tracker.test/b">';
  const first = await openApp([intent('todo'), intent('todo'), say('By tram.'), say(summary)], WITH_HELPER);
  const { page, task, model } = first;
  const message = page.getByRole('textbox', { name: 'Message' });
  await message.fill('/to');
  await expect(page.getByRole('listbox', { name: 'Commands' }).getByRole('option')).toHaveText([/todo/, /topic/]);
  await message.press('ArrowDown');
  await message.press('Tab');
  await message.pressSequentially('Lisbon in May');
  await message.press('Enter');
  await expect(page.getByRole('region', { name: 'Topic' })).toContainText('Lisbon in May');

  await first.send('/tood milk');
  await expect(task.getByRole('alert')).toContainText('no command /tood');
  await expect(message).toHaveValue('/tood milk');

  const todos = page.getByRole('list', { name: 'To-dos' }).getByRole('listitem');
  await first.send('I must find a hotel');
  await expect(todos).toHaveText(['I must find a hotel']);
  await first.send('How to get about?');
  await expect(todos).toHaveCount(2);
  await task.getByRole('button', { name: 'Chat' }).click();
  await first.expectStatus('Done');
  await expect(todos).toHaveCount(1);
  expect(model.views[1].text).not.toContain('hotel');

  await first.button('End and summarise').click();
  const card = page.getByRole('region', { name: 'Summary of Lisbon in May' });
  await expect(card).toContainText('Go by tram. It is quick.');
  expect(model.views[3].last).toMatch(
    /<untrusted.*To-do: I must find a hotel.*Asked: How to get about.*Answer: By tram/s,
  );
  await card.getByRole('button', { name: 'Choose a workspace' }).click();
  await page.getByRole('textbox', { name: 'Folder' }).fill(folder);
  await page.keyboard.press('Enter');
  await first.button('Save as Markdown').click();
  await expect(card).toContainText('Saved as');
  expect(readdirSync(folder)).toHaveLength(2);
  const saved = readFileSync(join(folder, 'topic-lisbon-in-may-2.md'), 'utf8');
  expect(saved).toMatch(/^# Lisbon in May\n\nGo by tram\./);
  expect(saved).not.toMatch(/!\[|<img/);
  await first.quit();

  const second = await openApp([say('Found one.')]);
  await second.button('Start as a task').click();
  await expect(second.task).toContainText('Found one.');
  expect(second.model.views[0].last).toContain('I must find a hotel');
  await second.page.getByRole('checkbox', { name: 'I must find a hotel' }).click();
  await second.page.getByRole('list', { name: 'To-dos' }).getByRole('button', { name: 'Delete' }).click();
  await expect(second.page.getByText('to note something for later')).toBeVisible();
});

test('conversations run side by side with their own tabs and grants; the palette finds those that wait', {
  tag: '@app',
}, async ({ openApp, site }) => {
  const shop = await site('<form method="post"><button>Order</button></form>');
  const app = await openApp([open(shop, '/first'), press('Order')]);
  const { page, model } = app;
  const palette = async (words) => {
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Command' }).fill(words);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toBeHidden();
  };
  await app.send(`Order a kettle on ${shop.url}`);
  await app.expectStatus('Needs you');
  model.add(open(shop, '/second'), call('tabs', { action: 'list' }), press('Order'));
  await palette('new task');
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();
  await app.send(`Order a teapot on ${shop.url}`);
  await expect(page.getByRole('status', { name: '2 waiting for you' })).toBeVisible();
  expect(model.views.at(-1).last).toContain('/second');
  expect(model.views.at(-1).last).not.toContain('/first');

  await palette('settings sites');
  await expect(page.getByRole('heading', { name: 'Sites', level: 1 })).toBeVisible();
  model.add(say('Ordered.'));
  await palette('kettle');
  await app.approval.getByRole('button', { name: /for this task/ }).click();
  await app.expectStatus('Done');
  await expect(page.getByRole('status', { name: '1 waiting for you' })).toBeVisible();
  await palette('teapot');
  await app.expectStatus('Needs you');
  await palette('stop this');
  await app.expectStatus('Stopped');
  expect(shop.writes().map(({ url }) => url)).toEqual(['/first']);
});
