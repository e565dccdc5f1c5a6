import { Download, FileInput, Pencil, Trash2, Workflow as WorkflowIcon } from 'lucide-react';
import { type ReactElement, type ReactNode, useCallback, useEffect, useState } from 'react';
import { checkSize } from '../../shared/limits.ts';
import type { Workflow } from '../../shared/settings/workflow.ts';
import { ask } from '../state/api.ts';
import { base64Of } from '../state/files.ts';
import { attempt } from '../state/toast.ts';
import { loadWorkflows, showWorkflow, useWorkflows } from '../state/workflows.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { ConfirmDialog, Dialog, DialogForm } from '../ui/dialog.tsx';
import { EmptyState, FailedState } from '../ui/empty-state.tsx';
import { TextArea } from '../ui/field.tsx';
import { FilePicker } from '../ui/file-picker.tsx';
import { counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Divider, Pane, Panes } from '../ui/panes.tsx';
import { saveFile } from '../ui/save-file.ts';
import { Scroller } from '../ui/scroller.tsx';
import { useLoaded } from '../ui/use-loaded.ts';
import { Grants, Steps, WithSlots } from './outline.tsx';
import { Results } from './results.tsx';
import { RunForm } from './run-form.tsx';

function EditDialog({ name, onClose }: { name: string; onClose(): void }): ReactElement {
  const { value, error } = useLoaded(useCallback(() => ask('workflows.export', { name }), [name]));
  const save = (form: FormData): Promise<void> =>
    ask('workflows.edit', { name, text: String(form.get('text')) })
      .then(showWorkflow)
      .then(onClose);
  return (
    <Dialog title={`Edit ${name}`} onClose={onClose}>
      <div className="wide">
        <DialogForm verb="Save" disabled={!value} onSubmit={save} onCancel={onClose}>
          {error && <Notice tone="danger">{error}</Notice>}
          {value && (
            <TextArea
              label="The workflow’s file"
              name="text"
              className="mono"
              rows={22}
              defaultValue={value}
              hint={
                '{{name}} is a value, {{#}} any number and {{*}} any text. A step such as {"tool": "read", "as": "total", "line": "Total: {{total}}"} reads one from the page. If you widen "grants" or "writes", you give them anew.'
              }
            />
          )}
        </DialogForm>
      </div>
    </Dialog>
  );
}

function Details({ workflow }: { workflow: Workflow }): ReactElement {
  const { name, task, isGranted } = workflow;
  const [asking, setAsking] = useState<'edit' | 'delete'>();
  const close = (): void => setAsking(undefined);
  const save = async (): Promise<void> =>
    saveFile(`${name}.json`, await ask('workflows.export', { name }), 'application/json');
  const grant = (
    <Button
      kind={isGranted ? 'plain' : 'primary'}
      onClick={() => attempt(ask('workflows.grant', { shown: workflow, isGranted: !isGranted }).finally(loadWorkflows))}
    >
      {isGranted ? 'Take the grants back' : 'Give these grants'}
    </Button>
  );
  return (
    <section className="pane" aria-label="Workflow">
      <header className="pane-bar">
        <h2 className="grow clip">{name}</h2>
        <span className="bar-buttons">
          <IconButton icon={Pencil} label="Edit" onClick={() => setAsking('edit')} />
          <IconButton icon={Download} label="Export" onClick={() => attempt(save())} />
          <IconButton icon={Trash2} label="Delete" onClick={() => setAsking('delete')} />
        </span>
      </header>
      <Scroller>
        <div className="workflow">
          {task && (
            <p className="workflow-task">
              <WithSlots text={task} />
            </p>
          )}
          {!isGranted && (
            <Notice tone="warning">
              This workflow has no grants, so a run asks before it types or writes. Read its steps before you give them.
            </Notice>
          )}
          <RunForm workflow={workflow} />
          <div className="workflow-outline">
            <Steps workflow={workflow} />
            <div className="workflow-part">
              <Grants workflow={workflow} />
              <div className="row">{grant}</div>
            </div>
          </div>
          <Results workflow={workflow} />
        </div>
      </Scroller>
      {asking === 'edit' && <EditDialog name={name} onClose={close} />}
      {asking === 'delete' && (
        <ConfirmDialog
          title={`Delete ${name}?`}
          verb="Delete"
          act={() => ask('workflows.delete', { name }).then(loadWorkflows)}
          onClose={close}
        >
          Its steps and grants go, and a schedule of it will fail. The conversations of its runs stay.
        </ConfirmDialog>
      )}
    </section>
  );
}

async function importFile(file: File): Promise<void> {
  checkSize('workflow', file.name, file.size);
  await showWorkflow(await ask('workflows.import', { file: file.name, base64: await base64Of(file) }));
}

export function WorkflowsView(): ReactNode {
  const { library, failure, selected } = useWorkflows();
  useEffect(() => void loadWorkflows(), []);
  if (failure) {
    return (
      <FailedState title="The workflows cannot be read" onRetry={loadWorkflows}>
        {failure}
      </FailedState>
    );
  }
  if (!library) return null;
  const shown = library.workflows.find(({ name }) => name === selected) ?? library.workflows[0];
  return (
    <Panes id="workflows">
      <Pane id="list" defaultSize="22%" minSize={220}>
        <section className="pane" aria-label="Workflows">
          <header className="pane-bar">
            <h2 className="grow">Workflows</h2>
            <FilePicker
              accept=".json"
              aria-label="Workflow file"
              onPick={([file]) => file && attempt(importFile(file))}
            >
              {(open) => <IconButton icon={FileInput} label="Import a workflow" onClick={open} />}
            </FilePicker>
          </header>
          <ul className="scroll workflow-list">
            {library.workflows.map(({ name, steps, isGranted }) => (
              <li key={name}>
                <button
                  type="button"
                  aria-current={name === shown?.name}
                  onClick={() => useWorkflows.setState({ selected: name })}
                >
                  <span className="clip">{name}</span>
                  <small className="muted">
                    {counted(steps.length, 'step')}
                    {!isGranted && ', no grants'}
                  </small>
                </button>
              </li>
            ))}
            {library.faults.map((fault) => (
              <li key={fault}>
                <Notice tone="danger">{fault}</Notice>
              </li>
            ))}
          </ul>
        </section>
      </Pane>
      <Divider />
      <Pane id="shown" defaultSize="78%" minSize={560}>
        {shown ? (
          <Details key={shown.name} workflow={shown} />
        ) : (
          <section className="pane" aria-label="Workflow">
            <EmptyState icon={WorkflowIcon} title="No workflows yet">
              When a task has worked, choose More, Save as workflow. It then runs again without a model, with other
              values, and makes only the writes that you allowed.
            </EmptyState>
          </section>
        )}
      </Pane>
    </Panes>
  );
}
