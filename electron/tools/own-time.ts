import type { EventOf, LogEvent } from '../../shared/events/events.ts';

/**
 * How long a call has taken so far, less what it waited for the user and for diagnosis, which says nothing of the
 * tool. Waits may overlap, as when the user pauses while a question is open.
 */
export function ownTime(
  call: EventOf<'call'>,
  events: readonly LogEvent[],
  makesCalls = false,
  now = Date.now(),
): number {
  const waits: [from: number, to: number][] = [];
  let pausedAt: number | undefined;
  for (const event of events.slice(call.seq)) {
    if (event.type === 'diagnosis') waits.push([event.time - event.ms, event.time]);
    if (event.type === 'answer') waits.push([events[event.question - 1]?.time ?? event.time, event.time]);
    // Any other pause holds only a script: a plain call runs on.
    if (event.type === 'paused' && (event.cause === 'hand-over' || makesCalls)) pausedAt ??= event.time;
    if (event.type === 'resumed' && pausedAt !== undefined) {
      waits.push([pausedAt, event.time]);
      pausedAt = undefined;
    }
  }
  let [own, since] = [0, call.time];
  for (const [from, to] of waits.sort(([a], [b]) => a - b)) {
    own += Math.max(0, from - since);
    since = Math.max(since, to);
  }
  return own + Math.max(0, now - since);
}
