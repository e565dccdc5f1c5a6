import type { Emit } from '../../shared/api/index.ts';
import type { Store } from '../store/store.ts';

const AT_ONCE = 200;

/** Returns a function that sends a window the conversations that have changed since its last call. */
export function changeTeller(store: Store, emit: Emit, closed: AbortSignal): () => void {
  let told = store.changes.latest();
  return function tell(): void {
    if (closed.aborted) return;
    try {
      const changes = store.changes.since(told, AT_ONCE);
      const gone: string[] = [];
      for (const { id } of changes) {
        const summary = store.records.listed(id);
        if (summary) emit('conversation', summary);
        else if (!store.records.find(id)) gone.push(id);
      }
      emit('changed', { gone });
      told = changes.at(-1)?.revision ?? told;
      if (changes.length === AT_ONCE) setImmediate(tell);
    } catch {
      // This is called from within other work, which must go on. The changes are told with the next one.
    }
  };
}
