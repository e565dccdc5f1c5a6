import { CircleSlash, Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import { textOf } from '../../shared/events/reply.ts';
import { selectStep } from '../state/place.ts';
import type { Step } from '../state/story.ts';
import { useTasks } from '../state/tasks.ts';
import { Chip } from '../ui/chip.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { ROW } from '../ui/focus.ts';
import { Markdown } from '../ui/markdown.tsx';
import { CallRow } from './call-row.tsx';

const UNFINISHED: Record<string, string> = { length: 'Cut off at the output limit', 'content-filter': 'Refused' };

function Writing(): ReactElement {
  const writing = useTasks((tasks) => tasks.writing);
  return <span className={`step-text ${writing ? '' : 'muted'}`}>{writing || 'Waiting for the model…'}</span>;
}

export function StepCard({
  step,
  isSelected,
  isLive,
}: {
  step: Step;
  isSelected: boolean;
  isLive: boolean;
}): ReactElement {
  const { number, request, reply, calls } = step;
  const text = reply && textOf(reply.parts).trim();
  const isAnswer = reply && !reply.fault && calls.length === 0;
  return (
    // biome-ignore lint/a11y: the keyboard has the number's button, and the card is no button so that it can be read
    <div
      className={`step ${isAnswer ? 'answer' : ''}`}
      aria-current={isSelected}
      data-step={number}
      onClick={() => selectStep(number)}
    >
      <button type="button" className="step-number" aria-label={`Step ${number}`} {...ROW}>
        {number}
      </button>
      <div className="step-body">
        {request && !reply && (isLive ? <Writing /> : <span className="muted">No reply came.</span>)}
        {text && <Markdown text={text} />}
        {text && isAnswer && (
          <span>
            <CopyButton label="Copy the answer" text={text} />
          </span>
        )}
        {reply && UNFINISHED[reply.finish] && (
          <span className="chips">
            <Chip tone="warning" icon={CircleSlash}>
              {UNFINISHED[reply.finish]}
            </Chip>
          </span>
        )}
        {reply?.raw !== undefined && !UNFINISHED[reply.finish] && (
          <span className="chips">
            <Chip tone="warning" icon={Wrench} title="The inspector's Raw view shows what the model wrote.">
              {reply.fault || calls.some(({ result }) => result?.status === 'invalid') ? 'Unusable reply' : 'Repaired'}
            </Chip>
          </span>
        )}
        {calls.map((call) => (
          <CallRow key={call.id} call={call} />
        ))}
      </div>
    </div>
  );
}
