import './live-page.css';
import {
  AppWindow,
  ArrowLeft,
  ArrowRight,
  ChevronsDownUp,
  ChevronsUpDown,
  Hand,
  Maximize2,
  Minimize2,
  Plus,
  RotateCw,
  Undo2,
  X,
} from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { LiveFrame, LiveInput } from '../../shared/api/live-page.ts';
import { type Progress, userHasBrowser } from '../../shared/events/progress.ts';
import { ask } from '../state/api.ts';
import { useSettings } from '../state/settings.ts';
import { useTasks } from '../state/tasks.ts';
import { attempt } from '../state/toast.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { PageControls } from './page-controls.tsx';
import { PagePrompt } from './page-prompt.tsx';

type Send = (input: LiveInput) => void;

function AddressBar({ url, send }: { url: string; send: Send }): ReactElement {
  return (
    <>
      <span className="bar-buttons">
        <IconButton icon={ArrowLeft} label="Back" onClick={() => send({ type: 'back' })} />
        <IconButton icon={ArrowRight} label="Forward" onClick={() => send({ type: 'forward' })} />
        <IconButton icon={RotateCw} label="Reload" onClick={() => send({ type: 'reload' })} />
      </span>
      <input
        key={url}
        className="input address"
        aria-label="Address"
        placeholder="Type an address"
        defaultValue={url === 'about:blank' ? '' : url}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && send({ type: 'go', url: currentTarget.value })}
      />
    </>
  );
}

/** Without `send`, the tabs are the agent's and only show. */
function TabStrip({ tabs, send }: { tabs: LiveFrame['tabs']; send?: Send }): ReactElement {
  return (
    <nav className="page-tabs" aria-label="Tabs">
      {tabs.map(({ number: tab, title, isCurrent }) => {
        const name = title === '' || title === 'about:blank' ? 'New tab' : title;
        return (
          <span key={tab} className="page-tab" aria-current={isCurrent}>
            <button
              type="button"
              className="clip"
              title={name}
              disabled={!send}
              onClick={() => send?.({ type: 'select-tab', tab })}
            >
              {name}
            </button>
            {send && <IconButton icon={X} label={`Close ${name}`} onClick={() => send({ type: 'close-tab', tab })} />}
          </span>
        );
      })}
      {send && <IconButton icon={Plus} label="Open a tab" onClick={() => send({ type: 'new-tab' })} />}
    </nav>
  );
}

function Screen({ id, frame, send }: { id: string; frame: LiveFrame; send?: Send }): ReactElement {
  const { jpeg, width, height, outline, prompt } = frame;
  const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;
  const copy = (type: 'copy' | 'cut'): void =>
    attempt(
      ask('tasks.input', { id, input: { type } }).then((text) =>
        text ? navigator.clipboard.writeText(text) : undefined,
      ),
    );
  return (
    <div className="stage">
      <div
        className={`screen ${send ? 'mine' : ''}`}
        style={{ width: `min(100cqw, ${(100 * width) / height}cqh)`, aspectRatio: width / height }}
      >
        {jpeg && <img src={`data:image/jpeg;base64,${jpeg}`} alt="The agent's browser" />}
        {outline && !send && (
          <div
            className="page-outline"
            role="img"
            aria-label="The control that the agent is about to use"
            style={{
              left: share(outline.x, width),
              top: share(outline.y, height),
              width: share(outline.width, width),
              height: share(outline.height, height),
            }}
          />
        )}
        {send && <PageControls frame={frame} send={send} copy={copy} />}
        {send && prompt && <PagePrompt key={prompt.id} frame={frame} send={send} />}
      </div>
    </div>
  );
}

interface LivePageProps {
  id?: string;
  progress: Progress;
  isDriven: boolean;
  /** Only its bar shows. */
  isFolded: boolean;
  onFold(isFolded: boolean): void;
}

export function LivePage({ id = '', progress, isDriven, isFolded, onFold }: LivePageProps): ReactElement {
  const frame = useTasks((tasks) => tasks.frame);
  const kind = useTasks(({ conversations }) => conversations.find((each) => each.id === id)?.kind);
  const keepsPictures = useSettings(({ overview }) => overview?.settings.stepPictures);
  const isMine = id !== '' && userHasBrowser(progress);
  // The page gives the window back when the browser changes hands or a card needs an answer.
  const moment = `${id} ${isMine} ${progress.questions[0]?.seq}`;
  const [filledAt, setFilledAt] = useState<string>();
  const isFull = filledAt === moment;
  if (filledAt && !isFull) setFilledAt(undefined);
  const send: Send | undefined = isMine ? (input) => attempt(ask('tasks.input', { id, input })) : undefined;
  const mayTakeOver = id !== '' && (isDriven || (kind === 'mcp' && progress.run !== undefined));
  const isShown = isFull || !isFolded;
  return (
    <section className={`pane ${isFull ? 'fills-window' : ''}`} aria-label="Live page">
      <header className="pane-bar">
        {send ? (
          <>
            <AddressBar url={frame?.url ?? ''} send={send} />
            <Button kind="primary" icon={Undo2} onClick={() => attempt(ask('tasks.resume', { id }))}>
              Hand back
            </Button>
          </>
        ) : (
          <>
            <h2>Page</h2>
            <code className="grow clip muted">{frame?.url}</code>
            {mayTakeOver && (
              <Button icon={Hand} onClick={() => attempt(ask('tasks.takeOver', { id }))}>
                Take over
              </Button>
            )}
          </>
        )}
        <span className="bar-buttons">
          {(frame || isFull) && (
            <IconButton
              icon={isFull ? Minimize2 : Maximize2}
              label={isFull ? 'Back to the task' : 'Fill the window'}
              onClick={() => setFilledAt(isFull ? undefined : moment)}
            />
          )}
          {!isFull && (
            <IconButton
              icon={isFolded ? ChevronsUpDown : ChevronsDownUp}
              label={isFolded ? 'Show the page' : 'Hide the page'}
              onClick={() => onFold(!isFolded)}
            />
          )}
        </span>
      </header>
      {isShown && frame && (send || frame.tabs.length > 1) && <TabStrip tabs={frame.tabs} send={send} />}
      {isShown && frame && <Screen id={id} frame={frame} send={send} />}
      {isShown && !frame && (
        <EmptyState icon={AppWindow} title="No page is open">
          {kind === 'scheduled'
            ? 'A scheduled run works in tabs of its own, which close when it ends and cannot be taken over.'
            : `The agent's browser shows here while it works. ${keepsPictures ? 'A picture of each step is kept for the inspector.' : 'This picture is not recorded.'}`}
        </EmptyState>
      )}
    </section>
  );
}
