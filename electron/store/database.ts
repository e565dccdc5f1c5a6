import { closeSync, openSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { messageOf, Problem } from '../../shared/problem.ts';

export function transaction<Result>(database: DatabaseSync, work: () => Result): Result {
  if (database.isTransaction) return work();
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    if (database.isTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

/** Opens an owner-only database and brings it up to date. Its format is the number of migrations that it has had. */
export function openDatabase(path: string, migrations: readonly string[]): DatabaseSync {
  let opened: DatabaseSync | undefined;
  try {
    closeSync(openSync(path, 'a', 0o600));
    const database = new DatabaseSync(path, { timeout: 10_000 });
    opened = database;
    const format = (): number => Number(database.prepare('PRAGMA user_version').get()?.user_version);
    if (format() > migrations.length) {
      throw new Problem(`${path} was written by a newer Chaperone (format ${format()}): update to open it.`);
    }
    switchToWriteAheadLog(database);
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    if (format() < migrations.length) {
      transaction(database, () => {
        for (const migration of migrations.slice(format())) database.exec(migration);
        database.exec(`PRAGMA user_version = ${migrations.length}`);
      });
    }
    return database;
  } catch (error) {
    opened?.close();
    if (error instanceof Problem) throw error;
    throw new Problem(`${path} cannot be opened (${messageOf(error)}): restore it, or move it away to start afresh.`);
  }
}

export const isBusy = (error: unknown): boolean => /database is locked/.test(messageOf(error));

/** SQLite does not wait for the lock that this change needs, and two first starts can meet here. */
function switchToWriteAheadLog(database: DatabaseSync): void {
  for (let tries = 0; ; tries++) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || tries === 200) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    }
  }
}
