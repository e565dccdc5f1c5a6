import { CalendarPlus, Paperclip, Play, Table } from 'lucide-react';
import { type ReactElement, useCallback, useState } from 'react';
import { checkSize } from '../../shared/limits.ts';
import { runCommand, type Workflow } from '../../shared/settings/workflow.ts';
import { ask } from '../state/api.ts';
import { attachmentsOf, base64Of } from '../state/files.ts';
import { showConversation } from '../state/place.ts';
import { openSchedule } from '../state/schedule-draft.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { Checkbox, TextArea, TextField } from '../ui/field.tsx';
import { FilePicker } from '../ui/file-picker.tsx';
import { counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { useAction } from '../ui/use-action.ts';
import { useLoaded } from '../ui/use-loaded.ts';

const PREVIEWED_ROWS = 5;

function TableDialog({
  name,
  table,
  files,
  onClose,
}: {
  name: string;
  table: File;
  files: File[];
  onClose(): void;
}): ReactElement {
  const [again, setAgain] = useState(false);
  const input = useCallback(async () => {
    checkSize('rows', table.name, table.size);
    return { name, file: table.name, base64: await base64Of(table), attachments: await attachmentsOf(files), again };
  }, [name, table, files, again]);
  const { value, error } = useLoaded(useCallback(async () => ask('workflows.checkRows', await input()), [input]));
  const { rows = [], skipped = [], notes = [] } = value ?? {};
  const count = rows.length - skipped.length;
  return (
    <Dialog title={`Run for each row of ${table.name}`} onClose={onClose}>
      <DialogForm
        verb={`Run ${counted(count, 'row')}`}
        disabled={count === 0}
        onSubmit={async () => ask('workflows.runRows', await input()).then(onClose)}
        onCancel={onClose}
      >
        {error && <Notice tone="danger">{error}</Notice>}
        {rows[0] && (
          <table className="workflow-table">
            <thead>
              <tr>
                {Object.keys(rows[0]).map((title) => (
                  <th key={title}>{title}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {[...rows.slice(0, PREVIEWED_ROWS).entries()].map(([number, row]) => (
                <tr key={number}>
                  {Object.entries(row).map(([title, cell]) => (
                    <td key={title}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
        {rows.length > PREVIEWED_ROWS && (
          <small className="muted">and {counted(rows.length - PREVIEWED_ROWS, 'more row')}</small>
        )}
        {notes.length > 0 && <Notice>{notes.join(' ')}</Notice>}
        {skipped.length > 0 && (
          <Notice tone="warning">
            Skipping {counted(skipped.length, 'row')}. {skipped.at(-1)}
          </Notice>
        )}
        {(skipped.length > 0 || again) && (
          <Checkbox
            label="Run every row again, and repeat its writes"
            checked={again}
            onChange={({ target }) => setAgain(target.checked)}
          />
        )}
      </DialogForm>
    </Dialog>
  );
}

export function RunForm({ workflow: { name, parameters, files: wanted } }: { workflow: Workflow }): ReactElement {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [files, setFiles] = useState<File[]>([]);
  const [table, setTable] = useState<File>();
  const { isBusy, error, run } = useAction();
  const values = Object.fromEntries(
    parameters.map((parameter) => [parameter.name, typed[parameter.name] ?? parameter.default ?? '']),
  );
  const start = async (): Promise<void> =>
    showConversation((await ask('workflows.run', { name, values, attachments: await attachmentsOf(files) })).id);
  return (
    <>
      <form
        className="workflow-part"
        aria-label="Run"
        onSubmit={(event) => {
          event.preventDefault();
          run(start);
        }}
      >
        <div className="workflow-values">
          {parameters.map((parameter) => {
            const Field = parameter.default?.includes('\n') ? TextArea : TextField;
            const onChange = ({ target }: { target: { value: string } }): void =>
              setTyped({ ...typed, [parameter.name]: target.value });
            return (
              <Field key={parameter.name} label={parameter.name} value={values[parameter.name]} onChange={onChange} />
            );
          })}
        </div>
        {error && <Notice tone="danger">{error}</Notice>}
        <div className="row">
          <Button kind="primary" type="submit" icon={Play} disabled={isBusy}>
            Run
          </Button>
          {parameters.length > 0 && (
            <FilePicker accept=".csv,.tsv,.txt" aria-label="Table" onPick={([picked]) => setTable(picked)}>
              {(open) => (
                <Button icon={Table} onClick={open}>
                  Run for each row…
                </Button>
              )}
            </FilePicker>
          )}
          {wanted.length > 0 ? (
            <FilePicker multiple aria-label="Attachments" onPick={setFiles}>
              {(open) => (
                <Button icon={Paperclip} onClick={open}>
                  {files.map((file) => file.name).join(', ') || `Attach ${wanted.join(', ')}`}
                </Button>
              )}
            </FilePicker>
          ) : (
            <Button icon={CalendarPlus} onClick={() => openSchedule({ text: runCommand(name, values) })}>
              Schedule…
            </Button>
          )}
        </div>
      </form>
      {table && <TableDialog name={name} table={table} files={files} onClose={() => setTable(undefined)} />}
    </>
  );
}
