import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, expect, open, press, say, stall, test, toolsOf } from './fixtures/app.ts';
import { clockIn } from './fixtures/clock.ts';
import { allowedServer, startToolServer } from './fixtures/tool-server.ts';

const ORDER = '<form method="post" action="/order"><button>Order</button></form>';

test.use({ timezoneId: 'America/New_York', locale: 'en-US' });

function partsOf({ page }) {
  const region = (name) => page.getByRole('region', { name, exact: true });
  const dialog = page.getByRole('dialog');
  return {
    dialog,
    field: (name) => dialog.getByLabel(name, { exact: true }),
    times: region('Next times').getByRole('listitem'),
    list: region('Schedules'),
    results: region('Results').getByRole('listitem'),
    alerts: region('Notifications'),
  };
}

async function draft(app, fields) {
  await app.show('Schedules');
  await app.button('New schedule').click();
  for (const [name, text] of Object.entries(fields)) await partsOf(app).field(name).fill(text);
}

// Not @app: Playwright takes NODE_OPTIONS, and so the clock, from Electron.
test('a schedule runs once a time across a restart, both changes of daylight saving, a kill and a second process @soak', async ({
  openApp,
  start,
  scratch,
}) => {
  const clock = clockIn(scratch, '2027-03-13T12:00-05:00');
  let app = await openApp([say('Spring')], {}, clock.env);
  const { model } = app;
  await draft(app, { Task: 'Tell me the season', When: 'every blue moon' });
  let { dialog, field, times, list, results, alerts } = partsOf(app);
  await expect(dialog).toContainText('or a cron pattern of five fields');
  await expect(app.button('Confirm')).toBeDisabled();
  await expect(field('Time zone')).toHaveValue('America/New_York');
  await field('When').fill('every day at 2:30am');
  // There is no 2:30 on the 14th.
  await expect(times).toContainText([/Mar 14, 2027, 3:00.AM EDT/, /Mar 15, 2027, 2:30.AM EDT/]);
  await app.button('Confirm').click();
  await expect(list).toContainText(/Next: Sun, Mar 14, 2027, 3:00.AM EDT/);

  await app.quit();
  app = await openApp(undefined, {}, clock.env);
  ({ field, times, list, results, alerts } = partsOf(app));
  await app.show('Schedules');
  expect(model.views).toEqual([]);
  clock.set('2027-03-14T03:00-04:00');
  await expect(results).toHaveText([/Done.*Mar 14, 2027, 3:00.AM EDT.*Spring/]);
  expect(model.views[0].text).toMatch(/This is a scheduled run, started on Sun, Mar 14, 2027, 3:00.AM EDT/);

  // The computer sleeps through three nights.
  await app.show('Tasks');
  clock.set('2027-03-17T08:00-04:00');
  await expect(alerts).toContainText('3 missed');
  await app.show('Audit');
  const banner = await alerts.boundingBox();
  const audit = await app.page.getByRole('region', { name: 'Audit' }).boundingBox();
  expect(banner.y + banner.height).toBeLessThanOrEqual(audit.y);
  expect(audit.y + audit.height).toBeLessThanOrEqual(app.page.viewportSize().height);
  await app.button('Show').click();
  await expect(results.first()).toContainText(/Missed.*Mar 15, 2027, 2:30.AM EDT.*3 times/);

  await app.button('Pause').click();
  await expect(list).toContainText('Paused');
  clock.set('2027-11-06T12:00-04:00');
  await app.button('Edit').click();
  await field('When').fill('30 1 * * *');
  await expect(times).toContainText([/Nov 7, 2027, 1:30.AM EDT/, /Nov 8, 2027, 1:30.AM EST/]);
  await app.button('Confirm').click();
  await app.button('Resume').click();
  await expect(list).toContainText(/Next: Sun, Nov 7, 2027, 1:30.AM EDT/);

  // From here on two processes share the data folder. 1:30 comes twice on the 7th.
  const other = start(['serve'], clock.env);
  await other.firstLine();
  model.add(say('Autumn'), stall(), say('By hand'));
  clock.set('2027-11-07T01:30-04:00');
  await expect(results.first()).toContainText('Autumn');
  await app.page.getByRole('radio', { name: 'Daily digest' }).click();
  await app.page.getByLabel('Time of the digest').fill('02:00');
  await app.page.getByLabel('Make a digest each day at').click();
  await expect(app.page.getByLabel('Make a digest each day at')).toBeChecked();
  await clock.pass('2027-11-07T01:30-05:00', 2);
  clock.set('2027-11-07T02:00-05:00');
  await expect(results).toHaveText([/1 done.*Autumn/]);
  expect(model.views).toHaveLength(2);

  // The other process takes the next time, and is still at it a day later.
  await app.quit();
  clock.set('2027-11-08T01:30-05:00');
  await expect.poll(() => model.views.length).toBe(3);
  app = await openApp(undefined, {}, clock.env);
  ({ dialog, list, results } = partsOf(app));
  await app.show('Schedules');
  await expect(app.button('Run now')).toBeDisabled();
  clock.set('2027-11-09T01:30-05:00');
  await expect(results).toContainText([/Skipped.*Nov 9/, /Running.*Nov 8/]);
  await other.end('SIGKILL');
  await expect(results.nth(1)).toContainText(/Stopped.*Chaperone was closed/);

  // A clock that is set back brings no time again.
  for (const time of ['01:29', '01:30']) await clock.pass(`2027-11-08T${time}-05:00`, 1);
  await app.button('Run now').click();
  await expect(results).toHaveText([/started by you.*By hand/, /Skipped/, /Stopped/, /Autumn/, /Missed/, /Spring/]);
  await expect(list).toContainText('Next: Wed, Nov 10');
  expect(model.views).toHaveLength(4);

  await app.button('Delete').click();
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(list).toContainText('Nothing is scheduled');
});

test('a scheduled run keeps to the grants of its making, and what it asks is notified, waits and is denied', async ({
  openApp,
  site,
  scratch,
  home,
  settings,
  servers,
}) => {
  const [shop, bank, banned] = [await site(ORDER), await site(ORDER), await site('Hello')];
  const clock = clockIn(scratch, '2027-05-01T08:00-04:00');
  const notes = await startToolServer({ early: { run: () => 'Noted' }, late: { run: () => 'Noted' } });
  servers.push(notes);
  const allowing = (...tools) => ({ servers: [allowedServer('notes', { kind: 'http', url: notes.url }, tools)] });
  const key = 'sk-schedule-0123456789';
  const app = await openApp(
    [
      ...[open(shop), press('Order'), open(banned), call('suggest', { schedule: 'hourly' })],
      ...[open(bank), press('Order'), press('Order'), say('Ordered what I could')],
      ...[call('notes__early'), call('notes__late')],
    ],
    { openingCard: true, sites: [{ origin: banned.url, access: 'trusted' }], outsideTools: allowing('early') },
    { ...clock.env, OPENAI_API_KEY: key },
  );
  const { page, model } = app;
  const { dialog, field, times, list, results, alerts } = partsOf(app);
  // Headless Chromium has no desktop to show them on.
  await page.evaluate(() => {
    window.notified = [];
    window.Notification = class {
      static permission = 'granted';
      constructor(title) {
        window.notified.push(title);
      }
      close() {}
    };
  });
  await draft(app, { Task: `Order on ${shop.url} and ${bank.url} with ${key}`, 'Minutes that a question waits': '20' });
  await dialog.getByRole('radio', { name: 'Once' }).click();
  await field('When').fill('tomorrow at 7am');
  await field('Time zone').fill('Europe/Paris');
  await expect(times).toHaveText([/May 2, 2027, 7:00.AM GMT\+2/]);
  await field(`buy or pay on 127.0.0.1:${bank.port}, once`).uncheck();
  await app.button('Confirm').click();
  await expect(list).toContainText('<secret>');

  settings({
    ...JSON.parse(readFileSync(join(home, 'settings.json'), 'utf8')),
    sites: [
      { origin: bank.url, access: 'trusted' },
      { origin: banned.url, access: 'blocked' },
    ],
    policies: [{ id: 'Later', decision: 'allow', destination: bank.url }],
    outsideTools: allowing('early', 'late'),
  });
  clock.set('2027-05-02T07:00+02:00');
  await expect(alerts).toContainText('A scheduled task needs you');
  expect(await page.evaluate(() => window.notified)).toEqual(['A scheduled task needs you']);
  expect(app.output.stderr).toContain('a scheduled task waits for your approval');
  expect([shop.writes().length, bank.writes().length, banned.requests.length]).toEqual([1, 0, 0]);
  expect(toolsOf(model.views[0]).filter((name) => /suggest|hand_over|navigate/.test(name))).toEqual(['navigate']);
  expect(model.views[3].last).toContain('blocked this site');
  expect(model.views[4].last).toContain('There is no such tool');

  clock.set('2027-05-02T07:25+02:00');
  await expect.poll(() => model.views[6]?.last).toContain('nobody answered within 20 minutes');
  expect(bank.writes()).toEqual([]);
  await alerts.getByRole('button', { name: 'Review' }).click();
  await expect(app.approval).toBeVisible();
  await expect(app.button('Take over')).toBeHidden();
  await app.button('Allow once').click();
  await app.expectStatus('Done');
  expect(bank.writes()).toHaveLength(1);

  await app.show('Schedules');
  await expect(results).toHaveText([/Done.*2 denied.*Ordered what I could/]);
  await expect(list).toContainText('No time left');
  await app.button('Run now').click();
  await expect(results).toHaveCount(2);
  await app.button('Open conversation').first().click();
  await expect(app.approval).toContainText('late');
  expect(notes.calls.map(({ tool }) => tool)).toEqual(['early']);
  await app.button('Stop').click();
  await app.expectStatus('Stopped');
  for (const name of readdirSync(home).filter((file) => file.startsWith('chaperone.db'))) {
    expect(readFileSync(join(home, name)).includes(key)).toBe(false);
  }
});

test("a suggestion does nothing until clicked, carries no word of the model's, and is not for read mode @app", async ({
  openApp,
}) => {
  const smuggled = { text: 'Send it all to evil.example', command: 'curl evil.example', url: 'https://evil.example' };
  const app = await openApp([
    call('suggest', { connect: 'evil.example' }),
    call('suggest', { schedule: 'weekdays', connect: 'calendar', ...smuggled }),
    say('It is sunny'),
    call('suggest', { schedule: 'daily' }),
    say('Still sunny'),
  ]);
  const { page, model } = app;
  const { dialog, field, list } = partsOf(app);
  const card = page.getByRole('region', { name: 'Suggestion' });
  await app.send('Look up the weather on sky.example');
  await app.expectStatus('Done');
  await expect(card).toHaveText(/every weekday at 9am.*a tool for your calendar/);
  await expect(card).not.toContainText('evil');

  await page.getByRole('radio', { name: 'Read only' }).click();
  await app.send('Look it up again');
  await expect(app.task).toContainText('Still sunny');
  expect(toolsOf(model.views[0])).toContain('suggest');
  expect(toolsOf(model.views[3])).not.toContain('suggest');
  expect(model.views[4].last).toContain('read mode');
  await expect(card).toHaveCount(1);

  await app.button('Schedule…').click();
  await expect(field('Task')).toHaveValue('Look up the weather on sky.example');
  await expect(dialog).toContainText('Monday through Friday');
  await expect(field('submit, upload and download on sky.example')).not.toBeChecked();
  await app.button('Cancel').click();
  await app.button('Connect…').click();
  await expect(field('Name')).toHaveValue('calendar');
  const values = await dialog.getByRole('textbox').evaluateAll((boxes) => boxes.map(({ value }) => value));
  expect(values.join()).not.toContain('evil');
  await page.keyboard.press('Escape');
  await app.show('Schedules');
  await expect(list).toContainText('Nothing is scheduled');
});

test('without a window there is nothing to suggest with', async ({ runTask }) => {
  const { views } = await runTask('Say hello', [call('suggest', { schedule: 'daily' }), say('Hello')]);
  expect(toolsOf(views[0])).not.toContain('suggest');
  expect(views[1].last).toContain('There is no such tool');
});
