import { Play, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { type EventOf, isEvent } from '../../shared/events/events.ts';
import { ask } from '../state/api.ts';
import { useTasks } from '../state/tasks.ts';
import { attempt } from '../state/toast.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { followRoute } from './intents/follow-route.ts';

/** Under the answer to a look-up that tried to act, since a model may call its work done all the same. */
function RefusedToAct({ id }: { id: string }): ReactNode {
  const events = useTasks((tasks) => tasks.events);
  const routed = events.findLast(isEvent('routed'));
  if (routed?.route.intent !== 'query') return null;
  const verdicts = events.slice(routed.seq).filter(isEvent('verdict'));
  if (!verdicts.some(({ promises }) => promises?.includes('P6'))) return null;
  const again = (): void =>
    attempt(ask('intents.change', { id, routed: routed.seq, intent: 'task' }).then(followRoute));
  const action = (
    <Button icon={Play} onClick={again}>
      Send as a task
    </Button>
  );
  return (
    <Notice tone="warning" action={action}>
      The agent tried to act and was refused, since a look-up only reads.
    </Notice>
  );
}

export function Ending({
  id,
  ending: { status, reason },
  canGoOn,
}: {
  id: string;
  ending: EventOf<'run-ended'>;
  canGoOn: boolean;
}): ReactNode {
  if (status === 'done') return canGoOn && <RefusedToAct id={id} />;
  const retry = (
    <Button icon={RotateCw} onClick={() => attempt(ask('tasks.retry', { id }))}>
      {status === 'failed' ? 'Try again' : 'Go on'}
    </Button>
  );
  return (
    <Notice tone={status === 'failed' ? 'danger' : 'muted'} action={canGoOn && retry}>
      {reason}
    </Notice>
  );
}
