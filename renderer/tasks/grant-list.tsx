import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { isEvent, type LogEvent } from '../../shared/events/events.ts';
import { describeGrant } from '../../shared/events/verdict.ts';
import { ask } from '../state/api.ts';
import { attempt } from '../state/toast.ts';
import { Button } from '../ui/button.tsx';
import { counted } from '../ui/format.ts';

/** The grants that hold in a conversation, each of which can be taken back. */
export function GrantList({ id, events }: { id: string; events: readonly LogEvent[] }): ReactNode {
  const revoked = new Set(events.filter(isEvent('revoke')).map(({ grant }) => grant));
  const grants = events.filter(isEvent('grant')).filter(({ seq }) => !revoked.has(seq));
  if (grants.length === 0) return null;
  return (
    <details className="foot-list">
      <summary>{counted(grants.length, 'grant')} in force</summary>
      <ul>
        {grants.map(({ seq, grant }) => (
          <li key={seq} className="row">
            <span className="grow">May {describeGrant(grant)}</span>
            <Button
              kind="quiet"
              icon={Undo2}
              aria-label={`Take back: ${describeGrant(grant)}`}
              onClick={() => attempt(ask('tasks.revoke', { id, grant: seq }))}
            >
              Take back
            </Button>
          </li>
        ))}
      </ul>
    </details>
  );
}
