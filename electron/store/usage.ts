import { lstatSync, readdirSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import type { Usage } from '../../shared/api/storage.ts';
import type { ConversationSummary } from '../../shared/events/progress.ts';
import { sqlOf } from './database.ts';
import { OWN_FOLDERS } from './erase.ts';
import { pragma } from './pragma.ts';
import { databaseIn, type Records } from './records.ts';

const LARGEST = 5;

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** Of a file or a folder. What goes away meanwhile, or may not be read, counts as nothing. */
function sizeAt(path: string): number {
  try {
    const stats = lstatSync(path);
    return stats.isDirectory() ? sum(readdirSync(path).map((name) => sizeAt(join(path, name)))) : stats.size;
  } catch {
    return 0;
  }
}

/** What takes the space in a data folder. It goes over every row, so it belongs in a worker. */
export function usageOf({ database }: Records, home: string): Usage {
  const rows = sqlOf(database).all`SELECT id, parent, kind, title, status, updated,
      (SELECT total(octet_length(body)) FROM events WHERE conversation = id) +
      (SELECT total(length(data)) + total(octet_length(pieces)) FROM blobs WHERE conversation = id) AS stored
    FROM conversations` as unknown as (Omit<ConversationSummary, 'parent'> & {
    parent: string | null;
    stored: number;
  })[];
  const children = Map.groupBy(rows, ({ parent }) => parent);
  const ownFiles = new Map(rows.map(({ id }) => [id, sum(OWN_FOLDERS.map((name) => sizeAt(join(home, name, id))))]));
  const bytesOf = ({ id, stored }: (typeof rows)[0]): number =>
    stored + (ownFiles.get(id) ?? 0) + sum((children.get(id) ?? []).map(bytesOf));
  const listed = (children.get(null) ?? [])
    .filter(({ kind, status }) => String(status) !== 'hidden' && (kind !== 'mcp' || status !== 'new'))
    .map((row) => ({ ...row, bytes: bytesOf(row) }))
    .sort((a, b) => b.bytes - a.bytes);
  const kinds = [...Map.groupBy(listed, ({ kind }) => kind)]
    .map(([kind, all]) => ({ kind, count: all.length, bytes: sum(all.map(({ bytes }) => bytes)) }))
    .sort((a, b) => b.bytes - a.bytes);

  const used = (pragma(database, 'page_count') - pragma(database, 'freelist_count')) * pragma(database, 'page_size');
  const indexes = Math.max(0, used - sum(rows.map(({ stored }) => stored)));
  const unused = Math.max(0, sizeAt(databaseIn(home)) + sizeAt(`${databaseIn(home)}-wal`) - used);
  const models = sizeAt(join(home, 'models')) + sizeAt(join(home, 'classifier'));
  const known = sum(kinds.map(({ bytes }) => bytes)) + indexes + unused + models;
  // The folder itself may be a link.
  const total = Math.max(known, sizeAt(`${home}/.`));
  const { bavail, bsize } = statfsSync(home);
  return {
    home,
    total,
    free: bavail * bsize,
    kinds,
    rest: { indexes, unused, models, other: total - known },
    largest: listed
      .slice(0, LARGEST)
      .map(({ id, title, status, updated, bytes }) => ({ id, title, status, updated, bytes })),
  };
}
