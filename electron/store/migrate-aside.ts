import { on } from 'node:events';
import { existsSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { Worker } from 'node:worker_threads';
import { Problem } from '../../shared/problem.ts';
import type { OnProgress } from './migrate.ts';
import type { MigrationReply } from './migration-worker.ts';
import workerCode from './migration-worker.ts?worker-script';
import { MIGRATIONS } from './migrations.ts';
import { formatOf } from './pragma.ts';
import { databaseIn } from './records.ts';

export function needsMigration(home: string): boolean {
  if (!existsSync(databaseIn(home))) return false;
  try {
    using database = new DatabaseSync(databaseIn(home), { timeout: 10_000 });
    const format = formatOf(database);
    return format > 0 && format < MIGRATIONS.length;
  } catch {
    // Opening the store says what is wrong with it.
    return false;
  }
}

/** Migrates in a worker, which leaves this thread free to show the progress. */
export async function migrateAside(home: string, onProgress: OnProgress): Promise<void> {
  const worker = new Worker(workerCode, { eval: true, execArgv: [], workerData: databaseIn(home) });
  for await (const [reply] of on(worker, 'message', { close: ['exit'] }) as AsyncIterable<[MigrationReply]>) {
    if ('error' in reply) throw new Problem(reply.error);
    onProgress(reply);
  }
}
