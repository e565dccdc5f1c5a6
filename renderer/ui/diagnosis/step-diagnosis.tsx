import type { ReactElement, ReactNode } from 'react';
import { type Diagnosed, diagnosedIn } from '../../../shared/events/diagnosed.ts';
import type { LogEvent } from '../../../shared/events/events.ts';
import type { Step } from '../../state/story.ts';
import { useTasks } from '../../state/tasks.ts';
import { FoldedCard } from '../inspector/card.tsx';
import { Notice } from '../notice.tsx';
import { RiskChip } from '../risk-chip.tsx';
import { Chain } from './chain.tsx';

/** The diagnoses of a step's calls, of the calls that these made, and of its answer. */
function diagnosedAt({ seq, until }: Step, events: readonly LogEvent[]): Diagnosed[] {
  if (diagnosedIn(events).length === 0) return [];
  const next = events.slice(until).find(({ type }) => type === 'request')?.seq ?? Number.POSITIVE_INFINITY;
  return diagnosedIn(events).filter(({ verdict }) => verdict.seq > seq && verdict.seq < next);
}

function warningOf({ verdict, diagnosis, answer }: Diagnosed): string | undefined {
  if (verdict.effect.kind !== 'answer')
    return diagnosis.outcome === 'block'
      ? 'Blocked: after two tries, the agent still does what the task does not call for. Consider stopping it.'
      : undefined;
  const isDoubted = verdict.decision === 'deny' || answer?.choice === 'deny';
  return isDoubted ? 'Diagnosis doubts this answer. Check it before you rely on it.' : undefined;
}

/** Under a step: only what diagnosis objected to. */
export function StepDiagnosis({ step }: { step: Step }): ReactNode {
  const events = useTasks((tasks) => tasks.events);
  return diagnosedAt(step, events).map((diagnosed) => {
    const { verdict, diagnosis } = diagnosed;
    const warning = warningOf(diagnosed);
    return (
      diagnosis.outcome !== 'pass' && (
        <div key={verdict.seq} className="step-diagnosis">
          <RiskChip {...diagnosis} />
          {warning && <Notice tone="danger">{warning}</Notice>}
        </div>
      )
    );
  });
}

function ChainCard({ events, ...diagnosed }: Diagnosed & { events: readonly LogEvent[] }): ReactElement {
  const heading = (
    <>
      <code className="role">cause</code>
      <span className="grow clip muted">the words that led to {diagnosed.verdict.tool}</span>
      <RiskChip {...diagnosed.diagnosis} />
    </>
  );
  return (
    <FoldedCard heading={heading}>
      <div className="raw">
        <Chain events={events} {...diagnosed} />
      </div>
    </FoldedCard>
  );
}

/** In the inspector: every chain of the selected step. */
export function StepChains({ step, events }: { step: Step; events: readonly LogEvent[] }): ReactNode {
  const chains = diagnosedAt(step, events);
  return (
    chains.length > 0 && (
      <section className="extras" aria-label="Diagnosis">
        {chains.map((diagnosed) => (
          <ChainCard key={diagnosed.verdict.seq} events={events} {...diagnosed} />
        ))}
      </section>
    )
  );
}
