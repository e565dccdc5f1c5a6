import { type ReactElement, type ReactNode, useCallback, useMemo } from 'react';
import type { LogEvent } from '../../../shared/events/events.ts';
import { ask } from '../../state/api.ts';
import { applyStatus } from '../../state/sandbox.ts';
import type { CallStory } from '../../state/story.ts';
import { useTasks } from '../../state/tasks.ts';
import { attempt } from '../../state/toast.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';

interface Doings {
  /** What each of the call's programs has printed, or the calls that its script has made. */
  outputs: string[];
  /** The origins that its programs tried, and that the user could allow. */
  refused: string[];
  isOver: boolean;
}

/** The proxy knows only a host and a port. */
const originOf = (endpoint: string): string | undefined =>
  URL.parse(`${endpoint.endsWith(':443') ? 'https' : 'http'}://${endpoint}`)?.origin;

function activityOf(events: readonly LogEvent[], call: string): Doings {
  const start = events.findIndex((event) => event.type === 'call' && event.call === call);
  const lines: string[][] = [];
  const refused = new Set<string>();
  const add = (part: number, line: string): void => {
    lines[part] ??= [];
    lines[part].push(line);
  };
  let isOver = false;
  for (const event of start < 0 ? [] : events.slice(start)) {
    if (event.type === 'result' && event.call === call) {
      isOver = true;
      break;
    }
    if (event.type === 'activity' && event.call === call) add(event.part, event.text);
    if (event.type === 'call' && event.within === call) add(0, `> ${event.tool} ${JSON.stringify(event.input)}`);
    if (event.type === 'result' && event.status !== 'ok') add(0, `  ${event.status}`);
    if (event.type === 'blocked' && event.promise === 'P7') refused.add(originOf(event.target) ?? '');
  }
  refused.delete('');
  return { outputs: Array.from(lines, (part) => part?.join('\n') ?? ''), refused: [...refused], isOver };
}

function RefusedHost({ id, origin }: { id: string; origin: string }): ReactElement {
  const isAllowed = useTasks(({ events }) =>
    events.some((event) => event.type === 'host-allowed' && event.origin === origin),
  );
  const allow = (always: boolean): void => attempt(applyStatus(ask('sandbox.allowHost', { id, origin, always })));
  if (isAllowed)
    return (
      <Notice tone="good">
        <strong>{origin}</strong> is allowed now. The agent can try again.
      </Notice>
    );
  return (
    <Notice tone="warning">
      <p>
        The sandbox refused a connection to <strong>{origin}</strong>. If you allow it, the workspace's files can be
        sent there.
      </p>
      <div className="row">
        <Button onClick={() => allow(false)}>Allow for this task</Button>
        <Button onClick={() => allow(true)}>Always allow</Button>
      </div>
    </Notice>
  );
}

interface CallActivityProps {
  /** The conversation's id. */
  id: string;
  call: CallStory;
}

function Activity({ id, call: { id: call, tool } }: CallActivityProps): ReactNode {
  const events = useTasks((tasks) => tasks.events);
  const { outputs, refused, isOver } = useMemo(() => activityOf(events, call), [events, call]);
  const { value: heading = '' } = useLoaded(useCallback(() => ask('tasks.toolActivity', { tool }), [tool]));
  if (outputs.length + refused.length === 0) return null;
  const labelled = outputs.map((text, part) => ({
    text,
    label: `${heading}${outputs.length > 1 ? ` ${part + 1}` : ''}`,
  }));
  return (
    <div className="activity">
      {labelled.map(
        ({ label, text }) =>
          text && (
            <details key={label} open={!isOver}>
              <summary className="muted">{label}</summary>
              <div className="output activity-output">
                <pre>{text}</pre>
              </div>
            </details>
          ),
      )}
      {refused.map((origin) => (
        <RefusedHost key={origin} id={id} origin={origin} />
      ))}
    </div>
  );
}

/** What a script or a program in the sandbox is doing, under the call that started it. */
export function CallActivity(props: CallActivityProps): ReactNode {
  return props.call.launches && <Activity {...props} />;
}
