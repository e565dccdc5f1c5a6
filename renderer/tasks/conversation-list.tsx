import { Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { Virtuoso } from 'react-virtuoso';
import { showConversation, usePlace } from '../place.ts';
import { IconButton } from '../ui/button.tsx';
import { when } from '../ui/format.ts';
import { StatusSign } from './status-sign.tsx';
import { useTasks } from './task-store.ts';

export function ConversationList(): ReactElement {
  const conversations = useTasks((tasks) => tasks.conversations);
  const shown = usePlace((place) => place.conversation);
  return (
    <section className="pane conversations" aria-label="Conversations">
      <header className="pane-bar">
        <h2 className="grow clip">Conversations</h2>
        <IconButton icon={Plus} label="New task" onClick={() => showConversation()} />
      </header>
      {conversations.length === 0 && (
        <p className="muted">Each task that you start is kept here, with all that the model was sent.</p>
      )}
      <Virtuoso
        className="scroll"
        tabIndex={-1}
        data={conversations}
        computeItemKey={(_index, { id }) => id}
        itemContent={(_index, { id, title, status, created }) => (
          <button
            type="button"
            className="conversation"
            aria-current={id === shown}
            title={title}
            onClick={() => showConversation(id)}
          >
            <span className="clip">{title}</span>
            <span className="row">
              <StatusSign status={status} />
              <span className="grow" />
              <span className="number">{when(created)}</span>
            </span>
          </button>
        )}
      />
    </section>
  );
}
