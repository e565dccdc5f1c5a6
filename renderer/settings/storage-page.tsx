import './storage.css';
import { Trash2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useCallback, useState } from 'react';
import type { Usage } from '../../shared/api/storage.ts';
import { sizeOf } from '../../shared/text/size.ts';
import { ask } from '../state/api.ts';
import { showConversation } from '../state/place.ts';
import { IconButton } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/dialog.tsx';
import { count, when } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { useLoaded } from '../ui/use-loaded.ts';
import { KINDS, LOSS, OldSection } from './old-conversations.tsx';

const REST: Record<keyof Usage['rest'], string> = {
  models: 'Downloaded models',
  indexes: 'Indexes for search and Audit',
  unused: 'Room that the database will reuse',
  other: 'Settings, rules, vault and the rest',
};
function Parts({ usage: { total, kinds, rest } }: { usage: Usage }): ReactElement {
  const parts = [
    ...kinds.map(({ kind, ...part }) => ({ label: `${KINDS[kind]} (${count(part.count)})`, bytes: part.bytes })),
    ...Object.entries(REST).map(([name, label]) => ({ label, bytes: rest[name as keyof typeof REST] })),
  ];
  return (
    <ul className="list storage" aria-label="What takes the space">
      {parts.map(
        ({ label, bytes }) =>
          bytes > 0 && (
            <li key={label}>
              <span className="grow clip">{label}</span>
              <span className="space-bar" aria-hidden>
                <i style={{ width: `${(100 * bytes) / total}%` }} />
              </span>
              <span className="size">{sizeOf(bytes)}</span>
            </li>
          ),
      )}
    </ul>
  );
}

function Largest({ largest, onChange }: Pick<Usage, 'largest'> & { onChange(): void }): ReactNode {
  const [doomed, setDoomed] = useState<Usage['largest'][0]>();
  if (largest.length === 0) return null;
  return (
    <>
      <h2>The largest conversations</h2>
      <ul className="list storage" aria-label="The largest conversations">
        {largest.map((each) => (
          <li key={each.id}>
            <button type="button" className="grow clip" title={each.title} onClick={() => showConversation(each.id)}>
              {each.title}
            </button>
            <span className="muted">{when(each.updated)}</span>
            <span className="size">{sizeOf(each.bytes)}</span>
            <IconButton
              icon={Trash2}
              label={`Delete ${each.title}`}
              disabled={/^(running|waiting|paused)$/.test(each.status)}
              onClick={() => setDoomed(each)}
            />
          </li>
        ))}
      </ul>
      {doomed && (
        <ConfirmDialog
          title={`Delete “${doomed.title}”?`}
          verb="Delete"
          act={() => ask('histories.delete', { id: doomed.id }).then(onChange)}
          onClose={() => setDoomed(undefined)}
        >
          {LOSS}
        </ConfirmDialog>
      )}
    </>
  );
}

export function StoragePage(): ReactElement {
  const [changes, setChanges] = useState(0);
  const onChange = (): void => setChanges((number) => number + 1);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the count says when to look again
  const { value: usage, error } = useLoaded(useCallback(() => ask('storage.usage'), [changes]));
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above
  const settings = useLoaded(useCallback(() => ask('storage.settings'), [changes]));
  return (
    <>
      {(error ?? settings.error) && <Notice tone="danger">{error ?? settings.error}</Notice>}
      {!usage && !error && <p className="muted">Measuring…</p>}
      {usage && (
        <>
          <p className="muted storage-place">
            <code>{usage.home}</code> holds <strong>{sizeOf(usage.total)}</strong>. Its disk has {sizeOf(usage.free)}{' '}
            free.
          </p>
          <Parts usage={usage} />
        </>
      )}
      {settings.value && <OldSection rule={settings.value.expire} onChange={onChange} />}
      <Largest largest={usage?.largest ?? []} onChange={onChange} />
      <h2>Backup</h2>
      <p className="muted">
        <code>chaperone backup FOLDER</code> copies all of it, also while tasks run.
      </p>
    </>
  );
}
