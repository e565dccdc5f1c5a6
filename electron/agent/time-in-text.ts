import { parse } from 'chrono-node/en';
import type { Route } from '../../shared/events/intent.ts';
import { cronFromWords } from './cron-from-words.ts';

/** A time stands near the start of a message or near its end, and chrono takes quadratic time. */
const EDGE_CHARACTERS = 1000;
const MOST_WORDS = 24;
const CLOCK_APART =
  /\bat (?:\d{1,2}(?:[:.]\d\d)?(?: ?[ap](?:m|\.m\.?)| (?:in the (?:morning|afternoon|evening)|at night))|\d{1,2}:\d\d|noon|midnight)(?!\w)/i;
/** Words that go on about the time, so that what stands before them is only half of it. */
const GOES_ON = /^,? ?(?:(?:at|and|from|between) \d|except\b|but not\b|until\b)/i;

type Timed = Pick<Route, 'text' | 'cron' | 'trigger_at'>;

const without = (text: string, words: string): string =>
  text
    .replace(words, '')
    .replace(/ {2,}/g, ' ')
    .replace(/^[\s,:]+|(?<![\s,])[\s,]+$/g, '');

/** The longest run of words from the start that is a timing. */
function timingAt(text: string): string | undefined {
  const ends = [...text.matchAll(/[ap]\.m\.|\w(?!\w|[:.]\d)/gi).take(MOST_WORDS)].map(
    (end) => end.index + end[0].length,
  );
  const words = ends.map((end) => text.slice(0, end)).findLast(cronFromWords);
  return words && !GOES_ON.test(text.slice(words.length)) ? words : undefined;
}

function recurring(text: string, edge: string): Timed | undefined {
  const words = [...edge.matchAll(/\bevery\b/gi)].map(({ index }) => timingAt(edge.slice(index))).find(Boolean);
  if (!words) return undefined;
  const rest = without(text, words);
  const [clock = ''] = CLOCK_APART.exec(rest) ?? [];
  const withClock = clock && cronFromWords(`${words} ${clock}`);
  return withClock ? { text: without(rest, clock), cron: withClock } : { text: rest, cron: cronFromWords(words) };
}

/** Reads plain English such as "every Monday at 9" or "tomorrow at 5pm". The user confirms the result. */
export function timeIn(text: string, now: Date): Timed {
  const isLong = text.length > 2 * EDGE_CHARACTERS;
  const edge = isLong ? `${text.slice(0, EDGE_CHARACTERS)} … ${text.slice(-EDGE_CHARACTERS)}` : text;
  if (/\bevery\b/i.test(edge)) return recurring(text, edge) ?? { text };
  const [once] = parse(edge, now, { forwardDate: true });
  const time = once?.date().toJSON();
  return once && time ? { text: without(text, once.text), trigger_at: time } : { text };
}
