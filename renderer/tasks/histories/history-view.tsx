import './histories.css';
import { type ReactElement, useMemo } from 'react';
import { type ConversationSummary, progressOf } from '../../../shared/events/progress.ts';
import { storyOf } from '../../state/story.ts';
import { useTasks } from '../../state/tasks.ts';
import { ConversationActions } from '../../ui/conversation-actions.tsx';
import { FailedState } from '../../ui/empty-state.tsx';
import { Inspector } from '../../ui/inspector/inspector.tsx';
import { KindChip, useFormat } from '../../ui/kinds.tsx';
import { LiveHistory } from '../../ui/live-history.tsx';
import { Divider, Pane, Panes } from '../../ui/panes.tsx';
import { StatusSign } from '../../ui/status-sign.tsx';
import { StepList } from '../step-list.tsx';

/** An imported or tapped conversation. Nothing in it can be run or answered. */
export function HistoryView({ summary }: { summary: ConversationSummary }): ReactElement {
  const { id, kind, title, status } = summary;
  const events = useTasks((tasks) => tasks.events);
  const failure = useTasks((tasks) => tasks.failure);
  const progress = useMemo(() => progressOf(events), [events]);
  const hasSteps = useFormat(summary) === 'chaperone' && storyOf(events).some(({ type }) => type === 'step');
  const inspector = <Inspector />;
  const withSteps = (
    <Panes id="imported-task">
      <Pane id="steps" defaultSize="38%" minSize={240}>
        <div className="pane">
          <StepList id={id} progress={progress} isDriven={false} isRecord />
        </div>
      </Pane>
      <Divider />
      <Pane id="inspector" defaultSize="62%" minSize={320}>
        {inspector}
      </Pane>
    </Panes>
  );
  return (
    <section className="pane" aria-label="History">
      <header className="pane-bar">
        <h2 className="clip" title={title}>
          {title}
        </h2>
        <KindChip summary={summary} />
        <span className="grow" />
        {kind === 'tap' && <StatusSign status={status} />}
        <span className="bar-buttons">
          <ConversationActions summary={summary} />
        </span>
      </header>
      {failure ? (
        <FailedState title="This history cannot be opened">{failure}</FailedState>
      ) : (
        <div className="history-body">{hasSteps ? withSteps : inspector}</div>
      )}
      <LiveHistory summary={summary} />
    </section>
  );
}
