import { CalendarClock, FlaskConical, Pause, Square } from 'lucide-react';
import type { ReactElement } from 'react';
import { type ConversationSummary, type Progress, statusOf } from '../../shared/events/progress.ts';
import { ask } from '../state/api.ts';
import { stopRun, useIsHalted } from '../state/tasks.ts';
import { attempt } from '../state/toast.ts';
import { IconButton } from '../ui/button.tsx';
import { Chip } from '../ui/chip.tsx';
import { ConversationActions } from '../ui/conversation-actions.tsx';
import { StatusSign } from '../ui/status-sign.tsx';

export function RunBar({ summary, progress }: { summary: ConversationSummary; progress: Progress }): ReactElement {
  const { id, title, kind } = summary;
  const isRunning = !useIsHalted(id) && progress.run !== undefined && kind !== 'mcp';
  const isOnItsOwn = kind === 'replay' || kind === 'scheduled';
  return (
    <header className="pane-bar run-bar">
      <h2 className="clip" title={title}>
        {title}
      </h2>
      {progress.setup?.model.scripted && (
        <Chip icon={FlaskConical} title="A script plays the model. The browser and the guard are real.">
          Scripted
        </Chip>
      )}
      {kind === 'scheduled' && <Chip icon={CalendarClock}>Scheduled</Chip>}
      <span className="grow" />
      <span role="status">
        <StatusSign status={statusOf(progress)} conversation={id} />
      </span>
      <span className="bar-buttons">
        {isRunning && !isOnItsOwn && !progress.pause && (
          <IconButton icon={Pause} label="Pause" onClick={() => attempt(ask('tasks.pause', { id }))} />
        )}
        {isRunning && <IconButton icon={Square} label="Stop" onClick={() => stopRun(id, kind)} />}
        <ConversationActions summary={summary} />
      </span>
    </header>
  );
}
