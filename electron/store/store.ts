import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { DatabaseSync, SQLTagStore } from 'node:sqlite';
import { BadInput, Problem } from '../../shared/problem.ts';
import { ConversationSummary } from '../../shared/progress.ts';
import { openDatabase, transaction } from './database.ts';
import { Log } from './log.ts';
import { Presence, type Role } from './presence.ts';

/** Never edit an entry that has been released: add one. */
const MIGRATIONS = [
  `CREATE TABLE conversations (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, status TEXT NOT NULL,
    created INTEGER NOT NULL, updated INTEGER NOT NULL, owner TEXT
  );
  CREATE TABLE events (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    seq INTEGER NOT NULL, time INTEGER NOT NULL, type TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (conversation, seq)
  );
  CREATE TABLE blobs (
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    hash TEXT NOT NULL, base TEXT, head INTEGER NOT NULL, tail INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (conversation, hash)
  );`,
];

/** The conversations of a data folder, which several processes may have open at once. */
export class Store {
  readonly presence: Presence;
  readonly #database: DatabaseSync;
  readonly #sql: SQLTagStore;
  /** Weak, so that a log lives as long as something uses it, and there is never a second one. */
  readonly #logs = new Map<string, WeakRef<Log>>();
  #version: unknown;

  constructor(home: string, role: Role) {
    this.#database = openDatabase(join(home, 'chaperone.db'), MIGRATIONS);
    this.#sql = this.#database.createTagStore();
    this.presence = new Presence(home, role);
    this.presence.sweep();
  }

  create(kind: ConversationSummary['kind'], title: string): Log {
    const [id, now] = [randomBytes(6).toString('hex'), Date.now()];
    this.#sql.run`INSERT INTO conversations VALUES (${id}, ${kind}, ${title}, 'new', ${now}, ${now}, NULL)`;
    return this.log(id);
  }

  remove(id: string): void {
    this.#sql.run`DELETE FROM conversations WHERE id = ${id}`;
    this.#logs.delete(id);
  }

  /** Newest first. An MCP client that has made no call is left out. */
  list(): ConversationSummary[] {
    return this.#sql
      .all`SELECT * FROM conversations WHERE NOT (kind = 'mcp' AND status = 'new') ORDER BY created DESC, rowid DESC`.map(
      (row) => ConversationSummary.parse(row),
    );
  }

  summary(id: string): ConversationSummary {
    const row = this.#sql.get`SELECT * FROM conversations WHERE id = ${id}`;
    if (!row) throw new BadInput(`There is no conversation ${id}; \`chaperone list\` shows the ids.`);
    return ConversationSummary.parse(row);
  }

  log(id: string): Log {
    const log = this.#logs.get(id)?.deref() ?? new Log(this.#database, this.#sql, this.summary(id).id);
    this.#logs.set(id, new WeakRef(log));
    return log;
  }

  /** Makes this process the one that drives a conversation, unless a living one is at work on it. */
  claim(id: string): void {
    transaction(this.#database, () => {
      if (this.isDrivenElsewhere(id)) {
        throw new Problem('This conversation is running in another Chaperone process: wait for it, or stop it there.');
      }
      this.#sql.run`UPDATE conversations SET owner = ${this.presence.id} WHERE id = ${id}`;
    });
  }

  isDrivenElsewhere(id: string): boolean {
    const owner = this.#active().find((row) => row.id === id)?.owner;
    return owner !== undefined && owner !== this.presence.id && this.presence.isAlive(owner);
  }

  /** Claims and returns the conversations whose process ended while they were at work. */
  claimAbandoned(): Log[] {
    const abandoned = (): string[] =>
      this.#active().flatMap(({ id, owner }) => (this.presence.isAlive(owner) ? [] : id));
    if (abandoned().length === 0) return [];
    const ids = transaction(this.#database, () => {
      const found = abandoned();
      for (const id of found) this.claim(id);
      return found;
    });
    return ids.map((id) => this.log(id));
  }

  /** Brings the open logs up to date, and says whether another process has written since the last call. */
  sync(): boolean {
    const version = this.#sql.get`PRAGMA data_version`?.data_version;
    const hasChanged = version !== this.#version;
    this.#version = version;
    for (const [id, reference] of this.#logs) {
      const log = reference.deref();
      if (!log) this.#logs.delete(id);
      else if (hasChanged) log.sync();
    }
    return hasChanged;
  }

  close(): void {
    this.#database.close();
    this.presence.close();
  }

  #active(): { id: string; owner: string }[] {
    return this.#sql.all`SELECT id, owner FROM conversations WHERE status IN ('running', 'waiting', 'paused')`.map(
      ({ id, owner }) => ({ id: String(id), owner: String(owner) }),
    );
  }
}
