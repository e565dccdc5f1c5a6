import { filesIn, leaksOf } from './fixtures/leaks.ts';
import { call, expect, say, test } from './fixtures/sandbox.ts';

test("a subagent's conversation is inspected under its step, and is exported and deleted with its parent @soak", async ({
  user,
  home,
  file,
  openApp,
  chaperone,
}) => {
  const script = [call('delegate', { tasks: ['Count the quinces'] }), say('Eleven quinces.'), say('Counted')];
  const app = await openApp(script, {}, user.env);
  const { page, button, inspector } = app;
  await button('Choose a workspace').click();
  await button('project').click();
  await button('Use this folder').click();
  await app.send('Have it counted');
  await expect(app.step(2)).toContainText('Counted');
  await expect(page.locator('.conversation')).toHaveCount(1);

  await inspector.getByRole('button', { name: 'Previous step' }).click();
  await inspector.getByRole('button', { name: /^subagent/ }).click();
  await expect(inspector).toContainText(/Subagent.*Step 1 of 1.*Eleven quinces/s);
  // Chaperone's own briefing is no prompt injection.
  await expect(inspector.locator('[data-mark="rule"]')).toHaveCount(0);
  await inspector.getByRole('radio', { name: 'Raw' }).click();
  await expect(inspector.getByRole('region', { name: 'Request body' })).toHaveText(app.model.views[1].raw);

  const [{ id }] = (await chaperone(['list', '--json'])).json();
  const exported = (await chaperone(['export', id])).json();
  await button('More').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await button('Delete').click();
  await expect.poll(() => leaksOf('quinces', filesIn(home))).toEqual([]);

  const [copy] = (await chaperone(['import', file('task.json', exported), '--json'])).json();
  expect((await chaperone(['export', copy.id])).json().children).toMatchObject([
    { events: exported.children[0].events },
  ]);
});
