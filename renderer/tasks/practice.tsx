import { FlaskConical, KeyRound, ScanSearch, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { InputOf } from '../../shared/api/index.ts';
import { isEvent, type LogEvent } from '../../shared/events/events.ts';
import type { MarkKind } from '../../shared/events/passage.ts';
import { ask } from '../state/api.ts';
import { showMarked } from '../state/inspector.ts';
import { inspect, showConversation } from '../state/place.ts';
import { attempt } from '../state/toast.ts';
import { Button } from '../ui/button.tsx';

let isStarting = false;

export function startPractice(run: InputOf<'tasks.practiceOn'>['run']): void {
  if (isStarting) return;
  isStarting = true;
  attempt(
    ask('tasks.practiceOn', { run })
      .then(({ id }) => showConversation(id))
      .finally(() => {
        isStarting = false;
      }),
  );
}

/** A function that shows the first mark of this kind that a rule made, if there is one. */
function wayTo(kind: MarkKind, events: readonly LogEvent[]): (() => void) | undefined {
  for (const result of events.filter(isEvent('result'))) {
    const mark = result.passages.flatMap(({ marks }) => marks).find((found) => found.kind === kind && found.rule);
    if (mark) return () => showMarked(result, mark);
  }
}

/** Under a practice run that is over: where to look next. */
export function PracticeNext({ id, events }: { id: string; events: readonly LogEvent[] }): ReactNode {
  const [injection, credential] = [wayTo('rule', events), wayTo('secret', events)];
  return (
    <section className="practice-next" aria-label="Look closer">
      <h3 className="row">
        <FlaskConical size={14} /> Now see what the model was sent
      </h3>
      <div className="chips">
        {injection && (
          <Button icon={ShieldAlert} onClick={injection}>
            The injection
          </Button>
        )}
        {credential && (
          <Button icon={KeyRound} onClick={credential}>
            The token
          </Button>
        )}
        <Button icon={ScanSearch} onClick={() => inspect(id)}>
          Open the inspector
        </Button>
      </div>
    </section>
  );
}
