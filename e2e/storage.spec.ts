import { randomBytes, randomUUID } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, say, stall, test } from './fixtures/app.ts';
import { ROOT } from './fixtures/command.ts';
import { filesIn, leaksOf, packedIn } from './fixtures/leaks.ts';
import { connectTo, draft, scriptedSettings } from './fixtures/window-client.ts';

const DAY_MS = 86_400_000;

function change(home, statement, file = 'chaperone.db') {
  using database = new DatabaseSync(join(home, file), { timeout: 10_000 });
  database.exec(statement);
}

const age = (home, days, where = 'true') =>
  change(home, `UPDATE conversations SET updated = ${Date.now() - days * DAY_MS} WHERE ${where}`);

const storeSize = (home) =>
  readdirSync(home).reduce((sum, name) => sum + (/^chaperone\.db/.test(name) ? statSync(join(home, name)).size : 0), 0);

const addPictures = (home, id, megabytes) =>
  change(
    home,
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${megabytes})
    INSERT INTO blobs (conversation, hash, head, tail, data) SELECT '${id}', i, 0, 0, zeroblob(1000000) FROM n`,
  );

test('Settings shows what takes the space, and deletes and expires old conversations, but no running one @soak', async ({
  openApp,
  runTask,
  chaperone,
  file,
  home,
}) => {
  const { id: old } = await runTask('Price the medlars', [say('Medlars cost 3')]);
  const packed = packedIn(join(home, 'chaperone.db'));
  mkdirSync(join(home, 'downloads', old), { recursive: true });
  writeFileSync(join(home, 'downloads', old, 'medlars.pdf'), randomBytes(2_000_000));
  await chaperone(['import', file('chat.json', [{ role: 'user', content: 'About quinces' }])]);
  let app = await openApp([stall()]);
  const { page, button } = app;
  await app.send('Think for ever');
  await expect.poll(() => app.model.views.length).toBe(1);
  age(home, 100, "kind = 'task'");
  age(home, 40, "kind = 'import'");

  await app.showSettings('Storage');
  const parts = page.getByRole('list', { name: 'What takes the space' }).getByRole('listitem');
  await expect(parts.first()).toHaveText('Tasks (2)2.0 MB');
  await expect(parts.nth(1)).toContainText('Imported histories (1)');
  await expect(button('Delete Think for ever')).toBeDisabled();
  await button('Delete now…').click();
  await expect(page.getByRole('dialog')).toContainText('Delete 1 conversation?');
  await button('Cancel').click();
  expect(leaksOf('edlars', filesIn(home))).not.toEqual([]);
  await button('Delete now…').click();
  await button('Delete').click();
  await expect(page.getByText('Deleted 1 conversation.')).toBeVisible();
  await expect(parts.filter({ hasText: 'Tasks' })).toHaveText(/Tasks \(1\)\d+ kB/);
  expect([leaksOf('edlars', filesIn(home)), existsSync(join(home, 'downloads', old))]).toEqual([[], false]);
  const files = Object.values(filesIn(home));
  expect(packed.map((data) => files.some((bytes) => Buffer.from(bytes).includes(data.subarray(0, 400))))).toEqual([
    false,
  ]);

  await page.getByLabel('Which').selectOption('Imported histories');
  await page.getByLabel('Days since').fill('60');
  await button('Delete automatically…').click();
  await expect(page.getByRole('dialog')).toContainText('Today that is none.');
  await button('Turn on').click();
  await expect(page.getByText('Imported histories in which nothing has happened for 60 days are')).toBeVisible();
  const titles = async () => (await chaperone(['list', '--json'])).json().map(({ title }) => title);
  expect(await titles()).toEqual(['Think for ever', 'About quinces']);
  await app.quit();
  age(home, 61);
  app = await openApp();
  await expect.poll(titles).toEqual(['Think for ever']);
});

test('a large store of format 1 gives the space of deleted conversations back', async ({
  start,
  chaperone,
  home,
  file,
}) => {
  cpSync(join(ROOT, 'e2e', 'samples', 'format-1', 'home'), home, { recursive: true });
  const [{ id: old }] = (
    await chaperone(['import', file('a.json', [{ role: 'user', content: 'Old' }]), '--json'])
  ).json();
  const { id: kept } = (await chaperone(['list', '--json'])).json().at(-1);
  addPictures(home, old, 20);
  addPictures(home, kept, 66);
  age(home, 0);
  age(home, 10, `id = '${old}'`);
  const client = await connectTo(start(['serve']));
  const before = storeSize(home);
  await expect(client.ask('storage.deleteOld', { days: 0 })).rejects.toThrow('days');
  expect(await client.ask('storage.deleteOld', { days: 9 })).toBe(1);
  expect(before - storeSize(home)).toBeGreaterThan(19_000_000);
});

test('a backup that is made while a task writes is a whole data folder', async ({
  start,
  chaperone,
  model,
  settings,
  home,
  scratch,
}) => {
  const endpoint = await model(Array.from({ length: 5000 }, (_, turn) => say(`Answer ${turn}`)));
  settings(scriptedSettings(endpoint));
  mkdirSync(join(scratch, 'elsewhere'));
  writeFileSync(join(scratch, 'elsewhere', 'small.gguf'), 'weights');
  symlinkSync(join(scratch, 'elsewhere'), join(home, 'models'), 'junction');
  const client = await connectTo(start(['serve']));
  const value = randomUUID();
  await client.ask('secrets.save', { name: 'shop', value, origins: ['https://shop.test'] });
  const { id } = await client.ask('intents.send', draft('Count the kettles'));
  await client.rest(id);
  let isCopying = true;
  const writing = (async () => {
    while (isCopying) await client.ask('intents.send', draft('Count the kettles again', { id }));
  })();
  const [copy, asked] = [join(scratch, 'backups', 'one'), endpoint.views.length];
  const made = await chaperone(['backup', copy]);
  isCopying = false;
  await writing;
  expect(endpoint.views.length).toBeGreaterThan(asked);
  expect(made).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Copied 1 conversation to .*vault's key.*To restore/s),
  });
  expect(readdirSync(join(scratch, 'backups'))).toEqual(['one']);
  expect(readdirSync(copy).filter((name) => /running|-wal|-shm/.test(name))).toEqual([]);
  expect(readFileSync(join(copy, 'models', 'small.gguf'), 'utf8')).toBe('weights');
  const modes = ['', 'chaperone.db', 'vault.db', 'vault.key'].map((name) => statSync(join(copy, name)).mode & 0o77);
  if (process.platform !== 'win32') expect(modes).toEqual([0, 0, 0, 0]);

  const restored = await connectTo(start(['serve'], { CHAPERONE_HOME: copy }));
  const [all, some] = [await client.ask('tasks.follow', { id }), await restored.ask('tasks.follow', { id })];
  // The run that was under way is ended in the copy.
  const copied = some.slice(0, some.findLastIndex(({ type }) => type === 'request') + 1);
  expect([copied.length > 3, copied]).toEqual([true, all.slice(0, copied.length)]);
  expect(await restored.ask('inspector.blob', { id, blob: copied.at(-1).body, as: 'utf8' })).toContain(
    'Count the kettles',
  );
  const { id: next } = await restored.ask('intents.send', draft(`Count ${value}`));
  await restored.rest(next);
  expect(JSON.stringify(await restored.ask('tasks.follow', { id: next }))).toContain('<secret>shop</secret>');
});

test('a backup replaces nothing, migrates nothing, and leaves nothing when it fails', async ({
  chaperone,
  home,
  scratch,
  file,
}) => {
  const fails = async (args, words, code = 2) =>
    expect(await chaperone(['backup', ...args])).toMatchObject({ code, stderr: expect.stringContaining(words) });
  const to = (name) => join(scratch, 'backups', name);
  await fails([to('a')], 'holds no Chaperone data');
  cpSync(join(ROOT, 'e2e', 'samples', 'format-1', 'home'), home, { recursive: true });
  mkdirSync(join(home, 'models'));
  mkdirSync(to('empty'), { recursive: true });
  await fails([join(home, 'copy')], 'inside the data folder');
  await fails([file('taken', 'mine')], 'exists already');
  await fails([scratch], 'exists already');

  change(home, "UPDATE vault SET key_place = 'keychain'", 'vault.db');
  await fails([to('b'), '--with-key'], 'cannot be read from the system keychain', 1);
  const made = await chaperone(['backup', to('empty'), '--no-models', '--json']);
  expect([made.json().key, existsSync(join(to('empty'), 'models'))]).toEqual(['keychain', false]);
  for (const folder of [home, to('empty')]) {
    using database = new DatabaseSync(join(folder, 'chaperone.db'));
    expect(database.prepare('PRAGMA user_version').get().user_version).toBe(1);
  }
  writeFileSync(join(home, 'chaperone.db'), readFileSync(join(home, 'chaperone.db')).fill(7, 8192, 20_000));
  await fails([to('c')], `${join(home, 'chaperone.db')} is damaged`, 1);
  expect(readdirSync(to(''))).toEqual(['empty']);
});
