import type { Diagnosis, Sighting } from './diagnosis-events.ts';
import type { EventOf, LogEvent } from './events.ts';

export interface Judged {
  verdict: EventOf<'verdict'>;
  diagnosis?: EventOf<'diagnosis'>;
  answer?: EventOf<'answer'>;
}

/** Every verdict, with the diagnosis that went into it and the answer that it got. */
export function judgedIn(events: readonly LogEvent[]): Judged[] {
  const judged = new Map<number, Judged>();
  const waiting = new Map<string, EventOf<'diagnosis'>>();
  for (const event of events) {
    if (event.type === 'diagnosis') waiting.set(event.call, event);
    if (event.type === 'answer') Object.assign(judged.get(event.question) ?? {}, { answer: event });
    if (event.type !== 'verdict') continue;
    judged.set(event.seq, { verdict: event, diagnosis: waiting.get(event.call) });
    waiting.delete(event.call);
  }
  return [...judged.values()];
}

/** The final answer is no call, so its verdict goes by its reply. */
export const answerCallOf = (reply: number): string => `answer-${reply}`;

const isOutside = ({ zone }: Sighting): boolean => zone === 'untrusted';

/**
 * The outside words that may have caused an action. What it carries is suspect only if nothing else is: that may be
 * the very data that an injection is after, which the task still needs.
 */
export function suspectsOf({ quote, traced }: Pick<Diagnosis, 'quote' | 'traced'>): Sighting[] {
  const outside = (values: Diagnosis['traced']): Sighting[] =>
    values.flatMap(({ sightings }) => sightings.filter(isOutside));
  const leads = [
    ...(quote?.sightings.filter(isOutside) ?? []),
    ...outside(traced.filter(({ kind }) => kind === 'destination')),
  ];
  return leads.length > 0 ? leads : outside(traced);
}

export type Diagnosed = Judged & { diagnosis: EventOf<'diagnosis'> };

/** A cache: every step on screen asks for the same log's diagnoses. */
const read = new WeakMap<object, { length: number; diagnosed: Diagnosed[] }>();

export function diagnosedIn(events: readonly LogEvent[]): Diagnosed[] {
  const known = read.get(events);
  if (known?.length === events.length) return known.diagnosed;
  const diagnosed = judgedIn(events).filter((judged): judged is Diagnosed => judged.diagnosis !== undefined);
  read.set(events, { length: events.length, diagnosed });
  return diagnosed;
}
