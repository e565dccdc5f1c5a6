import { type ReactElement, useState } from 'react';
import { type Link, ServerDraft } from '../../../shared/settings/mcp-servers.ts';
import { joinCommand, splitCommand } from '../../../shared/text/command-line.ts';
import { parseFields } from '../../../shared/text/parse-input.ts';
import { ask } from '../../state/api.ts';
import { applyServers, checkServer } from '../../state/mcp-servers.ts';
import { Button } from '../../ui/button.tsx';
import { DialogForm } from '../../ui/dialog.tsx';
import { bindTo, Checkbox, itemsIn, TextArea, TextField } from '../../ui/field.tsx';
import { filledIn, rowOf, ValueFields } from '../../ui/value-fields.tsx';

interface ServerFormProps {
  draft: ServerDraft;
  kind: Link['kind'];
  isNew: boolean;
  hasQuery?: boolean;
  onSaved(): void;
  onCancel(): void;
  onSkip?(): void;
}

type Typed = Record<'name' | 'seconds' | 'url' | 'command' | 'folder' | 'origins' | 'readable', string>;

function typedOf({ name, link, seconds }: ServerDraft): Typed {
  const common = { name, seconds: String(seconds), url: '', command: '', folder: '', origins: '', readable: '' };
  if (link.kind === 'http') return { ...common, url: link.url };
  const { command, folder = '', origins, readable } = link;
  return {
    ...common,
    folder,
    command: joinCommand(command),
    origins: origins.join(', '),
    readable: readable.join(', '),
  };
}

export function ServerForm({ draft, kind, isNew, hasQuery, onSaved, onCancel, onSkip }: ServerFormProps): ReactElement {
  const [typed, setTyped] = useState(() => typedOf(draft));
  const [sandbox, setSandbox] = useState(draft.link.kind === 'stdio' && draft.link.sandbox);
  const [rows, setRows] = useState(() => Object.entries(draft.values).map(([name, value]) => rowOf(name, value)));
  const field = bindTo(typed, (changed) => setTyped({ ...typed, ...changed }));

  async function save(): Promise<void> {
    const { name, seconds, url, command, folder, origins, readable } = typed;
    const values = filledIn(rows).map((row) => [row.name, row.value]);
    const confinement = { sandbox, origins: itemsIn(origins), readable: itemsIn(readable, /,/) };
    const link =
      kind === 'http'
        ? { kind, url }
        : { kind, command: splitCommand(command), folder: folder.trim() || undefined, ...confinement };
    const given = { name: name.trim(), link, seconds: Number(seconds), values: Object.fromEntries(values) };
    await applyServers(ask('outsideTools.save', { draft: parseFields(ServerDraft, given), isNew }));
    checkServer(given.name);
    onSaved();
  }

  return (
    <DialogForm
      verb={isNew ? 'Add server' : 'Save'}
      aside={onSkip && <Button onClick={onSkip}>Skip</Button>}
      onSubmit={save}
      onCancel={onCancel}
    >
      <div className="columns">
        <TextField
          label="Name"
          required
          disabled={!isNew}
          placeholder="notes"
          hint="Its tools' names start with it."
          {...field('name')}
        />
        <TextField label="Seconds for a call" type="number" min={1} max={3600} required {...field('seconds')} />
      </div>
      {kind === 'http' ? (
        <TextField
          label="Address"
          required
          placeholder="https://mcp.example.com/mcp"
          hint={hasQuery ? 'Its query is kept in the vault. Type another, or just ? to drop it.' : undefined}
          {...field('url')}
        />
      ) : (
        // It grows, so that no part of a pasted command is out of sight.
        <TextArea
          label="Command"
          hint="It is started as soon as you save, to ask for its tools."
          className="mono server-text"
          required
          placeholder="npx -y @modelcontextprotocol/server-memory"
          {...field('command')}
        />
      )}
      <ValueFields what={kind === 'http' ? 'Header' : 'Variable'} rows={rows} onChange={setRows} />
      {kind === 'stdio' && (
        <>
          <TextField
            label="Folder"
            placeholder="~/notes"
            hint={
              sandbox ? 'It starts here, and can write nowhere else.' : 'It starts here. Default: your home folder.'
            }
            {...field('folder')}
          />
          <Checkbox
            label="Run it in the sandbox"
            hint="Without the sandbox, it can read and change all that you can."
            checked={sandbox}
            onChange={({ target }) => setSandbox(target.checked)}
          />
          {sandbox && (
            <div className="columns">
              <TextField
                label="Allowed hosts"
                placeholder="api.example.com"
                hint="npx and uvx need their registry."
                {...field('origins')}
              />
              <TextField label="More to read" hint="Such as its script's folder." {...field('readable')} />
            </div>
          )}
        </>
      )}
    </DialogForm>
  );
}
