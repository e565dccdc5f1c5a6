import { Download, Square, Wrench } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import type { Workflow } from '../../shared/settings/workflow.ts';
import { ask } from '../state/api.ts';
import { showConversation } from '../state/place.ts';
import { useTasks } from '../state/tasks.ts';
import { attempt } from '../state/toast.ts';
import { loadWorkflows } from '../state/workflows.ts';
import { Button } from '../ui/button.tsx';
import { counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { saveFile } from '../ui/save-file.ts';
import { StatusSign } from '../ui/status-sign.tsx';
import { useLoaded } from '../ui/use-loaded.ts';

export function Results({ workflow }: { workflow: Workflow }): ReactNode {
  const conversations = useTasks((tasks) => tasks.conversations);
  const { value, error } = useLoaded(
    // biome-ignore lint/correctness/useExhaustiveDependencies: the results change with the conversations
    useCallback(() => ask('workflows.results', { name: workflow.name }), [workflow, conversations]),
  );
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!value) return null;
  const { name, parameters } = workflow;
  const { results, rowsLeft } = value;
  const save = async (): Promise<void> =>
    saveFile(`${name} results.csv`, await ask('workflows.resultsCsv', { name }), 'text/csv');
  return (
    <section className="workflow-part" aria-label="Results">
      <div className="row">
        <h3 className="grow">Results</h3>
        {rowsLeft !== undefined && (
          <Button icon={Square} onClick={() => attempt(ask('workflows.stopRows', { name }))}>
            Stop ({counted(rowsLeft, 'row')} left)
          </Button>
        )}
        {results.length > 0 && (
          <Button kind="quiet" icon={Download} onClick={() => attempt(save())}>
            Save as CSV
          </Button>
        )}
      </div>
      {results.length === 0 ? (
        <p className="muted">It has not run yet.</p>
      ) : (
        <table className="workflow-table">
          <thead>
            <tr>
              <th>Started</th>
              <th>Row</th>
              {parameters.map((parameter) => (
                <th key={parameter.name}>{parameter.name}</th>
              ))}
              <th>Status</th>
              <th>Result</th>
            </tr>
          </thead>
          <tbody>
            {results.map(({ id, time, row, values, status, answer, reason, repairs }) => (
              <tr key={id}>
                <td>
                  <button type="button" className="link" onClick={() => showConversation(id)}>
                    {new Date(time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' })}
                  </button>
                </td>
                <td>{row}</td>
                {parameters.map((parameter) => (
                  <td key={parameter.name}>{new Map(values).get(parameter.name)}</td>
                ))}
                <td>
                  <StatusSign status={status} conversation={id} />
                </td>
                <td>
                  {answer ?? reason}
                  {repairs.map(({ step, before, after }) => (
                    <p key={step} className="muted">
                      The model repaired step {step}: “{before.name}” is now {after.role} “{after.name}”.
                    </p>
                  ))}
                  {repairs.length > 0 && (
                    <Button
                      icon={Wrench}
                      onClick={() => attempt(ask('workflows.keepRepairs', { name, id }).then(loadWorkflows))}
                    >
                      Keep the repair
                    </Button>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
