import type { Followed } from '../../../shared/api/histories.ts';
import { BadInput, messageOf } from '../../../shared/problem.ts';
import type { Workbench } from '../../conversation/registry.ts';
import type { ImportOutcome } from './import-files.ts';
import { followHistory } from './jobs.ts';

/** Each followed log holds a worker. */
const MAX_FOLLOWED = 8;

/** The logs that the app follows, by their conversation. All windows share them. */
const following = new WeakMap<Workbench, Map<string, Followed & { stop(): Promise<void> }>>();

export const followed = (workbench: Workbench): Followed[] =>
  [...(following.get(workbench)?.values() ?? [])].map(({ id, path, failure }) => ({ id, path, failure }));

export async function unfollow(workbench: Workbench, id: string): Promise<void> {
  await following.get(workbench)?.get(id)?.stop();
  following.get(workbench)?.delete(id);
}

/** Resolves once the log is imported, and goes on until it is told to stop or the app closes. `signal` ends only the import. */
export async function follow(
  workbench: Workbench,
  path: string,
  { signal, onShown }: { signal: AbortSignal; onShown(id: string): void },
): Promise<ImportOutcome> {
  const all = following.get(workbench) ?? new Map();
  following.set(workbench, all);
  for (const log of followed(workbench)) if (log.path === path || log.failure) await unfollow(workbench, log.id);
  if (all.size >= MAX_FOLLOWED) throw new BadInput(`${MAX_FOLLOWED} logs are being followed: stop one first.`);
  const [stopping, { promise, resolve, reject }] = [new AbortController(), Promise.withResolvers<ImportOutcome>()];
  const cancel = (): void => stopping.abort();
  const stop = (): Promise<void> => {
    cancel();
    return ended;
  };
  const log = { id: '', path, failure: undefined as string | undefined, stop };
  signal.addEventListener('abort', cancel);
  const options = { signal: AbortSignal.any([stopping.signal, workbench.closed]), onShown };
  const ended = followHistory(workbench.services, path, options, (outcome) => {
    signal.removeEventListener('abort', cancel);
    log.id = outcome.imported[0]?.id ?? '';
    all.set(log.id, log);
    resolve(outcome);
  }).catch((error) => {
    log.failure = messageOf(error);
    reject(error);
  });
  return promise;
}
