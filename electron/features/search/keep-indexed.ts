import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LogEvent } from '../../../shared/events/events.ts';
import type { Checkpointer } from '../../store/checkpointer.ts';
import { type Indexed, Indexer } from '../../store/indexer.ts';
import { type Piece, piecesOf } from '../../store/signature.ts';
import type { Store } from '../../store/store.ts';
import { TOOL_TITLES } from '../../tools/titles.ts';
import { searchedEvents } from './texts.ts';

/** Raise it when the signatures, the searched texts or Audit's words change. The index is then made anew. */
const VERSION = 1;
/** It holds the lock for writing while it works, so it leaves gaps for other processes. */
const MS = { work: 20, gap: 6, idle: 1000 };

/** What Audit shows of the verdict that an event is, or answers. */
type AuditWords = (id: string, event: LogEvent) => string | undefined;

export function indexerOf({ records }: Store, auditWords: AuditWords): Indexer {
  const piecesFrom: Indexed['piecesFrom'] = function* (id, first) {
    const { title } = records.summary(id);
    if (first === 0) yield { seq: 0, pieces: [...piecesOf('title', title), ...piecesOf('content', title)] };
    for (const { event, texts } of searchedEvents(records, id, first)) {
      const words = auditWords(id, event);
      const pieces: Piece[] = texts.flatMap((text) => piecesOf('content', text));
      yield { seq: event.seq, pieces: words ? [...pieces, ...piecesOf('audit', words)] : pieces };
    }
  };
  const version = hash('sha1', JSON.stringify([VERSION, ...TOOL_TITLES]));
  return new Indexer(records.database, { version, piecesFrom });
}

/** Indexes in the background until the signal aborts. */
export async function keepIndexed(indexer: Indexer, checkpointer: Checkpointer, signal: AbortSignal): Promise<void> {
  const work = (): boolean => {
    try {
      return indexer.work(MS.work);
    } catch {
      // The store is busy or full. A search reads whatever is not indexed, so this can wait.
      return false;
    }
  };
  for (let ms = MS.idle; ; ms = work() ? MS.gap : MS.idle) {
    // The log can start over only if nothing is written while it is copied.
    await checkpointer.catchUp();
    await sleep(ms, undefined, { ref: false });
    if (signal.aborted) return;
  }
}
