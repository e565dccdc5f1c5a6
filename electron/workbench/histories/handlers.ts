import type { Handlers } from '../../../shared/api/call.ts';
import type { historyCalls } from '../../../shared/api/histories.ts';
import { checkSize } from '../../../shared/limits.ts';
import { BadInput } from '../../../shared/problem.ts';
import { asTitle } from '../../../shared/title.ts';
import { Secrets } from '../../guard/secrets.ts';
import { startReplay, stopReplay } from '../inspector/replay.ts';
import { searchAll } from '../inspector/search.ts';
import { startTap, stopTap, tapState } from '../tap/app-tap.ts';
import type { Workbench } from '../workbench.ts';
import { eraseConversation, eraseHidden, exportConversation, importHistories } from './jobs.ts';

export function historyHandlers(workbench: Workbench): Handlers<typeof historyCalls> {
  const { parts } = workbench;
  const changed = (): void => void workbench.emit('changed');
  // In memory only: a file on disk would hold its credentials in clear.
  let upload: { name: string; bytes: Uint8Array<ArrayBuffer> } | undefined;
  let [importing, searching] = [new AbortController(), new AbortController()];
  // What this cannot erase stays hidden, and the next window tries again.
  eraseHidden(parts).catch(() => {});

  const uploaded = (): NonNullable<typeof upload> => {
    if (!upload) throw new BadInput('The import was cancelled.');
    return upload;
  };

  return {
    'histories.begin': ({ name, size }) => {
      checkSize('history', name, size);
      upload = { name, bytes: new Uint8Array(size) };
      importing = new AbortController();
    },
    'histories.upload': ({ offset, base64 }) => uploaded().bytes.set(Buffer.from(base64, 'base64'), offset),
    'histories.import': async () => {
      const file = { ...uploaded(), withMessages: false };
      upload = undefined;
      const imported = await importHistories(parts, file, importing.signal).finally(changed);
      return imported.map(({ id }) => id);
    },
    'histories.cancel': () => {
      upload = undefined;
      importing.abort();
    },
    'histories.export': ({ id, as }) => exportConversation(parts, id, as),
    'histories.rename': ({ id, title }) => {
      parts.store.records.rename(id, asTitle(new Secrets(parts.allSecrets()).hide(title)));
      changed();
    },
    'histories.delete': async ({ id }) => {
      await stopReplay(workbench, id);
      await workbench.retire(id);
      await eraseConversation(parts, id, changed);
    },
    'histories.search': ({ text }) => {
      searching.abort();
      searching = new AbortController();
      return searchAll(parts.store, text, searching.signal);
    },
    'replay.start': ({ id }) => ({ id: startReplay(workbench, id) }),
    'replay.stop': ({ id }) => stopReplay(workbench, id),
    'tap.get': () => tapState(workbench),
    'tap.start': ({ model, port }) => startTap(workbench, model, port).then(() => tapState(workbench)),
    'tap.stop': () => stopTap(workbench).then(() => null),
  };
}
