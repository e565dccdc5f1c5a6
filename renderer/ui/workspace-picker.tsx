import './workspace-picker.css';
import { CornerLeftUp, Folder, FolderOpen } from 'lucide-react';
import { type ReactElement, useCallback, useState } from 'react';
import { ask } from '../state/api.ts';
import { useSandbox } from '../state/sandbox.ts';
import { Button, IconButton } from './button.tsx';
import { Dialog, DialogButtons } from './dialog.tsx';
import { TextField } from './field.tsx';
import { ROW, ROWS } from './focus.ts';
import { Notice } from './notice.tsx';
import { useAction } from './use-action.ts';
import { useLoaded } from './use-loaded.ts';

interface PickerProps {
  /** Empty for none. */
  value: string;
  onChange(folder: string): void;
}

function FolderDialog({ value, onChange, onClose }: PickerProps & { onClose(): void }): ReactElement {
  const [typed, setTyped] = useState(value || '~');
  const { value: listing, error } = useLoaded(useCallback(() => ask('sandbox.browse', { path: typed }), [typed]));
  const status = useSandbox((sandbox) => sandbox.status);
  const choosing = useAction();
  const choose = (folder: string): void => {
    onChange(folder);
    onClose();
  };
  // Asks again, since the listing on screen may be for what was typed a moment ago.
  const confirm = (): void =>
    choosing.run(async () => {
      const { path, refusal } = await ask('sandbox.browse', { path: typed });
      if (!refusal) choose(path);
    });
  const { parent, folders = [], refusal } = listing ?? {};
  const failure = error ?? choosing.error;
  return (
    <Dialog title="Choose a workspace" onClose={onClose}>
      <TextField
        label="Folder"
        hint="The agent can read and change its files, and run commands on them in the sandbox."
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key }) => key === 'Enter' && confirm()}
      />
      <div className="folders scroll" {...ROWS}>
        {parent && (
          <Button {...ROW} kind="quiet" icon={CornerLeftUp} onClick={() => setTyped(parent)}>
            Up
          </Button>
        )}
        {folders.map(({ name, path }) => (
          <Button key={path} {...ROW} kind="quiet" icon={Folder} onClick={() => setTyped(path)}>
            {name}
          </Button>
        ))}
      </div>
      {failure ? <Notice tone="danger">{failure}</Notice> : refusal && <Notice>{refusal}</Notice>}
      {status?.fault && !status.settings.allowUnconfined && (
        <Notice tone="warning">Only the file tools will work. {status.fault}</Notice>
      )}
      <DialogButtons aside={value && <Button onClick={() => choose('')}>No workspace</Button>} onCancel={onClose}>
        <Button kind="primary" disabled={!listing || refusal !== undefined} onClick={confirm}>
          Use this folder
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

export function WorkspacePicker({ value, onChange }: PickerProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const open = (): void => setOpen(true);
  return (
    <>
      {value ? (
        <Button className="workspace" icon={FolderOpen} title={value} aria-label={`Workspace: ${value}`} onClick={open}>
          <span className="clip">{value.split(/[/\\]/).at(-1)}</span>
        </Button>
      ) : (
        <IconButton icon={Folder} label="Choose a workspace" onClick={open} />
      )}
      {isOpen && <FolderDialog value={value} onChange={onChange} onClose={() => setOpen(false)} />}
    </>
  );
}
