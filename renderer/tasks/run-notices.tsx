import { Play, Square } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { type ConversationSummary, type Progress, userHasBrowser } from '../../shared/events/progress.ts';
import { ask } from '../state/api.ts';
import { stopRun } from '../state/tasks.ts';
import { attempt } from '../state/toast.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';

function useSecondsUntil(time: number): number {
  const [, tick] = useState(0);
  const left = time - Date.now();
  useEffect(() => {
    const timer = left > 0 ? setTimeout(() => tick((count) => count + 1), left % 1000 || 1000) : undefined;
    return () => clearTimeout(timer);
  }, [left]);
  return Math.ceil(left / 1000);
}

export function WaitNotice({
  id,
  progress,
  kind,
}: {
  id: string;
  progress: Progress;
  kind?: ConversationSummary['kind'];
}): ReactNode {
  const { wait } = progress;
  const seconds = useSecondsUntil(wait ? wait.time + wait.ms : 0);
  if (!wait || seconds <= 0) return null;
  const stop = (
    <Button icon={Square} onClick={() => stopRun(id, kind)}>
      Stop the task
    </Button>
  );
  return (
    <Notice tone="warning" action={stop}>
      {wait.reason} <div role="timer">Trying again in {seconds} s.</div>
    </Notice>
  );
}

export function PauseNotice({ id, progress }: { id: string; progress: Progress }): ReactNode {
  const { pause } = progress;
  if (!pause) return null;
  if (userHasBrowser(progress)) {
    return (
      <Notice tone="warning">
        {pause.cause === 'hand-over' && <p>The agent asks you to take over: “{pause.reason}”</p>}
        You have the browser. The model is not called, and sees no password that you type. Hand back when you are done.
      </Notice>
    );
  }
  const resume = (
    <Button kind="primary" icon={Play} onClick={() => attempt(ask('tasks.resume', { id }))}>
      Resume
    </Button>
  );
  return (
    <Notice tone="warning" action={resume}>
      {pause.reason ?? 'Paused. The agent takes no further step until you resume.'}
    </Notice>
  );
}
