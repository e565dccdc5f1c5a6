import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { CLI } from './fixtures/command.ts';
import { call, expect, isLinux, say, test } from './fixtures/sandbox.ts';
import { held } from './fixtures/scripted-model.ts';
import { connectTo, draft, scriptedSettings } from './fixtures/window-client.ts';

const SECRET = { name: 'shop', value: 'made-up-pass-1', origins: ['https://shop.test'] };
const oneSentence = (words) => expect.stringMatching(new RegExp(`^(chaperone: )?[^\\n]*${words}[^\\n]*\\n?$`));

const garbled = (path) => writeFileSync(path, '{"models": oops'.repeat(100));
const cutShort = (path) => writeFileSync(path, readFileSync(path).subarray(0, 5000));
/** Its header and its list of tables stay, so it opens. */
const rotten = (path) => writeFileSync(path, readFileSync(path).fill(0xee, 4096));
const altered = (statement) => (path) => {
  const database = new DatabaseSync(path);
  database.exec(statement);
  database.close();
};
const newer = altered('PRAGMA user_version = 99');
const newerJson = (path) => writeFileSync(path, JSON.stringify({ format: 99, rules: [] }));

test('a damaged or newer file is named and left as it is, and all is there once it is restored @soak', async ({
  start,
  chaperone,
  model,
  settings,
  home,
}) => {
  const endpoint = await model(Array(3).fill(say('Kept')));
  settings(scriptedSettings(endpoint));
  const first = start(['serve']);
  let window = await connectTo(first);
  await window.ask('secrets.save', SECRET);
  await window.ask('intents.send', draft('/todo Buy tea'));
  const { id } = await window.ask('intents.send', draft('Go'));
  await window.rest(id);
  await first.end();
  mkdirSync(join(home, 'rules'), { recursive: true });
  writeFileSync(join(home, 'rules', 'rules.json'), '{"extends": "shipped", "rules": []}');

  async function expectRefused(name, spoil, words, use) {
    const path = join(home, name);
    const good = readFileSync(path);
    spoil(path);
    const spoiled = readFileSync(path);
    expect(await use(), name).toEqual(oneSentence(`${name}.*${words}`));
    expect(readFileSync(path).equals(spoiled), `${name} is as it was`).toBe(true);
    writeFileSync(path, good);
  }
  const command =
    (...args) =>
    async () =>
      (await chaperone(args)).stderr;
  const asking =
    (...call) =>
    () =>
      window.ask(...call).catch(({ message }) => message);
  const NEWER = 'newer Chaperone';

  await expectRefused('chaperone.db', garbled, 'is damaged', command('serve'));
  await expectRefused('chaperone.db', cutShort, 'is damaged', command('list'));
  await expectRefused('chaperone.db', rotten, 'is damaged', command('list'));
  await expectRefused('chaperone.db', altered("UPDATE events SET body = '{'"), 'is damaged', command('export', id));
  await expectRefused('chaperone.db', newer, NEWER, command('list'));
  await expectRefused('vault.db', rotten, 'is damaged', command('run', 'Go'));
  await expectRefused('vault.db', newer, NEWER, command('run', 'Go'));
  await expectRefused('vault.key', garbled, 'is damaged', command('run', 'Go'));
  await expectRefused('settings.json', garbled, 'is not JSON', command('run', 'Go'));
  expect(endpoint.views).toHaveLength(1);
  await expectRefused('rules/rules.json', garbled, 'last good rules stay in force', command('run', 'Go'));
  await expectRefused('rules/rules.json', newerJson, NEWER, command('run', 'Go'));

  // Starting afresh, as the message advises, must not cost the key of the vault that was moved away.
  const vault = join(home, 'vault.db');
  renameSync(vault, `${vault}.away`);
  const second = start(['serve']);
  window = await connectTo(second);
  await window.ask('secrets.save', { ...SECRET, name: 'other' });
  for (const [spoil, words] of [
    [garbled, 'is damaged'],
    [rotten, 'is damaged'],
    [newer, NEWER],
  ]) {
    await expectRefused('todos.db', spoil, words, asking('intents.send', draft('/todo More')));
  }
  await expectRefused('settings.json', garbled, 'is not JSON', asking('settings.change', { maxSteps: 5 }));
  await expectRefused('settings.json', newerJson, NEWER, asking('settings.change', { maxSteps: 5 }));
  await second.end();
  renameSync(`${vault}.away`, vault);

  window = await connectTo(start(['serve']));
  expect((await window.ask('settings.get')).secrets).toMatchObject([{ name: 'shop' }]);
  expect(await window.ask('todos.list')).toMatchObject([{ text: 'Buy tea' }]);
  expect((await window.ask('tasks.follow', { id })).at(-1).answer).toBe('Kept');
});

test('two apps and a command start together on a new data folder, and none undoes the work of another', async ({
  start,
  model,
}) => {
  const thinking = held(say('From the command'));
  const { baseUrl, views } = await model([thinking]);
  const command = start(['run', 'Think', '--base-url', baseUrl, '--model', 'scripted', '--helper-model', 'none']);
  const windows = await Promise.all([start(['serve']), start(['serve'])].map(connectTo));
  await expect.poll(() => views.length).toBe(1);
  const [{ id, status }] = await windows[0].ask('tasks.list');
  expect(status).toBe('running');
  for (const call of ['intents.send', 'tasks.retry', 'histories.delete']) {
    await expect(windows[0].ask(call, draft('Mine', { id })), call).rejects.toThrow('another Chaperone process');
  }
  expect(JSON.stringify(await windows[0].ask('tasks.follow', { id }))).not.toContain('Mine');

  const keys = ['maxSteps', 'stallSeconds'];
  await Promise.all(
    windows.map(async (window, side) => {
      for (let value = 1; value <= 25; value++) {
        await window.ask('settings.change', { [keys[side]]: value });
        await window.ask('secrets.save', { ...SECRET, name: `s${side}_${value}` });
        await window.ask('intents.send', draft(`/todo ${side} ${value}`));
        expect((await window.ask('settings.get')).settings[keys[side]]).toBe(value);
      }
    }),
  );
  expect((await windows[1].ask('settings.get')).secrets).toHaveLength(50);
  expect(await windows[1].ask('todos.list')).toHaveLength(50);

  const seen = await windows[1].ask('tasks.follow', { id });
  windows[1].on('logged', ({ event }) => seen.push(event));
  thinking.release();
  expect(await command.ended).toMatchObject({ code: 0, stdout: 'From the command\n', stderr: '' });
  await expect.poll(() => seen.at(-1).answer).toBe('From the command');
});

/** Its data folder is a disk of 2 MB, which starts as a copy of `home`. */
const onSmallDisk = test.extend({
  program: ({ scratch }, use, { skip }) => {
    skip(!isLinux, 'The small disk is made by bwrap.');
    const disk = join(scratch, 'disk');
    const first = `cp -r "$CHAPERONE_HOME/." "$0"; echo /proc/$$/root$0 > "$0.path"; export CHAPERONE_HOME=$0
      [ -z "$IS_FULL" ] || cat /dev/zero > "$0/ballast" 2>/dev/null; exec "$@"`;
    const bwrap = ['bwrap', '--die-with-parent', '--dev-bind', '/', '/', '--size', '2000000', '--tmpfs', disk];
    return use([...bwrap, 'sh', '-c', first, disk, process.execPath, CLI]);
  },
});

onSmallDisk(
  'on a full disk nothing runs unlogged and nothing is lost; with room, the task goes on',
  async ({ openApp, chaperone, scratch }) => {
    const FULL = 'The disk is full, so .* cannot be written: free some space';
    const step = held(call('run', { code: 'return 6 * 7' }));
    const app = await openApp([say('Before'), step, say('After')]);
    const window = await connectTo({ firstLine: () => app.url, output: app.output });
    await window.ask('secrets.save', SECRET);
    await window.ask('intents.send', draft('/todo Buy tea'));
    await app.send('Go');
    await app.expectStatus('Done');
    await app.send('Go on');
    await expect.poll(() => app.model.views.length).toBe(2);

    const disk = readFileSync(join(scratch, 'disk.path'), 'utf8').trim();
    const stateOf = () => [
      readdirSync(disk).filter((name) => /json|tmp/.test(name)),
      readFileSync(join(disk, 'settings.json'), 'utf8'),
    ];
    const before = stateOf();
    expect(() => writeFileSync(join(disk, 'ballast'), Buffer.alloc(2_000_000))).toThrow('ENOSPC');
    step.release();
    const banner = app.page.locator('.banner', { hasText: new RegExp(FULL) });
    await expect(banner).toBeVisible();
    await app.expectStatus('Halted');
    await expect(app.page.getByText(/^(Running|Waiting for the model)/)).toHaveCount(0);
    for (const request of [
      ['settings.change', { maxSteps: 5 }],
      ['secrets.save', { ...SECRET, value: 'made-up-pass-2' }],
      ['intents.send', draft('/todo More')],
      ['intents.send', draft('Another')],
    ]) {
      await expect(window.ask(...request), request[0]).rejects.toThrow(new RegExp(FULL));
    }
    expect(stateOf()).toEqual(before);

    rmSync(join(disk, 'ballast'));
    await expect(banner).toBeHidden();
    await expect(app.task).toContainText(new RegExp(FULL));
    await app.button('Try again').click();
    await expect(app.task).toContainText('After');
    expect(app.model.views[2].raw).toBe(app.model.views[1].raw);
    expect(await window.ask('todos.list')).toHaveLength(1);
    expect((await window.ask('settings.get')).secrets).toHaveLength(1);
    expect(app.output.stderr).toBe('');

    expect(await chaperone(['run', 'Go'], { IS_FULL: '1' })).toMatchObject({ code: 1, stderr: oneSentence(FULL) });
  },
);
