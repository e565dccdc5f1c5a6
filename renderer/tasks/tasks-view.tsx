import './tasks.css';

import type { ReactNode } from 'react';
import { type ReactElement, useMemo } from 'react';
import { DROPPED_TOOLS, wereToolsDropped } from '../../shared/events/dropped-tools.ts';
import { agentOf, type ConversationSummary, NOT_STARTED, progressOf } from '../../shared/events/progress.ts';
import { usePlace } from '../state/place.ts';
import { useTasks } from '../state/tasks.ts';
import { reachOf, visibilityOf } from '../ui/agent-reach.ts';
import { FailedState } from '../ui/empty-state.tsx';
import { Inspector } from '../ui/inspector/inspector.tsx';
import { LoadingNotice } from '../ui/local-models/server-status.tsx';
import { Notice } from '../ui/notice.tsx';
import { Divider, Pane, Panes } from '../ui/panes.tsx';
import { ApprovalCard } from './approval-card.tsx';
import { QueueNotice } from './browser-queue.tsx';
import { Composer } from './composer.tsx';
import { ConversationList } from './conversation-list.tsx';
import { GrantList } from './grant-list.tsx';
import { HistoryView } from './histories/history-view.tsx';
import { OpenTopic } from './intents/topic.tsx';
import { OpeningCard } from './opening-card.tsx';
import { PracticeNext } from './practice.tsx';
import { ReplayResult } from './replay-result.tsx';
import { TaskFiles } from './results/result-files.tsx';
import { RunBar } from './run-bar.tsx';
import { PauseNotice, WaitNotice } from './run-notices.tsx';
import { SidePanes } from './side-panes.tsx';
import { StepList } from './step-list.tsx';
import { Welcome } from './welcome.tsx';

function AgentNotice(): ReactNode {
  const agent = useTasks(({ events }) => agentOf(events));
  return (
    agent && (
      <Notice tone={agent.unconfined ? 'warning' : 'muted'} className="agent-notice">
        {visibilityOf(agent)} {reachOf(agent)}
      </Notice>
    )
  );
}

/** Before there is a task, there is no page and nothing to inspect. */
function NewTask(): ReactElement {
  return (
    <section className="pane new-task" aria-label="Task">
      <Welcome />
      <div className="task-foot">
        <LoadingNotice />
        <Composer progress={NOT_STARTED} />
      </div>
    </section>
  );
}

function TaskPanes({ id, summary }: { id: string; summary?: ConversationSummary }): ReactElement {
  const events = useTasks((tasks) => tasks.events);
  const failure = useTasks((tasks) => tasks.failure);
  const progress = useMemo(() => progressOf(events), [events]);
  const [question] = progress.questions;
  const isDriven = !summary || summary.kind === 'task' || summary.kind === 'practice';
  const Card = question?.effect.kind === 'task' ? OpeningCard : ApprovalCard;

  return (
    <Panes id="task">
      <Pane id="steps" defaultSize="45%" minSize={340}>
        <section className="pane" aria-label="Task">
          {summary && <RunBar summary={summary} progress={progress} />}
          {failure && <FailedState title="This conversation cannot be opened">{failure}</FailedState>}
          {!failure && <StepList key={id} id={id} progress={progress} isDriven={isDriven} />}
          <div className="task-foot">
            <LoadingNotice />
            {question && <Card key={`${id} ${question.seq}`} id={id} verdict={question} />}
            {progress.ended?.status === 'done' && wereToolsDropped(events) && (
              <Notice tone="warning">{DROPPED_TOOLS}</Notice>
            )}
            {progress.ended && (summary?.kind === 'replay' || events[0]?.type === 'workflow') && (
              <ReplayResult id={id} head={events[0]} ended={progress.ended} />
            )}
            {summary?.kind === 'practice' && progress.ended && <PracticeNext id={id} events={events} />}
            <AgentNotice />
            <WaitNotice id={id} progress={progress} kind={summary?.kind} />
            <QueueNotice id={id} />
            <PauseNotice id={id} progress={progress} />
            <TaskFiles id={id} />
            <GrantList id={id} events={events} />
            <OpenTopic id={id} events={events} />
            {isDriven && <Composer key={id} id={id} progress={progress} />}
          </div>
        </section>
      </Pane>
      <Divider />
      <Pane id="side" defaultSize="55%" minSize={320}>
        <SidePanes id={id} progress={progress} isDriven={isDriven}>
          <Inspector />
        </SidePanes>
      </Pane>
    </Panes>
  );
}

export function TasksView(): ReactElement {
  const id = usePlace((place) => place.conversation);
  const summary = useTasks(({ conversations }) => conversations.find((conversation) => conversation.id === id));
  const isHistory = summary?.kind === 'import' || summary?.kind === 'tap';
  return (
    <Panes id="conversations">
      <Pane id="list" defaultSize="16%" minSize={184}>
        <ConversationList />
      </Pane>
      <Divider />
      <Pane id="shown" defaultSize="84%" minSize={670}>
        {!id && <NewTask />}
        {id && (isHistory ? <HistoryView key={id} summary={summary} /> : <TaskPanes id={id} summary={summary} />)}
      </Pane>
    </Panes>
  );
}
