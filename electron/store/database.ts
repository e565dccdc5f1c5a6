import { closeSync, openSync } from 'node:fs';
import { DatabaseSync, type SQLTagStore, type StatementSync } from 'node:sqlite';
import { Problem } from '../../shared/problem.ts';
import { isBusy, onFile, storageProblem } from './explain-failure.ts';
import { type Migration, migrate, progressInTerminal } from './migrate.ts';
import { formatOf, GIVES_SPACE_BACK, pragma } from './pragma.ts';

export const SAFE_WRITES = 'PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON';

/** Statements as tagged templates. Each fails with a `Problem` that names the file. */
export interface Sql extends Pick<SQLTagStore, 'run' | 'get' | 'all'> {
  path: string;
}

/** Node's own tag store keeps a closed database's files open until it is collected. */
export function sqlOf(database: DatabaseSync): Sql {
  const [prepared, path] = [new WeakMap<TemplateStringsArray, StatementSync>(), database.location() ?? ''];
  function statementOf(words: TemplateStringsArray): StatementSync {
    const statement = prepared.get(words) ?? database.prepare(words.join('?'));
    prepared.set(words, statement);
    return statement;
  }
  return {
    path,
    run: (words, ...values) => onFile(path, () => statementOf(words).run(...values)),
    get: (words, ...values) => onFile(path, () => statementOf(words).get(...values)),
    all: (words, ...values) => onFile(path, () => statementOf(words).all(...values)),
  };
}

export function transaction<Result>(database: DatabaseSync, work: () => Result): Result {
  if (database.isTransaction) return work();
  const execute = (statement: string): void => onFile(database.location() ?? '', () => database.exec(statement));
  execute('BEGIN IMMEDIATE');
  try {
    const result = work();
    execute('COMMIT');
    return result;
  } catch (error) {
    if (database.isTransaction) execute('ROLLBACK');
    throw error;
  }
}

/** For work that can be put off: it fails at once if another writer is at work. */
export function withoutWaiting(database: DatabaseSync, work: () => void): void {
  const timeout = pragma(database, 'busy_timeout');
  database.exec('PRAGMA busy_timeout = 0');
  try {
    transaction(database, work);
  } finally {
    database.exec(`PRAGMA busy_timeout = ${timeout}`);
  }
}

/** Opens an owner-only database and brings it up to date. Its format is the number of migrations that it has had. */
export function openDatabase(
  path: string,
  migrations: readonly Migration[],
  onProgress = progressInTerminal(),
): DatabaseSync {
  let opened: DatabaseSync | undefined;
  try {
    create(path);
    const database = new DatabaseSync(path, { timeout: 10_000 });
    opened = database;
    const format = formatOf(database);
    if (format > migrations.length) {
      throw new Problem(`${path} was written by a newer Chaperone (format ${format}): update to open it.`);
    }
    switchToWriteAheadLog(database);
    database.exec(SAFE_WRITES);
    if (format < migrations.length) migrate(database, migrations, onProgress);
    return database;
  } catch (error) {
    opened?.close();
    throw storageProblem(path, error);
  }
}

/** A file that exists is not touched: closing it would drop every lock that this process has on it. */
function create(path: string): void {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

/** SQLite does not wait for the lock that this change needs, and two first starts can meet here. */
function switchToWriteAheadLog(database: DatabaseSync): void {
  for (let tries = 0; ; tries++) {
    try {
      if (pragma(database, 'page_count') === 0) database.exec(GIVES_SPACE_BACK);
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || tries === 200) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    }
  }
}
