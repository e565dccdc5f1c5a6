import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Checkpointer } from './checkpointer.ts';
import { erase } from './erase.ts';
import { temporaryHome, temporaryStore } from './home.fixture.ts';
import { databaseIn } from './records.ts';

const MB = 1_000_000;

function setUp() {
  const home = temporaryHome();
  const { records } = temporaryStore(home);
  const checkpointer = new Checkpointer(records.database);
  records.database.exec('CREATE TABLE filler (bytes BLOB)');
  const write = (size) => records.database.exec(`INSERT INTO filler VALUES (randomblob(${size}))`);
  const sizeOf = (ending = '') => statSync(databaseIn(home) + ending).size;
  return { home, records, checkpointer, write, sizeOf };
}

test('the log is copied into the file by the checkpointer and not by a commit, and then used again', async () => {
  const { checkpointer, write, sizeOf } = setUp();
  write(10 * MB);
  expect(sizeOf()).toBeLessThan(MB);
  await checkpointer.catchUp();
  expect(sizeOf()).toBeGreaterThan(10 * MB);
  write(10 * MB);
  expect(sizeOf('-wal')).toBeLessThan(12 * MB);
});

test('writes that never pause do not grow the log for ever', () => {
  const { write, sizeOf } = setUp();
  for (let count = 0; count < 14; count++) write(5 * MB);
  expect(sizeOf('-wal')).toBeLessThan(50 * MB);
});

test('erasing empties the log, also while it is being copied', async () => {
  const { home, records, checkpointer, write, sizeOf } = setUp();
  const id = records.create({ kind: 'task', title: 'Forget this title', status: 'done' });
  // A file of this size is not rewritten, so nothing else would wait for the copy.
  write(65 * MB);
  write(35 * MB);
  const [copying, before] = [checkpointer.catchUp(), sizeOf()];
  while (sizeOf() === before) await sleep(1);
  await erase(records, home, [id]);
  await copying;
  expect(sizeOf('-wal')).toBe(0);
});
