import { FileInput, PenLine, Plus } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import type { ConversationSummary } from '../../shared/events/progress.ts';
import { showConversation, usePlace } from '../state/place.ts';
import { loadOlder, useTasks } from '../state/tasks.ts';
import { beginMessage, useUnsent } from '../state/unsent.ts';
import { IconButton } from '../ui/button.tsx';
import { Sign } from '../ui/chip.tsx';
import { ROW, ROWS } from '../ui/focus.ts';
import { when } from '../ui/format.ts';
import { KINDS } from '../ui/kinds.tsx';
import { StatusSign } from '../ui/status-sign.tsx';
import { QueueButton } from './browser-queue.tsx';
import { ImportDialog } from './histories/import-dialog.tsx';
import { openImport } from './histories/importing.ts';
import { TodoList } from './intents/todo-list.tsx';
import { SearchResults } from './search-results.tsx';

function KindSign({ id, kind, status }: Pick<ConversationSummary, 'id' | 'kind' | 'status'>): ReactElement {
  const sign = KINDS[kind];
  if (!sign || (kind === 'tap' && status !== 'done')) return <StatusSign status={status} conversation={id} />;
  return <Sign icon={sign.icon}>{sign.label}</Sign>;
}

function UnsentSign({ id }: { id: string }): ReactElement | false {
  const isShown = usePlace(({ conversation }) => conversation === id);
  const hasText = useUnsent((all) => Boolean(all[id]?.text.trim()));
  return (
    hasText && !isShown && <PenLine size={13} color="var(--warning)" role="img" aria-label="Has an unsent message" />
  );
}

export function ConversationList(): ReactElement {
  const [known, next] = [useTasks((tasks) => tasks.conversations), useTasks((tasks) => tasks.next)];
  // An old conversation that was loaded by itself is left out until its page is, or the list would have a gap.
  const conversations = useMemo(() => known.filter(({ created }) => !next || created >= next.created), [known, next]);
  const shown = usePlace((place) => place.conversation);
  const [search, setSearch] = useState('');
  return (
    <section className="pane conversations" aria-label="Conversations">
      <header className="pane-bar">
        <h2 className="grow clip">Conversations</h2>
        <IconButton icon={FileInput} label="Import a history" onClick={openImport} />
        <IconButton icon={Plus} label="New task" onClick={() => beginMessage(undefined, '')} />
      </header>
      <ImportDialog />
      {conversations.length === 0 ? (
        <p className="muted">
          Each task that you start is kept here, with all that the model was sent. To inspect another agent’s history,
          drop its file here.
        </p>
      ) : (
        <input
          type="search"
          className="search-all"
          aria-label="Search all conversations"
          placeholder="Search all"
          maxLength={500}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {search.trim() && conversations.length > 0 ? (
        <SearchResults text={search} />
      ) : (
        <Virtuoso
          className="scroll"
          {...ROWS}
          increaseViewportBy={200}
          data={conversations}
          endReached={loadOlder}
          computeItemKey={(_index, { id }) => id}
          itemContent={(_index, { id, kind, title, status, created }) => (
            <button
              type="button"
              className="conversation"
              {...ROW}
              aria-current={id === shown}
              title={title}
              onClick={() => showConversation(id)}
            >
              <span className="clip">{title}</span>
              <span className="row">
                <KindSign id={id} kind={kind} status={status} />
                <span className="grow" />
                <UnsentSign id={id} />
                <span className="number">{when(created)}</span>
              </span>
            </button>
          )}
        />
      )}
      <QueueButton />
      <TodoList />
    </section>
  );
}
