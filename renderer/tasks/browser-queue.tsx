import './browser-queue.css';
import { Hourglass, Play, Square } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { BrowserUse } from '../../shared/api/browser.ts';
import { ask } from '../state/api.ts';
import { showLimit, useBrowsers, usePlaceInQueue } from '../state/browsers.ts';
import { showConversation } from '../state/place.ts';
import { stopRun } from '../state/tasks.ts';
import { attempt } from '../state/toast.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog, DialogButtons } from '../ui/dialog.tsx';
import { counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { StatusSign } from '../ui/status-sign.tsx';

const startNow = (id: string): void => attempt(ask('browser.startNow', { id }));

function QueueDialog({ onClose }: { onClose(): void }): ReactElement {
  const { limit, working, waiting } = useBrowsers();
  const rowOf = ({ id, title, kind, status }: BrowserUse['waiting'][0], isWaiting: boolean): ReactElement => (
    <li key={id}>
      <button
        type="button"
        className="grow clip"
        title={title}
        onClick={() => {
          onClose();
          showConversation(id);
        }}
      >
        {title}
      </button>
      <StatusSign status={status} conversation={id} />
      {isWaiting && <IconButton icon={Play} label={`Start ${title} now`} onClick={() => startNow(id)} />}
      <IconButton icon={Square} label={`Stop ${title}`} onClick={() => stopRun(id, kind)} />
    </li>
  );
  return (
    <Dialog title="The queue for browsers" onClose={onClose}>
      <p className="muted">
        The limit is {counted(limit, 'browser')} at once. A task keeps its own while it is paused or needs you. Your
        tasks go before scheduled ones.
      </p>
      <div className="browser-queue stack scroll">
        <h3>In a browser</h3>
        <ul className="list" aria-label="In a browser">
          {working.map((entry) => rowOf(entry, false))}
        </ul>
        <h3>{waiting.length > 0 ? 'Waiting' : 'Nothing is waiting'}</h3>
        <ul className="list" aria-label="Waiting">
          {waiting.map((entry) => rowOf(entry, true))}
        </ul>
      </div>
      <DialogButtons onCancel={onClose} aside={<Button onClick={showLimit}>Change the limit…</Button>} />
    </Dialog>
  );
}

/** Under the list of conversations, while any waits. */
export function QueueButton(): ReactNode {
  const count = useBrowsers(({ waiting }) => waiting.length);
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {count > 0 && (
        <div className="queue-button stack">
          <Button icon={Hourglass} title="Show the queue for browsers" onClick={() => setOpen(true)}>
            {count} queued
          </Button>
        </div>
      )}
      {isOpen && <QueueDialog onClose={() => setOpen(false)} />}
    </>
  );
}

export function QueueNotice({ id }: { id: string }): ReactNode {
  const place = usePlaceInQueue(id);
  const { limit, waiting } = useBrowsers();
  if (place === 0) return null;
  return (
    <Notice>
      <div className="stack">
        <p>
          Waiting for a browser, {place === 1 ? 'next in line' : `behind ${counted(place - 1, 'task')}`}. The limit is{' '}
          {limit} at once.
        </p>
        <div className="row">
          <Button icon={Play} onClick={() => startNow(id)}>
            Start now
          </Button>
          <Button icon={Square} onClick={() => stopRun(id, waiting[place - 1]?.kind)}>
            Leave the queue
          </Button>
        </div>
      </div>
    </Notice>
  );
}
