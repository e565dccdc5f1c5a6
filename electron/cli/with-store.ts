import { openHome } from '../store/home.ts';
import { Store } from '../store/store.ts';
import { endAbandoned } from '../workbench/end-run.ts';

/** Opens the store for a command that only reads, after ending the runs of processes that died. */
export function withStore(work: (store: Store) => void): void {
  const store = new Store(openHome(), 'command');
  try {
    endAbandoned(store);
    work(store);
  } finally {
    store.close();
  }
}
