import type { DatabaseSync, SQLInputValue } from 'node:sqlite';
import type { AuditFilter, AuditPlace } from '../../shared/api/audit.ts';
import { DAY_MS } from '../../shared/time.ts';
import { type Sql, sqlOf } from './database.ts';
import { onFile } from './explain-failure.ts';

/** A verdict, and the numbers of the events that belong to it. */
export interface VerdictEntry extends AuditPlace {
  diagnosis: number | null;
  answer: number | null;
}

export interface VerdictQuery {
  filter: Omit<AuditFilter, 'text'>;
  after?: AuditPlace;
  isOldestFirst?: boolean;
  /** Only these conversations. They should be few. */
  among?: string[];
}

type Condition = [sql: string, ...values: SQLInputValue[]];

function conditionsOf({ decision, answer, leastRisk = 0, days }: VerdictQuery['filter']): Condition[] {
  const conditions: Condition[] = [['true']];
  if (decision) conditions.push(['decision = ?', decision]);
  if (answer) conditions.push([`answered != '' AND answered = ?`, answer]);
  if (leastRisk > 0) conditions.push(['risk > 0 AND risk >= ?', leastRisk]);
  if (days) conditions.push(['time >= ?', Date.now() - days * DAY_MS]);
  return conditions;
}

/** The rarest thing that the filter asks for. SQLite has no statistics to tell that by. */
function indexFor({ decision, answer, leastRisk = 0 }: VerdictQuery['filter']): string {
  if (answer) return 'verdicts INDEXED BY verdicts_by_answer';
  if (leastRisk > 0) return 'verdicts INDEXED BY verdicts_with_risk';
  return `verdicts INDEXED BY ${decision ? 'verdicts_by_decision' : 'verdicts_by_time'}`;
}

/** The verdicts of all conversations, in the order of their times. */
export class Verdicts {
  readonly #database: DatabaseSync;
  readonly #sql: Sql;

  constructor(database: DatabaseSync) {
    this.#database = database;
    this.#sql = sqlOf(database);
  }

  count(filter: VerdictQuery['filter']): number {
    const what = filter.days ? `count(*) AS count FROM ${indexFor(filter)}` : 'sum(count) AS count FROM verdict_counts';
    return Number(this.#select<{ count: number | null }>(what, conditionsOf(filter))[0]?.count ?? 0);
  }

  page({ filter, after, isOldestFirst, among }: VerdictQuery, limit: number): VerdictEntry[] {
    const conditions = conditionsOf(filter);
    const [beyond, order] = isOldestFirst ? ['>', 'ASC'] : ['<', 'DESC'];
    if (after)
      conditions.push([`(time, conversation, seq) ${beyond} (?, ?, ?)`, after.time, after.conversation, after.seq]);
    const from = among ? 'json_each(?) CROSS JOIN verdicts ON conversation = value' : indexFor(filter);
    return this.#select(
      `time, conversation, seq, diagnosis, answer FROM ${from}`,
      among ? [['true', JSON.stringify(among)], ...conditions] : conditions,
      `ORDER BY time ${order}, conversation ${order}, seq ${order} LIMIT ${limit}`,
    );
  }

  at(conversation: string, seq: number): VerdictEntry | undefined {
    return this.#sql.get`SELECT time, conversation, seq, diagnosis, answer FROM verdicts
      WHERE conversation = ${conversation} AND seq = ${seq}` as VerdictEntry | undefined;
  }

  /** The step in which an event was logged. */
  stepAt(conversation: string, seq: number): number | undefined {
    const row = this.#sql.get`SELECT body ->> 'step' AS step FROM events INDEXED BY requests
      WHERE conversation = ${conversation} AND type = 'request' AND seq < ${seq} ORDER BY seq DESC LIMIT 1`;
    return row && Number(row.step);
  }

  #select<Row>(what: string, conditions: Condition[], rest = ''): Row[] {
    const statement = `SELECT ${what} WHERE ${conditions.map(([sql]) => sql).join(' AND ')} ${rest}`;
    const values = conditions.flatMap(([, ...values]) => values);
    return onFile(this.#sql.path, () => this.#database.prepare(statement).all(...values)) as Row[];
  }
}
