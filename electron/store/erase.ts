import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { storageProblem } from './explain-failure.ts';
import { checkpoint, GIVES_SPACE_BACK, pragma } from './pragma.ts';
import { databaseIn, type Records } from './records.ts';
import { SearchIndex } from './search-index.ts';

/** Rewriting the file locks it, so it is done only while that takes a moment. */
const MAX_REWRITTEN_BYTES = 64_000_000;
const ROWS_AT_ONCE = { events: 500, blobs: 8 };
const PAGES_AT_ONCE = 500;
/** Each has a folder for a conversation. */
export const OWN_FOLDERS = ['downloads', 'attachments'];

async function eraseOne(records: Records, home: string, id: string): Promise<void> {
  const { database } = records;
  for (const child of database.prepare('SELECT id FROM conversations WHERE parent = ?').all(id)) {
    await eraseOne(records, home, String(child.id));
  }
  for (const [table, count] of Object.entries(ROWS_AT_ONCE)) {
    const some = database.prepare(
      `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE conversation = ? LIMIT ${count})`,
    );
    // Running tasks get to write in between.
    while (some.run(id).changes > 0) await sleep(2);
  }
  for (const folder of OWN_FOLDERS) rmSync(join(home, folder, id), { recursive: true, force: true });
  database.prepare('DELETE FROM conversations WHERE id = ?').run(id);
}

async function compact(records: Records): Promise<void> {
  const { database } = records;
  const free = (): number => pragma(database, 'freelist_count');
  const used = pragma(database, 'page_count') - free();
  // SQLite zeroes what it deletes, but not the copies that it left behind when it once moved a row within a page.
  const isSmall = used * pragma(database, 'page_size') <= MAX_REWRITTEN_BYTES;
  // A file that could not be converted when it was migrated shrinks in no other way.
  const isStuck = pragma(database, 'auto_vacuum') === 0 && free() > used && records.active().length === 0;
  database.exec('PRAGMA wal_checkpoint(PASSIVE)');
  if (isSmall || isStuck) database.exec(`${GIVES_SPACE_BACK}; VACUUM`);
  for (let before = Number.POSITIVE_INFINITY; free() > 0 && free() < before; await sleep(2)) {
    before = free();
    database.exec(`PRAGMA incremental_vacuum(${PAGES_AT_ONCE})`);
  }
  // SQLite waits for readers and writers here, but not for another checkpoint.
  while (checkpoint(database, 'TRUNCATE').log < 0) await sleep(20);
}

/** Deletes conversations, with their subagents' and their downloads, and leaves none of their bytes in the files. */
export async function erase(records: Records, home: string, ids: readonly string[]): Promise<void> {
  try {
    for (const id of ids) await eraseOne(records, home, id);
    new SearchIndex(records.database).sweep();
    await compact(records);
  } catch (error) {
    throw storageProblem(databaseIn(home), error);
  }
}
