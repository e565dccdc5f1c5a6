import type { DatabaseSync } from 'node:sqlite';

/** Lets a large file shrink in small steps. It takes hold in a file that is new, or with the next VACUUM. */
export const GIVES_SPACE_BACK = 'PRAGMA auto_vacuum = INCREMENTAL';

export const pragma = (database: DatabaseSync, name: string): number =>
  Number(Object.values(database.prepare(`PRAGMA ${name}`).get() ?? {})[0]);

/** How many migrations the file has had. */
export const formatOf = (database: DatabaseSync): number => pragma(database, 'user_version');

/** `log` counts the pages in the write-ahead log. It is -1 if another connection is copying them. */
export const checkpoint = (database: DatabaseSync, mode: 'NOOP' | 'TRUNCATE'): { log: number; checkpointed: number } =>
  database.prepare(`PRAGMA wal_checkpoint(${mode})`).get() as { log: number; checkpointed: number };
