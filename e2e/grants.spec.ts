import { expect, open, press, say, test, type } from './fixtures/app.ts';

const ORDER = '<form method="post" action="/order"><input aria-label="Code" name="code"><button>Order</button></form>';

test('one opening card grants what a task needs, and a grant that is taken back asks again @app', async ({
  openApp,
  site,
}) => {
  const [mail, shop] = [await site('Voucher K-7'), await site(ORDER)];
  const [atMail, atShop] = [mail, shop].map(({ port }) => `127.0.0.1:${port}`);
  const app = await openApp(
    [open(mail), open(shop), type('Code', 'K-7'), press('Order'), say('Ordered'), type('Code', 'again'), say('No')],
    { openingCard: true },
  );
  await app.send(`Take the voucher from ${mail.url} and order on ${shop.url}`);
  const card = app.page.getByRole('region', { name: 'Opening card' });
  await card.getByLabel(`buy or pay on ${atMail}, once`).uncheck();
  expect(app.model.views).toEqual([]);
  await app.button('Grant and start').click();
  await app.expectStatus('Done');
  expect(shop.writes()).toEqual([{ url: '/order', body: 'code=K-7' }]);

  await app.task.getByText('5 grants in force').click();
  await app.button(`Take back: send data from ${atMail} to ${atShop}`).click();
  await expect(app.task).toContainText('4 grants in force');
  await app.send('Once more');
  await expect(app.approval).toContainText('private data');
});

test('the same answer three times offers a policy, which is tried, backtested and saved before it holds @app @soak', async ({
  openApp,
  site,
}) => {
  const shop = await site(ORDER);
  const order = (code) => [type('Code', code), press('Order')];
  const app = await openApp([open(shop), ...['a1', 'a2', 'a3', 'a4', 'a5'].flatMap(order), say('Done')]);
  const { page, button, approval } = app;
  await app.send(`Use ${shop.url}`);
  for (const code of ['a1', 'a2', 'a3']) {
    await expect(approval).toContainText(code);
    await expect(button('Draft a policy')).toBeHidden();
    await button('Allow once').click();
  }
  await button('Draft a policy').click();

  const examples = page.getByRole('region', { name: 'Examples' });
  await examples.getByLabel('A call to').selectOption('click');
  await examples.getByLabel('On the site').fill(shop.url);
  await button('Must not apply').click();
  await expect(examples.getByRole('img', { name: 'passes' })).toHaveCount(1);
  await expect(examples.getByRole('img', { name: 'fails' })).toHaveCount(1);
  await button('Remove the example').last().click();
  await page.getByLabel('Destination').fill('*');
  await expect(page.getByRole('alert')).toContainText('must name a site');
  await page.getByLabel('Destination').fill(shop.url);
  await button('Run the backtest').click();
  await expect(page.getByRole('region', { name: 'Backtest' })).toContainText(/4 of \d+ stored verdicts would change/);
  await button('Save').click();
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();

  await app.show('Tasks');
  expect(shop.writes()).toHaveLength(3);
  await button('Deny').click();
  await app.expectStatus('Done');
  expect(shop.writes().at(-1).body).toBe('code=a5');
});
