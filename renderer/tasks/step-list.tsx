import { Hand, Info, ListTodo, Paperclip, Scissors, TriangleAlert } from 'lucide-react';
import { Fragment, type ReactElement, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso';
import type { EventOf, Stage } from '../../shared/events/events.ts';
import type { Progress } from '../../shared/events/progress.ts';
import { usePlace } from '../state/place.ts';
import { type Entry, storyOf } from '../state/story.ts';
import { useIsHalted, useTasks } from '../state/tasks.ts';
import { Chip } from '../ui/chip.tsx';
import { StepDiagnosis } from '../ui/diagnosis/step-diagnosis.tsx';
import { ROWS } from '../ui/focus.ts';
import { count } from '../ui/format.ts';
import { PassageText } from '../ui/passage/passage-text.tsx';
import { useStickToEnd } from '../ui/use-stick-to-end.ts';
import { AgentUpdate } from './acp-agents/agent-update.tsx';
import { Routing } from './intents/routing.tsx';
import { TopicSummary } from './intents/topic.tsx';
import { StepFiles } from './results/result-files.tsx';
import { Ending } from './run-ending.tsx';
import { CallActivity } from './sandbox/call-activity.tsx';
import { StepCard } from './step-card.tsx';
import { SuggestionCard } from './suggestions/suggestion-card.tsx';
import { WhatChanged } from './what-changed.tsx';

const PAUSES = {
  user: 'You paused',
  loop: 'Paused: the model was repeating itself',
  stall: 'Paused: the model went silent',
  unavailable: 'Paused: the model stayed unavailable',
  'take-over': 'You took over the browser',
  'hand-over': 'The agent handed you the browser',
};

const COMPACTIONS: Record<Stage, string> = {
  expiry: 'Old pages expired',
  images: 'Old pictures were left out',
  calls: 'Old calls were dropped',
  outputs: 'Old results were shortened',
  summary: 'Old steps were summarised',
  window: 'The oldest steps were dropped',
  oversize: 'A message that was too large was cut',
};

function Note({ passages }: EventOf<'note'>): ReactElement {
  const plan = passages.find(({ zone }) => zone === 'untrusted');
  return (
    <p className="aside">
      {plan ? <ListTodo size={13} /> : <Info size={13} />}
      <span>
        {plan ? (
          <>
            Plan: <PassageText passage={plan} />
          </>
        ) : (
          passages[0]?.text
        )}
      </span>
    </p>
  );
}

function UserMessage({ passage, attachments }: EventOf<'message'>): ReactElement {
  return (
    <div className="user-message">
      <PassageText passage={passage} />
      {attachments.map(({ source, nonce }) => (
        <Chip key={nonce} tone="zone-untrusted" icon={Paperclip}>
          {source.name}
        </Chip>
      ))}
    </div>
  );
}

interface StepListProps {
  id: string;
  progress: Progress;
  /** Whether our own agent drives it, and so can go on. */
  isDriven: boolean;
  /** It was imported, so nothing in it may be acted on. */
  isRecord?: boolean;
}

export function StepList({ id, progress, isDriven, isRecord }: StepListProps): ReactElement {
  const events = useTasks((tasks) => tasks.events);
  const story = useMemo(() => storyOf(events), [events]);
  const list = useRef<VirtuosoHandle>(null);
  const sticking = useStickToEnd();
  const isHalted = useIsHalted(id);
  const chosen = usePlace(({ step }) => step);
  const index = story.findIndex((entry) => entry.type === 'step' && entry.number === chosen);
  const selected = story[index] ?? story.findLast((entry) => entry.type === 'step');
  useEffect(() => {
    if (index !== -1) list.current?.scrollIntoView({ index });
  }, [index]);

  const inert = (part: ReactNode): ReactNode => (isRecord ? <fieldset disabled>{part}</fieldset> : part);
  const entryOf = (entry: Entry): ReactNode => {
    switch (entry.type) {
      case 'message':
        return <UserMessage {...entry} />;
      case 'step':
        return (
          <>
            <StepCard
              step={entry}
              isSelected={entry === selected}
              isLive={!isRecord && entry.seq > (progress.run?.seq ?? Infinity) && !progress.pause && !isHalted}
            />
            <StepFiles id={id} calls={entry.calls} />
            <StepDiagnosis step={entry} />
            {entry.calls.map((call) => (
              <Fragment key={call.id}>{inert(<CallActivity id={id} call={call} />)}</Fragment>
            ))}
            {entry.calls.map((call) => (
              <SuggestionCard key={call.id} id={id} call={call} />
            ))}
          </>
        );
      case 'agent-update':
        return <AgentUpdate event={entry} />;
      case 'routed':
        return inert(<Routing id={id} routed={entry} />);
      case 'topic-ended':
        return inert(<TopicSummary id={id} ended={entry} workspace={progress.setup?.workspace} />);
      case 'note':
        return <Note {...entry} />;
      case 'compaction':
        return (
          <p className="aside">
            <Scissors size={13} /> {COMPACTIONS[entry.stage]}, saving {count(entry.saved)} tokens
          </p>
        );
      case 'side-failed':
        return (
          <p className="aside">
            <TriangleAlert size={13} /> The helper model gave no {entry.purpose}. {entry.reason}
          </p>
        );
      case 'paused':
        return (
          <p className="aside">
            <Hand size={13} /> {PAUSES[entry.cause]}
          </p>
        );
      case 'run-ended':
        return (
          <>
            <WhatChanged seq={entry.seq} />
            <Ending id={id} ending={entry} canGoOn={isDriven && entry.seq === progress.ended?.seq} />
          </>
        );
    }
  };
  return (
    <Virtuoso
      ref={list}
      {...sticking}
      className="scroll"
      role="log"
      aria-label="Steps"
      {...ROWS}
      data={story}
      increaseViewportBy={1200}
      computeItemKey={(_index, { seq }) => seq}
      itemContent={(_index, entry) => <div className="entry">{entryOf(entry)}</div>}
    />
  );
}
