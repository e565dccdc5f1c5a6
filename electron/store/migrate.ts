import { rmSync, statfsSync, statSync } from 'node:fs';
import type { DatabaseSync } from 'node:sqlite';
import { isBusy } from './explain-failure.ts';
import { isLocked, lock } from './file-lock.ts';
import { formatOf, GIVES_SPACE_BACK } from './pragma.ts';

/** Work that grows with what is stored. */
export interface LongStep {
  /** For the user, such as "Indexing verdicts". */
  doing: string;
  run(database: DatabaseSync, report: (done: number, total: number) => void): void;
}

/** Statements and long steps, in order. */
export type Migration = string | readonly (string | LongStep)[];

export interface MigrationProgress {
  doing: string;
  /** From 0 to 100, of all the steps. */
  percent: number;
}
export type OnProgress = (progress: MigrationProgress) => void;

/** A step that takes the conversations one by one. `prepare` gives what to do with each. */
export const forEachConversation = (
  doing: string,
  prepare: (database: DatabaseSync) => (id: string) => void,
): LongStep => ({
  doing,
  run(database, report) {
    const [convert, rows] = [prepare(database), database.prepare('SELECT id FROM conversations ORDER BY rowid').all()];
    for (const [index, { id }] of rows.entries()) {
      convert(String(id));
      report(index + 1, rows.length);
    }
  },
});

/** Waits for as long as another process migrates, which may take longer than any other write. */
function begin(database: DatabaseSync, marker: string, onProgress: OnProgress): void {
  for (;;) {
    if (isLocked(marker)) onProgress({ doing: 'Waiting for another Chaperone process, which is at it', percent: 0 });
    try {
      database.exec('BEGIN IMMEDIATE');
      return;
    } catch (error) {
      if (!isBusy(error) || !isLocked(marker)) throw error;
    }
  }
}

function runSteps(database: DatabaseSync, steps: (string | LongStep)[], onProgress: OnProgress): void {
  const long = steps.filter((step) => typeof step !== 'string');
  for (const step of steps) {
    if (typeof step === 'string') {
      database.exec(step);
      continue;
    }
    let told: number | undefined;
    const report = (done: number, total: number): void => {
      const percent = Math.min(99, Math.floor(((long.indexOf(step) + done / (total || 1)) * 100) / long.length));
      if (percent !== told) onProgress({ doing: step.doing, percent });
      told = percent;
    };
    report(0, 1);
    step.run(database, report);
  }
}

/** All of it is one transaction: after a kill or on a full disk, the file is still whole in its old format. */
export function migrate(database: DatabaseSync, migrations: readonly Migration[], onProgress: OnProgress): void {
  const marker = `${database.location()}-migrating`;
  const format = formatOf(database);
  // A new file has nothing to convert, whether this process sets it up or another just has.
  const isNew = format === 0 || format === migrations.length;
  const tell = isNew ? () => {} : onProgress;
  begin(database, marker, tell);
  let held: Disposable | undefined;
  try {
    const steps = migrations.slice(formatOf(database)).flat();
    if (!isNew && steps.length > 0) {
      held = lock(marker);
      tell({ doing: 'Preparing', percent: 0 });
    }
    runSteps(database, steps, tell);
    database.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`);
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
    held?.[Symbol.dispose]();
    if (held) rmSync(marker, { force: true });
  }
  if (held) {
    shrinkLog(database);
    compact(database, tell);
  }
  tell({ doing: 'Done', percent: 100 });
}

/** Done right after a migration, since at any later time it would keep running tasks from writing. */
function compact(database: DatabaseSync, onProgress: OnProgress): void {
  try {
    const path = database.location() ?? '';
    const { bavail, bsize } = statfsSync(path);
    // It writes a temporary copy and a log of the same size, and must not fill the disk with them.
    if (bavail * bsize < statSync(path).size * 3) return;
    onProgress({ doing: 'Compacting', percent: 99 });
    database.exec(`${GIVES_SPACE_BACK}; VACUUM`);
  } catch {
    // The file is as it was, and reuses its free pages.
  }
  shrinkLog(database);
}

/** The write-ahead log has grown by all that was converted. */
function shrinkLog(database: DatabaseSync): void {
  try {
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  } catch {
    // Without room for that, the changes stay in the log, where they are read just as well.
  }
}

export const MIGRATING = 'Updating the data folder for this version';

/** On stderr: one line that is written over in a terminal, and elsewhere a line for each tenth. */
export function progressInTerminal(): OnProgress {
  let last = '';
  return ({ doing, percent }) => {
    const line = `chaperone: ${MIGRATING}: ${percent}% (${doing})`;
    const state = `${doing} ${Math.floor(percent / 10)}`;
    // The cursor goes back to the start, so that an error is written over the line and not after it.
    if (process.stderr.isTTY) process.stderr.write(`\x1b[K${line}${percent === 100 ? '\n' : '\r'}`);
    else if (state !== last) process.stderr.write(`${line}\n`);
    last = state;
  };
}
