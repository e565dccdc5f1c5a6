import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ROOT } from './fixtures/command.ts';
import { call, expect, expectGone, open, processesWith, say, test } from './fixtures/sandbox.ts';

async function chooseWorkspace({ page, button }) {
  await button('Choose a workspace').click();
  await expect(page.getByRole('dialog')).toContainText('would expose ~/.ssh');
  await expect(button('Use this folder')).toBeDisabled();
  await button('project').click();
  await button('Use this folder').click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('pi edits a file from inside the sandbox; a refused host can be allowed; Stop ends it all @app', async ({
  user,
  site,
  openApp,
}) => {
  const registry = await site('A package');
  const mark = randomUUID();
  const fetchIt = `until curl -fs --noproxy '' ${registry.url}; do sleep 0.1; done; echo; sh -c 'sleep 600; :' ${mark}`;
  const app = await openApp(
    [
      call('delegate', { agent: 'pi', tasks: ['Make the colour blue'] }),
      call('edit', { path: 'notes.txt', edits: [{ oldText: 'red', newText: 'blue' }] }),
      say('It is blue now.'),
      say('pi has done it.'),
      call('shell', { command: fetchIt }),
    ],
    { sandbox: { pi: join(ROOT, 'node_modules', '.bin', 'pi') } },
    user.env,
  );
  await chooseWorkspace(app);
  await app.send('Have pi change the colour');
  await expect(app.task).toContainText('pi has done it.');
  expect(user.read('project/notes.txt')).toBe('The colour is blue.\n');
  expect(app.model.views[3].last).toMatch(/It is blue now.*changed notes.txt/s);
  await app.task.getByText('Subagent', { exact: true }).click();
  await expect(app.task.getByText('> edit {')).toBeVisible();
  await app.step(1).click();
  await app.inspector.getByRole('button', { name: 'pi: Make the colour blue' }).click();
  await expect(app.inspector.getByRole('heading', { name: 'Subagent' })).toBeVisible();
  await expect(app.inspector).toContainText('It is blue now.');
  await app.button('Back to the step that started it').click();

  await app.send('Fetch the package');
  await expect(app.task).toContainText(`refused a connection to ${registry.url}`);
  expect(registry.requests).toEqual([]);
  await app.button('Always allow').click();
  await expect(app.task.locator('pre', { hasText: 'A package' })).toBeVisible();
  await expect.poll(() => processesWith(mark)).not.toEqual([]);
  await app.button('Stop').click();
  await app.expectStatus('Stopped');
  await expectGone(mark);

  await app.showSettings('Sandbox');
  const [seen, checks] = [
    app.page.getByLabel('What a subagent sees'),
    app.page.getByRole('list', { name: 'Live check' }),
  ];
  await expect(seen).toContainText(registry.url);
  await expect(checks).toContainText('~/.ssh cannot be read');
  await expect(checks.getByLabel('Fails')).toHaveCount(0);
  await app.page.getByLabel('More to read').fill('~');
  await app.button('Save').click();
  await expect(app.page.getByRole('alert')).toContainText('would expose ~/.ssh');
  await app.page.getByLabel('More to read').fill('~/diary.txt');
  await app.button('Save').click();
  await expect(seen).toContainText(user.path('diary.txt'));
  await app.page.getByLabel('Name', { exact: true }).fill('reviewer');
  await app.page.getByLabel('Command', { exact: true }).fill(`sh -c 'echo "all fine"'`);
  await app.button('Add subagent').click();
  await expect(app.page.getByRole('list', { name: 'Subagents' })).toContainText(`sh -c 'echo "all fine"'`);
});

test('without a sandbox the shell is refused; what the user opts in to asks each time @app @soak', async ({
  user,
  site,
  withoutNamespaces,
  openApp,
}) => {
  const page = await site('<title>A page</title>');
  const touch = call('shell', { command: 'touch ran' });
  const script = call('run', {
    code: 'return (await browser.cdp("Runtime.evaluate", { expression: "document.title" })).result',
    cdp: true,
  });
  const app = await openApp(
    [
      touch,
      say('It cannot run.'),
      touch,
      touch,
      open(page),
      script,
      call('run', { code: 'for (;;) await browser.wait({ seconds: 0.2 })', seconds: 600 }),
    ],
    {},
    withoutNamespaces,
  );
  await chooseWorkspace(app);
  await app.send('Make a file');
  await expect(app.task).toContainText('It cannot run.');
  await expect(app.step(1)).toContainText('may not make namespaces');
  expect(user.read('project/ran')).toBeUndefined();

  await app.showSettings('Sandbox');
  await expect(app.page.getByRole('alert')).toContainText('may not make namespaces');
  await app.page.getByLabel('Run without a sandbox').check();
  await app.page.getByLabel('raw DevTools').check();
  await app.button('Save').click();
  await expect(app.page.getByRole('list', { name: 'Live check' })).toContainText(
    'A file outside the workspace can be read',
  );
  await app.show('Tasks');
  await expect(app.page.getByText('run without a sandbox: each asks first')).toBeVisible();

  await app.send(`Try again, and look at ${page.url}`);
  for (const [step, reason] of [
    [3, 'no working sandbox'],
    [4, 'no working sandbox'],
    [6, 'raw DevTools commands'],
  ]) {
    await expect(app.step(step).getByLabel('Waiting for you')).toBeVisible();
    await expect(app.approval).toContainText(reason);
    await app.button('Allow once').click();
  }
  await expect(app.task.locator('pre', { hasText: '> wait' })).toBeVisible();
  await app.button('Take over').click();
  await expect(app.step(7)).toContainText('ended, as the user took over');
  expect(user.read('project/ran')).toBe('');
  expect(app.model.views.at(-1).last).toContain('"value":"A page"');
});
