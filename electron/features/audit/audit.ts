import type { AuditFilter, AuditPage, AuditPlace, AuditRow } from '../../../shared/api/audit.ts';
import { wordsOf } from '../../../shared/api/audit-words.ts';
import { searchPattern } from '../../../shared/text/search-pattern.ts';
import { pacer } from '../../store/pacer.ts';
import { probesOf } from '../../store/signature.ts';
import type { Store } from '../../store/store.ts';
import type { VerdictQuery } from '../../store/verdicts.ts';
import { rowAt } from './rows.ts';

const AT_ONCE = 250;
/** Up to this many matching conversations, sorting their verdicts is quicker than paging through all verdicts. */
const FEW_CONVERSATIONS = 300;

export interface AuditQuery extends Pick<VerdictQuery, 'after' | 'isOldestFirst'> {
  filter: AuditFilter;
  signal?: AbortSignal;
}

/** The rows that pass a filter. Running tasks get their turn in between. */
export async function* auditRows(store: Store, { filter, signal, ...start }: AuditQuery): AsyncGenerator<AuditRow> {
  const [pattern, probes] = [searchPattern(filter.text), probesOf('audit', [filter.text ?? ''])];
  const query: VerdictQuery = { filter, ...start };
  const pace = pacer();
  let holders: Map<string, unknown> | undefined;
  while (!signal?.aborted) {
    const entries = store.verdicts.page(query, AT_ONCE);
    const mayHold = (id: string): boolean =>
      !pattern || (holders?.has(id) ?? store.index.rangesIn(id, probes).length > 0);
    const likely = new Set([...new Set(entries.map(({ conversation }) => conversation))].filter(mayHold));
    for (const entry of entries.filter(({ conversation }) => likely.has(conversation))) {
      const row = rowAt(store, entry);
      if (row && (!pattern || pattern.test(wordsOf(row)))) yield row;
      await pace();
    }
    if (entries.length < AT_ONCE) return;
    query.after = entries.at(-1);
    await pace();
    if (pattern && !holders) {
      holders = await store.index.holders(probes);
      if (holders.size <= FEW_CONVERSATIONS) query.among = [...holders.keys()];
    }
  }
}

const placeOf = ({ time, conversation, seq }: AuditRow): AuditPlace => ({ time: Date.parse(time), conversation, seq });

export async function auditPage(store: Store, query: AuditQuery, size: number): Promise<Omit<AuditPage, 'total'>> {
  const rows: AuditRow[] = [];
  for await (const row of auditRows(store, query)) {
    const last = rows[size - 1];
    if (last) return { rows, next: placeOf(last) };
    rows.push(row);
  }
  return { rows };
}
