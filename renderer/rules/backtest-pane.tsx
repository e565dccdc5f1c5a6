import { History, Minus, Plus, X } from 'lucide-react';
import { type ReactElement, useCallback, useEffect, useState } from 'react';
import type { Backtest, BacktestProgress, ChangedHit, Tally } from '../../shared/rules/backtest.ts';
import { ask, on } from '../state/api.ts';
import { showConversation } from '../state/place.ts';
import { hasRule, selectRule, useStudio, validTableOf } from '../state/rules.ts';
import { attempt } from '../state/toast.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Chip, toned } from '../ui/chip.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { TextField } from '../ui/field.tsx';
import { counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { useAction } from '../ui/use-action.ts';
import { useLoaded } from '../ui/use-loaded.ts';

const share = (part: number, rest: number): string =>
  part + rest === 0 ? '–' : `${Math.round((100 * part) / (part + rest))}% (${part}/${part + rest})`;

function Scores({ name, tally: { caught, missed, falseAlarms } }: { name: string; tally: Tally }): ReactElement {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>{share(caught, falseAlarms)}</td>
      <td>{share(caught, missed)}</td>
    </tr>
  );
}

function Hit({
  hit: { change, rule, from, conversation, label, before, match, after },
}: {
  hit: ChangedHit;
}): ReactElement {
  const tone = change === 'gained' ? 'mark-rule' : 'accent';
  return (
    <li>
      <div className="row">
        <Chip tone={tone} icon={change === 'gained' ? Plus : Minus}>
          {change}
        </Chip>
        <button type="button" className="rule-link" disabled={!hasRule(rule)} onClick={() => selectRule(rule)}>
          {rule}
        </button>
        {conversation ? (
          <button
            type="button"
            className="grow clip muted"
            title="Open the conversation"
            onClick={() => showConversation(conversation)}
          >
            {from}
          </button>
        ) : (
          <span className="grow clip muted">{from}</span>
        )}
        {label && <Chip>should {label}</Chip>}
      </div>
      <code>
        {before}
        <mark style={toned(tone)}>{match}</mark>
        {after}
      </code>
    </li>
  );
}

function Report({ report }: { report: Backtest }): ReactElement {
  const { texts, gained, lost, hits, skipped } = report;
  return (
    <>
      <p role="status">
        {report.cancelled && 'Cancelled. '}
        <strong>
          {counted(gained, 'hit')} gained, {lost} lost
        </strong>{' '}
        in {counted(texts, 'text')}.{hits.length < gained + lost && ` The first ${hits.length} are listed.`}
      </p>
      {report.labelled > 0 && (
        <table className="scores">
          <thead>
            <tr>
              <th>{report.labelled} labelled</th>
              <th>Precision</th>
              <th>Recall</th>
            </tr>
          </thead>
          <tbody>
            <Scores name="Saved" tally={report.saved} />
            <Scores name="Draft" tally={report.draft} />
          </tbody>
        </table>
      )}
      {skipped.length > 0 && (
        <details>
          <summary>{skipped.length} skipped</summary>
          <pre>{skipped.join('\n')}</pre>
        </details>
      )}
      <ul className="hits" aria-label="Changed hits">
        {[...hits.entries()].map(([number, hit]) => (
          <Hit key={number} hit={hit} />
        ))}
      </ul>
    </>
  );
}

/** What an exception that was just saved or removed does to the stored conversations. */
export function Mended({ what, before, after }: { what: string; before: string; after: string }): ReactElement {
  const load = useCallback(() => ask('rules.backtest', { table: after, against: before, folder: '' }), [before, after]);
  const { value: report, error } = useLoaded(load);
  const close = (
    <IconButton icon={X} label="Close this note" onClick={() => useStudio.setState({ mended: undefined })} />
  );
  return (
    <section className="stack trial mended" aria-label="Exception saved">
      <Notice tone="good" action={close}>
        Saved. {what}
      </Notice>
      {report ? <Report report={report} /> : <p className="muted">{error ?? 'Backtesting…'}</p>}
    </section>
  );
}

export function BacktestPane({ hidden }: { hidden: boolean }): ReactElement {
  const table = useStudio(validTableOf);
  const folder = useStudio((studio) => studio.folder);
  const [progress, setProgress] = useState<BacktestProgress>();
  const [ran, setRan] = useState<{ table: string; report: Backtest }>();
  const { isBusy, error, run } = useAction();
  useEffect(() => on('rules.backtestProgress', setProgress), []);
  const start = (): void =>
    run(async () => {
      setRan(undefined);
      setProgress(undefined);
      if (table) setRan({ table, report: await ask('rules.backtest', { table, folder: folder.trim() }) });
    });
  return (
    <div className="scroll stack trial" hidden={hidden}>
      <TextField
        label="Folder"
        placeholder="None: conversations only"
        hint={'Labels come from subfolders named flag and pass, and from .jsonl lines of {"text", "expect"}.'}
        value={folder}
        onChange={({ target }) => useStudio.setState({ folder: target.value })}
      />
      {isBusy ? (
        <div className="row">
          <progress className="grow" aria-label="Backtest" value={progress?.done} max={progress?.total} />
          <span className="number">{progress && `${progress.done} of ${progress.total}`}</span>
          <Button onClick={() => attempt(ask('rules.cancelBacktest'))}>Cancel</Button>
        </div>
      ) : (
        <Button icon={History} disabled={!table} onClick={start}>
          Run the backtest
        </Button>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      {ran && ran.table !== table && <Notice>The table has changed since this ran.</Notice>}
      {ran && <Report report={ran.report} />}
      {!ran && !isBusy && (
        <EmptyState icon={History} title="See what a change would do">
          The saved rules and your draft both read every stored conversation. You get the hits gained and lost.
        </EmptyState>
      )}
    </div>
  );
}
