import './inspector-view.css';
import { MessagesSquare, ScanSearch } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import type { ConversationSummary } from '../../shared/events/progress.ts';
import { ask } from '../state/api.ts';
import { inspect, showView, usePlace } from '../state/place.ts';
import { useTasks } from '../state/tasks.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { ConversationActions } from '../ui/conversation-actions.tsx';
import { ConversationLine, ConversationPicker } from '../ui/conversation-picker.tsx';
import { EmptyState, FailedState } from '../ui/empty-state.tsx';
import { InspectorPane } from '../ui/inspector/inspector.tsx';
import { type Inspected, useInspected } from '../ui/inspector/use-inspected.ts';
import { KindChip } from '../ui/kinds.tsx';
import { LiveHistory } from '../ui/live-history.tsx';
import { Divider, Pane, Panes } from '../ui/panes.tsx';
import { StatusSign } from '../ui/status-sign.tsx';
import { Details } from './details.tsx';
import { LossView } from './loss-view.tsx';
import { Minimap } from './minimap.tsx';
import { Outline } from './outline.tsx';
import { useAnalysis } from './use-analysis.ts';

const RECENT = 8;

function Bar({ summary }: { summary: ConversationSummary }): ReactElement {
  const { id, title, kind, status } = summary;
  return (
    <header className="pane-bar">
      <ConversationPicker
        className="picker"
        aria-label={`Conversation: ${title}`}
        onPick={(picked) => inspect(picked.id)}
      >
        {title}
      </ConversationPicker>
      <KindChip summary={summary} />
      {kind !== 'import' && <StatusSign status={status} conversation={id} />}
      <span className="grow" />
      <span className="bar-buttons">
        <IconButton icon={MessagesSquare} label="Show in Tasks" onClick={() => showView('tasks')} />
        <ConversationActions summary={summary} />
      </span>
    </header>
  );
}

function Workspace({ inspected, id }: { inspected: Inspected; id: string }): ReactElement {
  const report = useAnalysis(
    useCallback(() => ask('inspector.report', { id }), [id]),
    `${inspected.version} ${inspected.events.length}`,
  );
  return (
    <Panes id="inspector-view">
      <Pane id="outline" defaultSize="19%" minSize={160}>
        <Outline inspected={inspected} report={report.value} />
      </Pane>
      <Divider />
      <Pane id="messages" defaultSize="53%" minSize={400}>
        <InspectorPane
          {...inspected}
          aside={<Minimap id={id} inspected={inspected} />}
          loss={<LossView id={id} report={report.value} />}
        />
      </Pane>
      <Divider />
      <Pane id="details" defaultSize="28%" minSize={280}>
        <Details id={id} inspected={inspected} report={report} />
      </Pane>
    </Panes>
  );
}

function Start(): ReactElement {
  const conversations = useTasks((tasks) => tasks.conversations);
  const recent = (
    <>
      <ul className="list recent" aria-label="Recent conversations">
        {conversations.slice(0, RECENT).map((each) => (
          <li key={each.id}>
            <button type="button" className="row grow" onClick={() => inspect(each.id)}>
              <ConversationLine {...each} />
            </button>
          </li>
        ))}
      </ul>
      {conversations.length > RECENT && (
        <ConversationPicker className="button" onPick={({ id }) => inspect(id)}>
          Find another
        </ConversationPicker>
      )}
    </>
  );
  return (
    <EmptyState
      icon={ScanSearch}
      title={conversations.length > 0 ? 'Choose a conversation' : 'Nothing to inspect yet'}
      action={conversations.length > 0 ? recent : <Button onClick={() => showView('tasks')}>Go to Tasks</Button>}
    >
      See what fills a prompt, what compaction lost, why the cache missed and what went wrong: in a task, an imported
      log or an agent behind the tap.
    </EmptyState>
  );
}

export function InspectorView(): ReactElement {
  const shown = usePlace((place) => place.conversation);
  const summary = useTasks(({ conversations }) => conversations.find(({ id }) => id === shown));
  const failure = useTasks((tasks) => tasks.failure);
  const inspected = useInspected();
  if (!summary || !inspected.id) return <Start />;
  return (
    <div className="pane inspector-view">
      <Bar summary={summary} />
      {failure ? (
        <FailedState title="This conversation cannot be opened">{failure}</FailedState>
      ) : (
        <div className="workspace">
          <Workspace key={inspected.id} id={inspected.id} inspected={inspected} />
        </div>
      )}
      <LiveHistory summary={summary} />
    </div>
  );
}
