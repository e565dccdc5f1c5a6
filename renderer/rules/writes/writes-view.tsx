import './evidence.css';
import { Plus } from 'lucide-react';
import { type ReactElement, useCallback, useMemo, useState } from 'react';
import type { WritesBacktest } from '../../../shared/api/writes.ts';
import { type Evidence, EvidenceTable } from '../../../shared/rules/evidence.ts';
import { PLAINLY } from '../../../shared/text/plain-faults.ts';
import { ask } from '../../state/api.ts';
import { useWritesDraft } from '../../state/policies.ts';
import { apply, useSettings } from '../../state/settings.ts';
import { attempt } from '../../state/toast.ts';
import { Button } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { DraftButtons } from '../../ui/draft-buttons.tsx';
import { ExampleSign } from '../../ui/example-sign.tsx';
import { Checkbox } from '../../ui/field.tsx';
import { ROWS } from '../../ui/focus.ts';
import { Divider, Pane, Panes } from '../../ui/panes.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { StudioRow, unusedName } from '../studio-row.tsx';
import { COLUMNS, EvidenceForm } from './evidence-form.tsx';

const NONE: Evidence[] = [];

function Backtest({ rows }: { rows?: Evidence[] }): ReactElement {
  const [ran, setRan] = useState<{ rows: Evidence[]; report: WritesBacktest }>();
  const report = ran?.rows === rows ? ran?.report : undefined;
  const run = (): void =>
    rows && attempt(ask('writes.backtest', { rows }).then((found) => setRan({ rows, report: found })));
  return (
    <section className="pane evidence-pane" aria-label="Backtest">
      <Button disabled={!rows} onClick={run}>
        Run the backtest
      </Button>
      <p className="muted" role="status">
        {report
          ? `${report.changed} of ${report.judged} stored writes would change.`
          : 'Classifies the writes of your stored tasks again, with these rows. Reads and background traffic are not stored.'}
      </p>
      {[...(report?.changes ?? []).entries()].map(([index, { title, request, saved, draft }]) => (
        <p key={index}>
          <Chip>{saved}</Chip> → <Chip tone="accent">{draft}</Chip> <code>{request}</code>
          <small className="clip muted">{title}</small>
        </p>
      ))}
    </section>
  );
}

/** The table of evidence that tells writes, by kind, from reads and background traffic. */
export function WritesView(): ReactElement {
  const settings = useSettings(({ overview }) => overview?.settings);
  const { draft, selected } = useWritesDraft();
  const own = draft ?? settings?.writeEvidence ?? NONE;
  const parsed = useMemo(
    () =>
      EvidenceTable.safeParse(
        own.map((row) => ({ ...row, examples: row.examples.filter((line) => line.trim()) })),
        PLAINLY,
      ),
    [own],
  );
  const { value: review = [] } = useLoaded(
    useCallback(() => ask('writes.review', { rows: parsed.data ?? [] }), [parsed]),
  );
  const lines = [
    ...own.map((row, at) => ({
      row,
      isShipped: false,
      found: review[at]?.isShipped === false ? review[at].found : undefined,
    })),
    ...review.filter(({ isShipped }) => isShipped),
  ];
  const line = lines[selected];
  const fault = parsed.error?.issues.find(({ path }) => path.length === 0 || path[0] === selected)?.message;
  const add = (): void => {
    useWritesDraft.setState({
      draft: [...own, { id: unusedName('Row', own), means: 'delete', examples: [] }],
      selected: own.length,
    });
  };
  const save = async (): Promise<void> => {
    await apply(ask('settings.change', { writeEvidence: parsed.data }));
    useWritesDraft.setState({ draft: undefined });
  };

  return (
    <>
      <header className="pane-bar">
        <Button icon={Plus} onClick={add}>
          New row
        </Button>
        <span className="grow clip muted">Evidence of a write beats evidence of a read.</span>
        <Checkbox
          label="Strict: all but GET is a write"
          checked={settings?.strictWrites ?? false}
          onChange={({ target }) => attempt(apply(ask('settings.change', { strictWrites: target.checked })))}
        />
        <DraftButtons
          draft={draft}
          canSave={parsed.success}
          onSave={save}
          onChange={(other) => useWritesDraft.setState({ draft: other, selected: 0 })}
        />
      </header>
      <Panes id="evidence">
        <Pane id="list" defaultSize="32%" minSize={220}>
          <section className="pane" aria-label="Evidence">
            <div className="scroll" {...ROWS}>
              {[...lines.entries()].map(([index, { row, isShipped, found }]) => (
                <StudioRow
                  key={index}
                  isSelected={index === selected}
                  summary={COLUMNS.flatMap(([name, label]) => (row[name] ? `${label}: ${row[name]}` : [])).join(' · ')}
                  onSelect={() => useWritesDraft.setState({ selected: index })}
                >
                  <Chip tone={/read|background|telemetry/.test(row.means) ? 'muted' : 'warning'}>{row.means}</Chip>
                  <span className="grow clip">{row.id}</span>
                  {!isShipped && <Chip tone="accent">yours</Chip>}
                  {row.examples.length > 0 && <ExampleSign passed={found?.every((means) => means === row.means)} />}
                </StudioRow>
              ))}
            </div>
          </section>
        </Pane>
        <Divider />
        <Pane id="form" defaultSize="44%" minSize={320}>
          {line && (
            <EvidenceForm
              {...line}
              fault={fault}
              onChange={(row) =>
                useWritesDraft.setState({ draft: row ? own.with(selected, row) : own.toSpliced(selected, 1) })
              }
            />
          )}
        </Pane>
        <Divider />
        <Pane id="backtest" defaultSize="24%" minSize={200}>
          <Backtest rows={parsed.data} />
        </Pane>
      </Panes>
    </>
  );
}
