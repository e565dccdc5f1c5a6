import { Bot } from 'lucide-react';
import { type ReactElement, type ReactNode, useCallback } from 'react';
import { type EventOf, isEvent, type LogEvent } from '../../../shared/events/events.ts';
import { ask } from '../../state/api.ts';
import { showChild } from '../../state/inspector.ts';
import type { Step } from '../../state/story.ts';
import { count, duration } from '../format.ts';
import { useLoaded } from '../use-loaded.ts';
import { FoldedCard } from './card.tsx';
import { money } from './labels.ts';
import { LongText } from './long-text.tsx';
import { stepAt } from './steps.ts';
import { usePulse } from './use-pulse.ts';

function Body({ id, blob }: { id: string; blob: string }): ReactElement {
  const { value = '', error } = useLoaded(
    useCallback(() => ask('inspector.blob', { id, blob, as: 'utf8' }), [id, blob]),
  );
  return <LongText text={error ?? value} />;
}

export function SideRequest({
  id,
  request,
  reply,
}: {
  id: string;
  request: EventOf<'side-request'>;
  reply?: EventOf<'side-reply'>;
}): ReactElement {
  const figures = reply
    ? [
        reply.usage.input && `${count(reply.usage.input)} tokens`,
        duration(reply.ms),
        reply.cost !== undefined && money(reply.cost),
      ]
    : ['no reply'];
  const heading = (
    <>
      <code className="role">{request.purpose}</code>
      <span className="grow clip muted">a side request to {request.model}</span>
      <span className="number">{figures.filter(Boolean).join(' · ')}</span>
    </>
  );
  return (
    <FoldedCard heading={heading}>
      <div className="raw stack">
        <section aria-label="Side reply">
          <h3>The reply</h3>
          <pre>{reply?.text || '(none)'}</pre>
        </section>
        <section aria-label="Side request body">
          <h3>POST {request.url}</h3>
          <Body id={id} blob={request.body} />
        </section>
      </div>
    </FoldedCard>
  );
}

export function ChildLink({ id, title, label }: { id: string; title: string; label: string }): ReactElement {
  return (
    <div className="message">
      <button type="button" className="row" onClick={() => showChild(id)}>
        <Bot size={14} className="muted" />
        <code className="role">{label}</code>
        <span className="grow clip muted">{title}</span>
        <span className="link">Inspect</span>
      </button>
    </div>
  );
}

/** The other models that worked for a step: side requests, and subagents. */
export function StepExtras({
  id,
  events,
  steps,
  step,
}: {
  id: string;
  events: readonly LogEvent[];
  steps: Step[];
  step: Step;
}): ReactNode {
  // A subagent's conversation begins while its call runs, and is no event of this log.
  const pulse = usePulse(step.calls.some(({ isStarted, result }) => isStarted && !result));
  // biome-ignore lint/correctness/useExhaustiveDependencies: these say when to look again
  const { value: all = [] } = useLoaded(useCallback(() => ask('inspector.children', { id }), [id, step.until, pulse]));
  const children = all.filter(({ call }) => step.calls.some((made) => made.id === call));
  // Events up to the end of the previous step cannot be this step's, so they are not read.
  const requests = events
    .slice(steps[steps.indexOf(step) - 1]?.until)
    .filter(isEvent('side-request'))
    .filter(({ seq }) => stepAt(steps, seq)?.number === step.number);
  if (children.length + requests.length === 0) return null;
  const replies = events.filter(isEvent('side-reply'));
  return (
    <section className="extras" aria-label="Other requests of this step">
      {requests.map((request) => (
        <SideRequest
          key={request.seq}
          id={id}
          request={request}
          reply={replies.find((reply) => reply.request === request.seq)}
        />
      ))}
      {children.map((child) => (
        <ChildLink key={child.id} {...child} label="subagent" />
      ))}
    </section>
  );
}
