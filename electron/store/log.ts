import type { DatabaseSync, SQLTagStore } from 'node:sqlite';
import type { EventBody, EventOf, LogEvent } from '../../shared/events.ts';
import { messageOf, Problem } from '../../shared/problem.ts';
import { advance, NOT_STARTED, type Progress, statusOf } from '../../shared/progress.ts';
import { Blobs } from './blobs.ts';
import { transaction } from './database.ts';

/** One conversation's events. They are only ever appended, by this process or by another. */
export class Log {
  readonly id: string;
  readonly blobs: Blobs;
  readonly #database: DatabaseSync;
  readonly #sql: SQLTagStore;
  readonly #events: LogEvent[] = [];
  readonly #listeners = new Set<(event: LogEvent) => void>();
  #progress = NOT_STARTED;
  #announced: number;

  constructor(database: DatabaseSync, sql: SQLTagStore, id: string) {
    this.id = id;
    this.blobs = new Blobs(sql, id);
    this.#database = database;
    this.#sql = sql;
    this.#read();
    this.#announced = this.#events.length;
  }

  get events(): readonly LogEvent[] {
    return this.#events;
  }

  get progress(): Progress {
    return this.#progress;
  }

  /** Returns once the event is in SQLite; only then may it take effect. */
  append<Body extends EventBody>(body: Body): EventOf<Body['type']> {
    let event: LogEvent;
    try {
      event = transaction(this.#database, () => {
        this.#read();
        const [seq, time] = [this.#events.length + 1, Date.now()];
        const next: LogEvent = { ...body, seq, time };
        this.#sql.run`INSERT INTO events VALUES (${this.id}, ${seq}, ${time}, ${body.type}, ${JSON.stringify(body)})`;
        this.#sql.run`UPDATE conversations SET status = ${statusOf(advance(this.#progress, next))}, updated = ${time}
          WHERE id = ${this.id} AND status != 'hidden'`;
        return next;
      });
    } catch (error) {
      throw new Problem(`The log cannot be written (${messageOf(error)}), so nothing more was done.`);
    }
    this.#take(event);
    this.#announce();
    return event as EventOf<Body['type']>;
  }

  /** Takes in what other processes have appended. */
  sync(): void {
    this.#read();
    this.#announce();
  }

  subscribe(listener: (event: LogEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves when the condition holds, now or after some event. */
  async until(condition: (progress: Progress) => boolean, signal: AbortSignal): Promise<void> {
    while (!condition(this.#progress)) {
      signal.throwIfAborted();
      const { promise, resolve } = Promise.withResolvers<unknown>();
      const unsubscribe = this.subscribe(resolve);
      signal.addEventListener('abort', resolve);
      await promise;
      unsubscribe();
      signal.removeEventListener('abort', resolve);
    }
  }

  #read(): void {
    const rows = this.#sql.all`SELECT seq, time, body FROM events
      WHERE conversation = ${this.id} AND seq > ${this.#events.length} ORDER BY seq`;
    for (const { seq, time, body } of rows) this.#take({ ...JSON.parse(String(body)), seq, time });
  }

  #take(event: LogEvent): void {
    this.#events.push(event);
    this.#progress = advance(this.#progress, event);
  }

  #announce(): void {
    for (let event = this.#events[this.#announced]; event; event = this.#events[this.#announced]) {
      this.#announced++;
      for (const listener of this.#listeners) listener(event);
    }
  }
}
