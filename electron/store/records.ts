import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { DatabaseSync, type SQLOutputValue } from 'node:sqlite';
import type { LogEvent } from '../../shared/events/events.ts';
import { ConversationSummary, type ListPlace, type Status } from '../../shared/events/progress.ts';
import { BadInput } from '../../shared/problem.ts';
import { Blobs } from './blobs.ts';
import { SAFE_WRITES, type Sql, sqlOf, transaction } from './database.ts';
import { insertEvent, readEvents } from './event-rows.ts';

type Row = Record<string, SQLOutputValue>;

/** A conversation that is being imported or erased is `hidden`, so that nobody sees half of it. */
export interface NewConversation extends Pick<ConversationSummary, 'kind' | 'title' | 'parent' | 'importedFormat'> {
  status: Status | 'hidden';
  owner?: string;
}

export const databaseIn = (home: string): string => join(home, 'chaperone.db');

const summaryOf = (row: Row): ConversationSummary =>
  ConversationSummary.parse({
    ...row,
    parent: row.parent ? { conversation: row.parent, call: row.parent_call } : undefined,
    importedFormat: row.imported_format ?? undefined,
  });

/** The list leaves out the conversations of subagents, and MCP clients that have made no call. */
const isListed = ({ parent, kind, status }: ConversationSummary): boolean =>
  !parent && (kind !== 'mcp' || status !== 'new');

const TOP: ListPlace = { created: Number.MAX_SAFE_INTEGER, row: 0 };

/** Conversations row by row, for work that must not load a whole log or that runs in a worker. */
export class Records {
  readonly database: DatabaseSync;
  readonly #sql: Sql;

  constructor(database: DatabaseSync) {
    this.database = database;
    this.#sql = sqlOf(database);
  }

  /** A second connection, for a worker of a process that has the store open. It may wait longer for a lock. */
  static beside(home: string): Records {
    const database = new DatabaseSync(databaseIn(home), { timeout: 60_000 });
    database.exec(SAFE_WRITES);
    return new Records(database);
  }

  create({ kind, title, status, owner, parent, importedFormat }: NewConversation): string {
    const [id, now] = [randomBytes(6).toString('hex'), Date.now()];
    this.#sql.run`INSERT INTO conversations VALUES (${id}, ${kind}, ${title}, ${status}, ${now}, ${now},
      ${owner ?? null}, ${parent?.conversation ?? null}, ${parent?.call ?? null}, ${importedFormat ?? null})`;
    return id;
  }

  /** The conversations under a parent, newest first. */
  list(parent: string): ConversationSummary[] {
    return this.#sql.all`SELECT * FROM conversations WHERE parent = ${parent} AND status != 'hidden'
      ORDER BY created DESC, rowid DESC`.map(summaryOf);
  }

  /** A page of the list, newest first. */
  page({ created, row } = TOP, size = 100): { conversations: ConversationSummary[]; next?: ListPlace } {
    const rows = this.#sql.all`SELECT *, rowid FROM conversations
      WHERE parent IS NULL AND created <= ${created} AND (created < ${created} OR rowid < ${row})
        AND status != 'hidden' AND (kind != 'mcp' OR status != 'new')
      ORDER BY created DESC, rowid DESC LIMIT ${size + 1}`;
    const last = rows.length > size ? rows[size - 1] : undefined;
    return {
      conversations: rows.slice(0, size).map(summaryOf),
      next: last && { created: Number(last.created), row: Number(last.rowid) },
    };
  }

  placeOf(id: string): ListPlace | undefined {
    return this.#sql.get`SELECT created, rowid AS row FROM conversations WHERE id = ${id}` as ListPlace | undefined;
  }

  count(): number {
    const row = this.#sql.get`SELECT count(*) AS count FROM conversations
      WHERE parent IS NULL AND status != 'hidden' AND (kind != 'mcp' OR status != 'new')`;
    return Number(row?.count);
  }

  /** Those of the list that are at work or wait, however old. */
  active(): ConversationSummary[] {
    return this.#sql.all`SELECT * FROM conversations WHERE status IN ('running', 'waiting', 'paused')`
      .map(summaryOf)
      .filter(isListed);
  }

  find(id: string): ConversationSummary | undefined {
    const row = this.#sql.get`SELECT * FROM conversations WHERE id = ${id} AND status != 'hidden'`;
    return row && summaryOf(row);
  }

  /** The conversation, if it is in the list. */
  listed(id: string): ConversationSummary | undefined {
    const summary = this.find(id);
    return summary && isListed(summary) ? summary : undefined;
  }

  summary(id: string): ConversationSummary {
    const summary = this.find(id);
    if (!summary) throw new BadInput(`There is no conversation ${id}; \`chaperone list\` shows the ids.`);
    return summary;
  }

  /** What imports and erasures are at work on, or have left behind when their process ended. */
  hidden(): { id: string; owner: string }[] {
    const rows = this.#sql.all`SELECT id, owner FROM conversations WHERE status = 'hidden'`;
    return rows.map(({ id, owner }) => ({ id: String(id), owner: String(owner) }));
  }

  /** The owner of a hidden conversation is the job that works on it. */
  hide(id: string, owner: string): void {
    this.#sql.run`UPDATE conversations SET status = 'hidden', owner = ${owner} WHERE id = ${id}`;
  }

  rename(id: string, title: string): void {
    this.#sql.run`UPDATE conversations SET title = ${title} WHERE id = ${this.summary(id).id}`;
  }

  setStatus(id: string, status: Status): void {
    this.#sql.run`UPDATE conversations SET status = ${status} WHERE id = ${id}`;
  }

  blobs(id: string): Blobs {
    return new Blobs(this.#sql, id);
  }

  /** Zero for a conversation without events. */
  lastSeq(id: string): number {
    return Number(this.#sql.get`SELECT max(seq) AS seq FROM events WHERE conversation = ${id}`?.seq ?? 0);
  }

  firstSeq(id: string, type: LogEvent['type']): number | undefined {
    const row = this.#sql
      .get`SELECT seq FROM events WHERE conversation = ${id} AND +type = ${type} ORDER BY seq LIMIT 1`;
    return row && Number(row.seq);
  }

  /** The events from `first` to `last`. */
  events(id: string, first = 1, last?: number): LogEvent[] {
    return readEvents(this.#sql, id, first, last);
  }

  /** Only for a hidden conversation: any other is appended to through its log. */
  insert(id: string, events: readonly LogEvent[]): void {
    transaction(this.database, () => {
      for (const event of events) insertEvent(this.#sql, id, event);
    });
  }
}
