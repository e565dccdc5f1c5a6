import { openHome } from '../store/home.ts';
import { Store } from '../store/store.ts';
import { CLOSED, endRun } from '../workbench/end-run.ts';

/** Opens the store for a command that only reads, after ending the runs of processes that died. */
export function withStore(work: (store: Store) => void): void {
  const store = new Store(openHome(), 'command');
  try {
    for (const log of store.claimAbandoned()) endRun(log, CLOSED);
    work(store);
  } finally {
    store.close();
  }
}
