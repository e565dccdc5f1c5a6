import { once } from 'node:events';
import type { DatabaseSync } from 'node:sqlite';
import { Worker } from 'node:worker_threads';
import workerCode from './checkpoint-worker.ts?worker-script';
import { checkpoint } from './pragma.ts';

/** Writes that never pause can outrun the worker, so SQLite still steps in at `most`. */
const PAGES = { due: 2000, most: 10_000 };

/** Copies the write-ahead log into the file in a worker. SQLite would do it in a commit, and wait there for the disk. */
export class Checkpointer {
  readonly #database: DatabaseSync;
  #working?: Promise<void>;

  constructor(database: DatabaseSync) {
    this.#database = database;
    database.exec(`PRAGMA wal_autocheckpoint = ${PAGES.most}`);
  }

  /** Never rejects: what is not copied stays in the log, and is read from there. */
  catchUp(): Promise<void> {
    this.#working ??= this.#copyIfDue()
      .catch(() => {})
      .finally(() => {
        this.#working = undefined;
      });
    return this.#working;
  }

  async #copyIfDue(): Promise<void> {
    const { log, checkpointed } = checkpoint(this.#database, 'NOOP');
    if (log - checkpointed < PAGES.due) return;
    await once(new Worker(workerCode, { eval: true, execArgv: [], workerData: this.#database.location() }), 'exit');
  }
}
