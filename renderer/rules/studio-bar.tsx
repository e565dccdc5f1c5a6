import { Download, Upload } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { SavedRules } from '../../shared/api/rules.ts';
import { BadInput } from '../../shared/problem.ts';
import { withTable } from '../../shared/rules/edit-table.ts';
import { decodeText } from '../../shared/text-encoding.ts';
import { ask } from '../api.ts';
import { Button } from '../ui/button.tsx';
import { Chip } from '../ui/chip.tsx';
import { Checkbox } from '../ui/field.tsx';
import { saveFile } from '../ui/save-file.ts';
import { Segmented } from '../ui/segmented.tsx';
import { attempt } from '../ui/toast.tsx';
import { ClassifierButton } from './classifier-dialog.tsx';
import { changeSettings, editTable, saveDraft, useStudio, validTableOf } from './studio-store.ts';

async function importFile(file: File): Promise<void> {
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (text === undefined) throw new BadInput(`${file.name} is not a text file: choose a table in JSON or CSV.`);
  const table = await ask('rules.readFile', { name: file.name, text });
  editTable((draft) => withTable(draft, table));
}

const exportCsv = async (table: string): Promise<void> =>
  saveFile('rules.csv', await ask('rules.toCsv', { table }), 'text/csv');

function DraftButtons({ canSave }: { canSave: boolean }): ReactElement {
  const draft = useStudio((studio) => studio.draft);
  const [discarded, setDiscarded] = useState<typeof draft>();
  useEffect(() => {
    const saveOnKey = (event: KeyboardEvent): void => {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      attempt(saveDraft());
    };
    addEventListener('keydown', saveOnKey);
    return () => removeEventListener('keydown', saveOnKey);
  }, []);
  useEffect(() => draft && setDiscarded(undefined), [draft]);
  const swap = (): void => {
    setDiscarded(draft);
    useStudio.setState({ draft: draft ? undefined : discarded });
  };
  return (
    <>
      <span role="status">
        <Chip tone={draft ? 'warning' : 'muted'}>{draft ? 'Not saved' : 'Saved'}</Chip>
      </span>
      <Button disabled={!draft && !discarded} onClick={swap}>
        {discarded && !draft ? 'Undo discard' : 'Discard'}
      </Button>
      <Button kind="primary" disabled={!draft || !canSave} onClick={() => attempt(saveDraft())}>
        Save
      </Button>
    </>
  );
}

export function StudioBar({ saved: { settings } }: { saved: SavedRules }): ReactElement {
  const table = useStudio(validTableOf);
  const picker = useRef<HTMLInputElement>(null);
  return (
    <header className="pane-bar studio-bar">
      <Checkbox
        label="Rules on"
        checked={settings.rules}
        onChange={({ target }) => attempt(changeSettings({ rules: target.checked }))}
      />
      <Checkbox
        label="Strict mode"
        checked={settings.strict}
        onChange={({ target }) => attempt(changeSettings({ strict: target.checked }))}
      />
      <span>Purifier</span>
      <Segmented
        label="Purifier"
        value={settings.purifier}
        options={{ off: 'Off', light: 'Light', strict: 'Strict' }}
        onChange={(purifier) => attempt(changeSettings({ purifier }))}
      />
      <ClassifierButton settings={settings} />
      <span className="grow" />
      <input
        ref={picker}
        hidden
        type="file"
        accept=".json,.jsonc,.csv,.tsv"
        onChange={({ target }) => {
          if (target.files?.[0]) attempt(importFile(target.files[0]));
          target.value = '';
        }}
      />
      <Button kind="quiet" icon={Upload} onClick={() => picker.current?.click()}>
        Import
      </Button>
      <Button
        kind="quiet"
        icon={Download}
        disabled={!table}
        onClick={() => table && saveFile('rules.json', table, 'application/json')}
      >
        Export JSON
      </Button>
      <Button kind="quiet" icon={Download} disabled={!table} onClick={() => table && attempt(exportCsv(table))}>
        Export CSV
      </Button>
      <DraftButtons canSave={table !== undefined} />
    </header>
  );
}
