import { createHash } from 'node:crypto';
import type { DatabaseSync, SQLTagStore } from 'node:sqlite';
import { Problem } from '../../shared/problem.ts';

interface Row {
  base: string | null;
  head: number;
  tail: number;
  data: Uint8Array;
}

export interface StoredBlob {
  hash: string;
  bytes: Buffer;
}

const hashOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** The greatest length up to `limit` for which `isShared` holds. */
function longest(limit: number, isShared: (length: number) => boolean): number {
  let [low, high] = [0, limit];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (isShared(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * A conversation's large content, stored once by hash. A blob may be kept as its difference from another: a request
 * mostly repeats the one before, and whole bodies would make the store grow with the square of the steps.
 */
export class Blobs {
  readonly #sql: SQLTagStore;
  readonly #conversation: string;

  constructor(sql: ReturnType<DatabaseSync['createTagStore']>, conversation: string) {
    this.#sql = sql;
    this.#conversation = conversation;
  }

  put(content: Uint8Array, like?: StoredBlob): StoredBlob {
    const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
    const hash = hashOf(bytes);
    const base = like?.bytes ?? Buffer.alloc(0);
    const limit = Math.min(base.length, bytes.length);
    const head = longest(limit, (length) => bytes.subarray(0, length).equals(base.subarray(0, length)));
    const tail = longest(limit - head, (length) => bytes.subarray(-length).equals(base.subarray(-length)));
    const data = bytes.subarray(head, bytes.length - tail);
    this.#sql.run`INSERT OR IGNORE INTO blobs (conversation, hash, base, head, tail, data)
      VALUES (${this.#conversation}, ${hash}, ${like?.hash ?? null}, ${head}, ${tail}, ${data})`;
    return { hash, bytes };
  }

  get(hash: string): Buffer {
    const chain: Row[] = [];
    for (let next: string | null = hash; next !== null; ) {
      const row = this.#sql.get`SELECT base, head, tail, data FROM blobs
        WHERE conversation = ${this.#conversation} AND hash = ${next}` as Row | undefined;
      if (!row) throw new Problem('That content is missing from the store.');
      chain.push(row);
      next = row.base;
    }
    const bytes = chain.reduceRight<Buffer>(
      (base, { head, tail, data }) => Buffer.concat([base.subarray(0, head), data, base.subarray(base.length - tail)]),
      Buffer.alloc(0),
    );
    if (hashOf(bytes) !== hash) throw new Problem('That content is damaged in the store.');
    return bytes;
  }

  /** Every blob as it is stored, each after the one that it is a difference from. */
  all(): (Row & { hash: string })[] {
    return this.#sql.all`SELECT hash, base, head, tail, data FROM blobs
      WHERE conversation = ${this.#conversation} ORDER BY rowid` as unknown as (Row & { hash: string })[];
  }
}
