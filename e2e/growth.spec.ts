import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { lock } from '../electron/store/file-lock.ts';
import { expect, test } from './fixtures/app.ts';
import { CLI, environmentFor, startCommand } from './fixtures/command.ts';
import { copyConversation, copyId } from './fixtures/many-conversations.ts';
import { connectTo } from './fixtures/window-client.ts';

const SAMPLES = join(import.meta.dirname, 'samples', 'format-1');
const TASK = JSON.parse(readFileSync(join(SAMPLES, 'export.json'), 'utf8'));
const VERDICTS = TASK.events.filter(({ type }) => type === 'verdict').length;

/** The sample of format 1, with older copies of its task. */
function fill(home, copies) {
  cpSync(join(SAMPLES, 'home'), home, { recursive: true });
  copyConversation(home, TASK.id, copies, { word: 'kettle', withBlobs: false });
}

/** Its format, and a hash of its conversations and events. */
function stateOf(home) {
  using database = new DatabaseSync(join(home, 'chaperone.db'));
  const hash = createHash('sha1');
  for (const rows of ['id, title, status FROM conversations', 'conversation, seq, time, body FROM events'])
    for (const row of database.prepare(`SELECT ${rows} ORDER BY 1, 2`).iterate())
      hash.update(Object.values(row).join());
  return { format: database.prepare('PRAGMA user_version').get().user_version, hash: hash.digest('hex') };
}

test('a migration that is killed leaves format 1 whole, and the next shows its progress and loses nothing @soak', async ({
  home,
  start,
}) => {
  fill(home, 600);
  const before = stateOf(home);
  const killed = start(['list']);
  while (!/Indexing verdicts/.test(killed.output.stderr)) await once(killed.child.stderr, 'data');
  await killed.end('SIGKILL');
  expect(stateOf(home)).toEqual(before);

  const [command, app] = [start(['list', '--json']), start(['serve'])];
  const [listed, { ask }] = [await command.ended, await connectTo(app)];
  expect(listed.json()).toHaveLength(605);
  expect(listed.stderr + app.output.stderr).toMatch(/Updating the data folder.*: [1-9]\d% .*: 100%/s);
  expect(stateOf(home)).toEqual({ ...before, format: 2 });
  expect((await ask('audit.list', { text: 'Copy 600' })).matching).toBe(VERDICTS);
  expect((await ask('audit.list', { answer: 'allowed' })).matching).toBe(4 * 601);
  expect(await ask('histories.search', { text: 'kettle599x' })).toContainEqual(
    expect.objectContaining({ id: copyId(599) }),
  );
  expect(JSON.parse(await ask('histories.export', { id: TASK.id, as: 'json' })).blobs).toEqual(TASK.blobs);
});

test('a migration on a full disk says so and leaves format 1 whole; with room, it goes through', async ({
  home,
  scratch,
}) => {
  test.skip(process.platform !== 'linux', 'The small disk is made by bwrap.');
  fill(home, 100);
  const [before, disk] = [stateOf(home), join(scratch, 'disk')];
  const size = statSync(join(home, 'chaperone.db')).size + 4_000_000;
  // The room that is left lets the migration begin, but not end.
  const script = `cp -r "$CHAPERONE_HOME/." "$0"; export CHAPERONE_HOME=$0
    cat /dev/zero > "$0/ballast" 2>/dev/null; truncate -s -200K "$0/ballast"
    "$@" list; echo "exit $?"; rm "$0/ballast"; cp -r "$0" "$0.failed"
    "$@" list | wc -l; cp -r "$0" "$0.done"`;
  const bwrap = ['bwrap', '--die-with-parent', '--dev-bind', '/', '/', '--size', String(size), '--tmpfs', disk];
  const program = [...bwrap, 'sh', '-c', script, disk, process.execPath, CLI];
  const { stdout, stderr } = await startCommand([], environmentFor(home), program).ended;
  expect(stderr).toMatch(
    /Updating the data folder.*The disk is full, so .*chaperone.db cannot be written: free some space/s,
  );
  expect(stdout, stderr).toBe('exit 1\n105\n');
  expect([stateOf(`${disk}.failed`), stateOf(`${disk}.done`)]).toEqual([before, { ...before, format: 2 }]);
});

test('the app shows the migration, then pages the list, search and Audit, and gets only changes @soak', async ({
  home,
  start,
  page,
  chaperone,
  file,
}) => {
  fill(home, 250);
  const path = join(home, 'chaperone.db');
  // This is what a process holds while it migrates.
  const [other, marker] = [new DatabaseSync(path), lock(`${path}-migrating`)];
  other.exec('PRAGMA journal_mode = WAL; BEGIN IMMEDIATE');
  let received = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => received.push(payload)));
  await page.goto(await start(['serve']).firstLine());
  await expect(page.getByRole('progressbar', { name: 'Updating the data folder' })).toBeVisible();
  await expect(page.getByRole('status')).toContainText('Waiting for another Chaperone process');
  other.close();
  marker[Symbol.dispose]();

  const list = page.getByRole('region', { name: 'Conversations' });
  const show = (name) => page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name }).click();
  const scrollTo = (region, target) =>
    expect(async () => {
      await region.locator('[data-virtuoso-scroller]').evaluate((scroller) => scroller.scrollTo(0, 1e9));
      await expect(target).toBeVisible({ timeout: 300 });
    }).toPass({ intervals: [50] });

  await test.step('the list', async () => {
    await expect(list.getByTitle('Copy 1', { exact: true })).toBeVisible();
    expect(received.join()).not.toContain('Copy 250');
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Command' }).fill('249 copy');
    await page.getByRole('option', { name: 'Copy 249' }).click();
    await page.reload();
    await expect(page.getByRole('region', { name: 'Task', exact: true }).locator('header').first()).toContainText(
      'Copy 249',
    );
    received = [];
    await chaperone(['import', file('new.json', [{ role: 'user', content: 'A newcomer' }])]);
    await expect(list.getByRole('button', { name: /newcomer|new\.json/ })).toBeVisible();
    expect(received.join()).not.toContain('Copy 2');
    await scrollTo(list, list.getByTitle('Copy 250'));
  });

  await test.step('the pickers reach a conversation that the list has not loaded', async () => {
    const pick = async (picker, title) => {
      await picker.click();
      await page.getByRole('combobox', { name: 'Words of the title' }).fill(title);
      await page.getByRole('option', { name: title }).click();
      await expect(picker).toHaveText(title);
    };
    await page.reload();
    await show('Inspector');
    await pick(page.getByRole('button', { name: 'Conversation:' }), 'Copy 248');
    await show('Rules');
    await pick(page.getByLabel('Conversation', { exact: true }), 'Copy 247');
    await expect(page.getByLabel('Passage', { exact: true })).toBeEnabled();
    await show('Tasks');
  });

  await test.step('search', async () => {
    const hits = page.getByRole('list', { name: 'Search results' });
    await page.getByLabel('Search all conversations').fill('ETTLE');
    await hits.getByRole('button', { name: 'Search older ones' }).click();
    await expect.poll(() => hits.locator('mark').count()).toBeGreaterThanOrEqual(200);
    await page.getByLabel('Search all conversations').fill('tle250x');
    await expect(hits.getByRole('button').first()).toContainText('Copy 250');
  });

  await test.step('Audit', async () => {
    await show('Audit');
    const audit = page.getByRole('region', { name: 'Audit' });
    await audit.getByLabel('Your decision').selectOption('You allowed');
    await audit.getByLabel('Search verdicts').fill('copy 1');
    await expect(audit.getByRole('status')).toContainText('100+ of');
    await show('Tasks');
    await page.reload();
    await show('Audit');
    await expect(audit.getByLabel('Search verdicts')).toHaveValue('copy 1');
    await scrollTo(audit, audit.getByRole('button', { name: 'Copy 199' }).first());
    await expect(audit.getByRole('status')).toContainText(`${4 * 111} of`);

    await audit.getByLabel('Search verdicts').fill('');
    const [download] = await Promise.all([page.waitForEvent('download'), audit.getByText('JSON Lines').click()]);
    const times = readFileSync(await download.path(), 'utf8').match(/(?<=^{"time":")[^"]+/gm);
    expect([times.length, times]).toEqual([4 * 251, times.toSorted()]);
  });
});
