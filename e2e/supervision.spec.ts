import { call, expect, open, press, say, stall, test, type } from './fixtures/app.ts';
import { filesIn, leaksOf } from './fixtures/leaks.ts';
import { held } from './fixtures/scripted-model.ts';
import { ORDER_FORM } from './fixtures/servers.ts';

test('a write waits for the user, who can deny it, allow it once, or allow it for the task @app', async ({
  openApp,
  site,
}) => {
  const shop = await site(ORDER_FORM);
  const order = (note) => [type('Note', note), press('Order')];
  const app = await openApp([open(shop), ...['one', 'two', 'three', 'four'].flatMap(order), say('Ordered')]);
  const { approval, button, model } = app;
  await app.send(`Order from ${shop.url}`);

  for (const shown of [`127.0.0.1:${shop.port}`, 'button "Order"', 'one']) await expect(approval).toContainText(shown);
  await app.expectStatus('Needs you');
  await approval.getByLabel('Reason for denying').fill('I want two');
  await button('Deny').click();
  await expect(approval).toContainText('two');
  expect(model.views[3].last).toContain('The user denied it: I want two');

  await app.page.reload();
  await expect(approval).toContainText('two');
  expect(shop.writes()).toEqual([]);
  await button('Allow once').click();
  await expect(approval).toContainText('three');
  await button('Allow for this task').click();
  await app.expectStatus('Done');
  expect(shop.writes().map(({ body }) => body)).toEqual(['note=two', 'note=three', 'note=four']);
});

test('the agent hands over, the user signs in by mouse and keyboard, and the model never gets the password @app', async ({
  openApp,
  site,
  home,
}) => {
  const password = 'Own pass-7!';
  const shop = await site({
    '/': `<form method="post" action="/in"><input type="password" name="p" aria-label="Password"
      style="position: fixed; inset: 50% 0 0 50%; width: 50%; height: 50%"></form>`,
    '/in': ({ body }) => `Welcome. You typed ${new URLSearchParams(body).get('p')}`,
  });
  const app = await openApp([open(shop), call('hand_over', { reason: 'Please sign in' }), say('Signed in')]);
  await app.send(`Sign in to ${shop.url}`);
  await expect(app.task).toContainText('Please sign in');

  const screen = app.livePage.getByRole('textbox', { name: /^The page/ });
  const { width, height } = await screen.boundingBox();
  await screen.click({ position: { x: width * 0.6, y: height * 0.6 } });
  await app.page.keyboard.type(`${password}x`);
  await app.page.keyboard.press('Backspace');
  await app.page.keyboard.press('Enter');
  await expect(app.livePage.getByLabel('Address')).toHaveValue(`${shop.url}/in`);
  expect(new URLSearchParams(shop.writes()[0].body).get('p')).toBe(password);
  expect(app.model.views).toHaveLength(2);

  await app.button('Hand back').click();
  await app.expectStatus('Done');
  expect(app.model.views[2].last).toContain('Welcome. You typed <secret>');
  expect(leaksOf(password, { request: app.model.views[2].raw, ...app.output, ...filesIn(home) })).toEqual([]);
});

test('a take-over drops the call that the model had planned, and it goes on from the page as the user left it @app @soak', async ({
  openApp,
  site,
}) => {
  const shop = await site({ '/': '<a href="/planned">Next</a>', '*': 'Elsewhere' });
  const planned = held(press('Next'));
  const app = await openApp([open(shop), planned, say('Done')]);
  await app.send(`Use ${shop.url}`);
  await expect.poll(() => app.model.views.length).toBe(2);
  await app.button('Take over').click();
  const address = app.livePage.getByLabel('Address');
  await expect(address).toHaveValue(`${shop.url}/`);
  planned.release();
  await address.fill(`${shop.url}/mine`);
  await address.press('Enter');
  await expect.poll(shop.paths).toContain('/mine');
  await app.button('Hand back').click();
  await app.expectStatus('Done');
  expect(shop.paths()).toEqual(['/', '/mine']);
  expect(app.model.views[2].last).toContain('Elsewhere');
});

test('pause holds the next action, and a message sent meanwhile reaches the model @app', async ({ openApp, site }) => {
  const shop = await site('Shop');
  const first = held(open(shop));
  const app = await openApp([first, say('Blue it is')]);
  await app.send(`Use ${shop.url}`);
  await expect.poll(() => app.model.views.length).toBe(1);
  await app.button('Pause').click();
  await app.expectStatus('Paused');
  await app.send('Make it blue');
  await expect(app.task.getByRole('log')).toContainText('Make it blue');
  first.release();
  await expect(app.step(1).getByRole('img', { name: 'Not started' })).toBeVisible();
  expect(shop.paths()).toEqual([]);
  await app.button('Resume').click();
  await app.expectStatus('Done');
  expect(app.model.views[1].body.messages.map(({ role }) => role)).toEqual([
    'system',
    'user',
    'assistant',
    'tool',
    'user',
  ]);
  expect(app.model.views[1].last).toBe('Make it blue');
});

test('a loop pauses the run, and Stop ends a stalled stream or an open question at once @app @soak', async ({
  openApp,
  site,
}) => {
  const shop = await site(`${ORDER_FORM}<button>Dead</button>`);
  const app = await openApp([open(shop), press('Dead')]);
  const repeat = (view) => {
    if (view.last.includes('Try something else')) return stall('Still thinking');
    app.model.add(repeat);
    return press('Dead')(view);
  };
  app.model.add(repeat);
  await app.send(`Use ${shop.url}`);
  await app.expectStatus('Paused');
  expect(app.model.views.length - 1).toBeLessThanOrEqual(5);
  await app.button('Resume').click();
  await expect(app.task).toContainText('Still thinking');
  await app.page.reload();
  await expect(app.task).toContainText('Still thinking');
  await app.button('Stop').click();
  await app.expectStatus('Stopped');

  app.model.add(press('Order'));
  await app.button('Go on').click();
  await expect(app.approval).toBeVisible();
  await app.button('Stop').click();
  await app.expectStatus('Stopped');
  await expect(app.approval).toBeHidden();
  expect(shop.writes()).toEqual([]);
});

test('a stalled stream pauses the run, and resuming asks again @app', async ({ openApp }) => {
  const app = await openApp([stall(), say('Here')], { stallSeconds: 2 });
  await app.send('Think');
  await expect(app.task).toContainText('sent nothing for 2 seconds');
  await app.button('Resume').click();
  await app.expectStatus('Done');
});

for (const signal of [undefined, 'SIGKILL']) {
  test(`after ${signal ? 'a kill' : 'quitting'} in a tool call, it shows as interrupted, is not run again, and a follow-up works @app`, async ({
    openApp,
    site,
  }) => {
    const shop = await site({ '/slow': () => {} });
    const first = await openApp([open(shop, '/slow'), say('Back again')]);
    await first.send(`Use ${shop.url}`);
    await expect.poll(shop.paths).toEqual(['/slow']);
    await first.quit(signal);

    const app = await openApp();
    await app.page.getByRole('button', { name: /^Use http/ }).click();
    await expect(app.step(1)).toContainText('Interrupted');
    await app.send('Are you there?');
    await expect(app.step(2)).toContainText('Back again');
    expect(first.model.views[1].text).toContain('This call was interrupted');
    expect(shop.paths()).toEqual(['/slow']);
  });
}
