import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import type { EndStatus } from '../../shared/events/events.ts';
import { type Digest, DigestPlan, ResultStatus, ScheduleResult } from '../../shared/settings/schedule.ts';
import { DAY_MS } from '../../shared/time.ts';
import { type Sql, sqlOf } from './database.ts';

const SHOWN = { results: 50, digests: 7, characters: 2000 };

type Row = Record<string, SQLOutputValue>;

/** What came of the schedules' times. A result that has an `owner` is that process's claim on its schedule. */
export class ScheduleResults {
  readonly #sql: Sql;

  constructor(database: DatabaseSync) {
    this.#sql = sqlOf(database);
  }

  /** The latest of a schedule, newest first. */
  of(schedule: string): ScheduleResult[] {
    const rows = this.#sql.all`SELECT * FROM results WHERE id IN (
        SELECT id FROM (SELECT id FROM results WHERE schedule = ${schedule} ORDER BY id DESC LIMIT ${SHOWN.results})
        UNION SELECT id FROM results INDEXED BY never_overlapping WHERE schedule = ${schedule} AND owner IS NOT NULL
      ) ORDER BY id DESC`;
    return rows.map((row) => this.#resultOf(row));
  }

  /** A page of one schedule's results or of all, newest first. `next` is the `after` of the following page. */
  page(schedule?: string, after = Number.MAX_SAFE_INTEGER): { results: ScheduleResult[]; next?: number } {
    const limit = SHOWN.results + 1;
    const rows = schedule
      ? this.#sql
          .all`SELECT * FROM results WHERE schedule = ${schedule} AND id < ${after} ORDER BY id DESC LIMIT ${limit}`
      : this.#sql.all`SELECT * FROM results WHERE id < ${after} ORDER BY id DESC LIMIT ${limit}`;
    const results = rows.slice(0, SHOWN.results).map((row) => this.#resultOf(row));
    return { results, next: rows.length === limit ? results.at(-1)?.id : undefined };
  }

  /** Whether this time has been dealt with. One that was only reported as missed may come again, if the clock was wrong. */
  isTaken(schedule: string, due: number): boolean {
    return Boolean(
      this.#sql.get`SELECT 1 FROM results WHERE schedule = ${schedule} AND due = ${due} AND status != 'missed'`,
    );
  }

  claims(): { id: number; schedule: string; owner: string; conversation?: string; isStopping: boolean }[] {
    return this.#sql.all`SELECT * FROM results WHERE owner IS NOT NULL`.map((row) => ({
      id: Number(row.id),
      schedule: String(row.schedule),
      owner: String(row.owner),
      conversation: row.conversation?.toString(),
      isStopping: row.stopping === 1,
    }));
  }

  claim(schedule: string, due: number | undefined, owner: string, waitMs: number): number {
    const { lastInsertRowid } = this.#sql.run`INSERT INTO results (schedule, due, time, status, owner, wait)
      VALUES (${schedule}, ${due ?? null}, ${Date.now()}, 'running', ${owner}, ${waitMs})`;
    return Number(lastInsertRowid);
  }

  report(schedule: string, due: number, status: 'missed' | 'skipped', times = 1): void {
    this.#sql.run`INSERT INTO results (schedule, due, time, status, times)
      VALUES (${schedule}, ${due}, ${Date.now()}, ${status}, ${times})`;
  }

  link(id: number, conversation: string): void {
    this.#sql.run`UPDATE results SET conversation = ${conversation} WHERE id = ${id}`;
  }

  askToStop(conversation: string): void {
    this.#sql.run`UPDATE results SET stopping = 1 WHERE conversation = ${conversation}`;
  }

  /** Gives up the claim. `reason` is for a run whose conversation does not tell how it ended. */
  finish(id: number, status: EndStatus, reason?: string, denials = 0): void {
    this.#sql.run`UPDATE results SET status = ${status}, reason = ${reason ?? null}, denials = ${denials}, owner = NULL
      WHERE id = ${id} AND owner IS NOT NULL`;
  }

  markSeen(what: 'results' | 'digests'): void {
    if (what === 'digests') this.#sql.run`UPDATE digests SET seen = 1 WHERE NOT seen`;
    else this.#sql.run`UPDATE results SET seen = 1 WHERE NOT seen AND owner IS NULL`;
  }

  digestPlan(): { plan: DigestPlan; next: number; reckoned: number } | undefined {
    const row = this.#sql.get`SELECT * FROM digest_plan`;
    if (!row) return undefined;
    return {
      plan: DigestPlan.parse(JSON.parse(String(row.plan))),
      next: Number(row.next),
      reckoned: Number(row.reckoned),
    };
  }

  planDigest(planned: { plan: DigestPlan; next: number } | undefined, now: number): void {
    const wasOff = this.#sql.run`DELETE FROM digest_plan`.changes === 0;
    if (!planned) return;
    // The first digest looks back no further than a day.
    if (wasOff) this.#sql.run`UPDATE results SET digest = 0 WHERE digest IS NULL AND time < ${now - DAY_MS}`;
    this.#sql.run`INSERT INTO digest_plan VALUES (${JSON.stringify(planned.plan)}, ${planned.next}, ${now})`;
  }

  /** Gathers the results that are in no digest yet, if there are any. */
  makeDigest(now: number): void {
    if (!this.#sql.get`SELECT 1 FROM results WHERE digest IS NULL AND owner IS NULL`) return;
    const id = this.#sql.run`INSERT INTO digests (time) VALUES (${now})`.lastInsertRowid;
    this.#sql.run`UPDATE results SET digest = ${id} WHERE digest IS NULL AND owner IS NULL`;
  }

  /** The latest, newest first. */
  digests(): Digest[] {
    return this.#sql.all`SELECT * FROM digests ORDER BY id DESC LIMIT ${SHOWN.digests}`.flatMap((digest) => {
      const id = Number(digest.id);
      const rows = this.#sql.all`SELECT *, max(id), sum(times) AS total FROM results WHERE digest = ${id}
        GROUP BY schedule, status ORDER BY id DESC`;
      const lines = [...Map.groupBy(rows, ({ schedule }) => schedule).values()].map((own) => ({
        tally: Object.fromEntries(own.map(({ status, total }) => [ResultStatus.parse(status), Number(total)])),
        latest: this.#resultOf(own.find(({ conversation }) => conversation) ?? own[0] ?? {}),
      }));
      return lines.length > 0 ? { id, time: Number(digest.time), isSeen: digest.seen === 1, lines } : [];
    });
  }

  /** The answer is read from the conversation, so that deleting that leaves no copy. */
  #resultOf(row: Row): ScheduleResult {
    const { conversation = null, owner } = row;
    const ending = this.#sql
      .get`SELECT substr(body ->> 'answer', 1, ${SHOWN.characters}) AS answer, body ->> 'reason' AS reason
      FROM events WHERE conversation = ${conversation} AND type = 'run-ended' ORDER BY seq DESC LIMIT 1`;
    const asked =
      owner &&
      this.#sql.get`SELECT seq, time FROM events JOIN conversations ON id = conversation
        WHERE id = ${conversation} AND status = 'waiting' AND type = 'verdict' AND body ->> 'decision' = 'ask'
        ORDER BY seq DESC LIMIT 1`;
    const title = this.#sql.get`SELECT title FROM conversations WHERE id = ${conversation}`?.title;
    const known = Object.entries({
      ...row,
      title,
      answer: ending?.answer,
      reason: ending ? ending.reason : row.reason,
    });
    return ScheduleResult.parse({
      ...Object.fromEntries(known.filter(([, value]) => value !== null)),
      ...(asked && { status: 'waiting', question: { seq: asked.seq, until: Number(asked.time) + Number(row.wait) } }),
      isSeen: row.seen === 1,
    });
  }
}
