import { CircleCheck, CircleSlash, Columns2, PenLine, Scissors, Split } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import type { Compaction, Loss } from '../../shared/api/analysis.ts';
import { ask } from '../state/api.ts';
import { changeDraft, showLoss, showMessage, useInspector } from '../state/inspector.ts';
import { Button } from '../ui/button.tsx';
import { toned } from '../ui/chip.tsx';
import { EmptyState, FailedState } from '../ui/empty-state.tsx';
import { ROW, ROWS } from '../ui/focus.ts';
import { count } from '../ui/format.ts';
import { STAGES } from '../ui/inspector/labels.ts';
import { viewOf } from '../ui/inspector/steps.ts';
import type { Inspected } from '../ui/inspector/use-inspected.ts';
import { type Loaded, useLoaded } from '../ui/use-loaded.ts';

export const tokensIn = (side: { tokens: number }[]): number => side.reduce((sum, { tokens }) => sum + tokens, 0);

export const nameOf = (all: Compaction[], one: Compaction): string =>
  [`Compaction ${all.indexOf(one) + 1}`, one.step && `step ${one.step}`, one.trigger].filter(Boolean).join(' · ');

/** The compaction that the user chose, or else the last that did more than expire old pages. */
export function useCompaction(all: Compaction[]): Compaction | undefined {
  const chosen = useInspector((state) => state.compaction);
  const isLarge = ({ stages }: Compaction): boolean => !stages?.every(({ stage }) => stage === 'expiry');
  return all.find(({ seq }) => seq === chosen) ?? all.findLast(isLarge) ?? all.at(-1);
}

export const useLoss = (id: string, seq?: number): Loaded<Loss | undefined> =>
  useLoaded(useCallback(async () => (seq ? ask('inspector.loss', { id, seq }) : undefined), [id, seq]));

function Instructions({ instructions }: Pick<Loss, 'instructions'>): ReactElement {
  const groups = [
    {
      heading: 'No longer in the prompt',
      Icon: CircleSlash,
      tone: 'danger',
      some: instructions.filter((one) => !one.rewordedAs),
    },
    {
      heading: 'Only in other words',
      Icon: PenLine,
      tone: 'warning',
      some: instructions.filter((one) => one.rewordedAs),
    },
  ];
  return (
    <fieldset aria-label="The user’s lost words" {...ROWS}>
      {groups.map(
        ({ heading, Icon, tone, some }) =>
          some.length > 0 && (
            <div key={heading}>
              <h3>{heading}</h3>
              {some.map(({ seq, text, rewordedAs }) => (
                <button key={text} type="button" className="item" {...ROW} onClick={() => showMessage(seq)}>
                  <Icon size={14} className="toned" style={toned(tone)} />
                  <span className="clamp">{text}</span>
                  {rewordedAs && <span className="item-detail clamp">{rewordedAs}</span>}
                </button>
              ))}
            </div>
          ),
      )}
    </fieldset>
  );
}

export function CompactionPanel({
  id,
  inspected,
  compactions,
}: {
  id: string;
  inspected: Inspected;
  compactions: Compaction[];
}): ReactElement {
  const compaction = useCompaction(compactions);
  const { value: loss, error } = useLoss(id, compaction?.seq);
  if (!compaction) {
    return (
      <EmptyState icon={Scissors} title="Nothing was compacted">
        After a compaction, this shows the prompt before and after, and which of the user’s instructions it lost.
      </EmptyState>
    );
  }
  const putBack = (): void => {
    const { step, steps } = inspected;
    const first = steps.find(({ number }) => number === compaction.step);
    const view = viewOf(id, first && step && step.number < first.number ? first : step);
    changeDraft(view, { putBack: loss?.instructions.map(({ text }) => text).join('\n') });
    useInspector.setState({ whatIf: view });
  };
  return (
    <>
      <div className="panel-head">
        <select
          className="picker"
          aria-label="Which compaction"
          value={compaction.seq}
          onChange={({ target }) => useInspector.setState({ compaction: Number(target.value) })}
        >
          {compactions.map((each) => (
            <option key={each.seq} value={each.seq}>
              {nameOf(compactions, each)}
            </option>
          ))}
        </select>
        {loss && (
          <p>{`Messages of about ${count(tokensIn(loss.before))} tokens became ${count(tokensIn(loss.after))}.`}</p>
        )}
        {compaction.stages && (
          <p className="muted">
            {compaction.stages.map(({ stage, saved }) => `${STAGES[stage]}: ${count(saved)} saved`).join(' · ')}
          </p>
        )}
        <div className="row">
          <Button icon={Columns2} onClick={() => showLoss(compaction.seq)}>
            Before and after
          </Button>
          {loss && loss.instructions.length > 0 && (
            <Button icon={Split} title="Ask again with the user’s lost words" onClick={putBack}>
              Put back
            </Button>
          )}
        </div>
      </div>
      {error && <FailedState title="This compaction cannot be read">{error}</FailedState>}
      {loss && loss.instructions.length > 0 && <Instructions instructions={loss.instructions} />}
      {loss?.instructions.length === 0 && (
        <p className="note row">
          <CircleCheck size={14} className="toned" style={toned('good')} /> It lost no sentence of the user’s.
        </p>
      )}
    </>
  );
}
