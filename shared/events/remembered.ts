import type { LogEvent } from './events.ts';

/** Four can be in use at once: the next request, a trial of compaction, and both ends of the inspected step. */
const STATES_KEPT = 4;

const isSame = (a: readonly LogEvent[], b: readonly LogEvent[]): boolean =>
  a.length === b.length && a.every((event, at) => event === b[at]);

/**
 * Caches a reducer's results for the last few states of a log. Callers share a result, so they must not change it.
 * The cache is collected with the log.
 */
export function remembered<Result>(
  reduce: (events: readonly LogEvent[]) => Result,
): (events: readonly LogEvent[]) => Result {
  const byLog = new WeakMap<LogEvent, { events: readonly LogEvent[]; result: Result }[]>();
  return (events) => {
    const [first] = events;
    if (!first) return reduce(events);
    const known = byLog.get(first) ?? [];
    const state = known.find((each) => isSame(each.events, events)) ?? {
      events: events.slice(),
      result: reduce(events),
    };
    byLog.set(first, [state, ...known.filter((each) => each !== state)].slice(0, STATES_KEPT));
    return state.result;
  };
}
