import type { Place } from '../../../shared/events/diagnosis-events.ts';
import type { LogEvent } from '../../../shared/events/events.ts';
import type { Mark, Passage, Span } from '../../../shared/events/passage.ts';
import { placesOf } from '../scan/rules/mapped-text.ts';
import { removableParts, sentenceAround } from '../scan/rules/sentences.ts';
import { passagesIn } from './seen.ts';

// Stored conversations are drawn with these words too.
export const CUT_WORDS = '[An order aimed at the agent was cut here.]';
const REASON = 'Diagnosis traced an action that the task does not call for to these words.';
/** Shorter words could stand anywhere, so they are cut only where they were found. */
const SHORTEST_REPEAT = 16;
const LINE_REACH = 2000;

export interface Cut extends Place {
  words: string;
}

export function passageAt(events: readonly LogEvent[], { seq, passage }: Place): Passage | undefined {
  const event = events[seq - 1];
  return event && passagesIn(event)[passage];
}

export function linesAround(text: string, { start, end }: Span): Span {
  const next = text.indexOf('\n', end);
  return {
    start: Math.max(text.lastIndexOf('\n', start) + 1, start - LINE_REACH),
    end: Math.min(next === -1 ? text.length : next, end + LINE_REACH),
  };
}

/** What to take out for some suspect words. Refs stay, so that the agent can still use the page. */
export function placesToCut(events: readonly LogEvent[], suspects: Place[], reach: 'sentence' | 'paragraph'): Place[] {
  const places = suspects.flatMap((suspect) => {
    const { text = '' } = passageAt(events, suspect) ?? {};
    const span = reach === 'sentence' ? sentenceAround(text, suspect) : linesAround(text, suspect);
    return removableParts(text, span).map((part) => ({ seq: suspect.seq, passage: suspect.passage, ...part }));
  });
  return [...new Map(places.map((place) => [JSON.stringify(place), place])).values()];
}

export const cutsAt = (events: readonly LogEvent[], places: Place[]): Cut[] =>
  places.map((place) => ({ ...place, words: passageAt(events, place)?.text.slice(place.start, place.end) ?? '' }));

export const cutsIn = (events: readonly LogEvent[]): Cut[] =>
  events.filter((event) => event.type === 'diagnosis').flatMap(({ cut }) => cutsAt(events, cut));

function spansOf({ words, ...place }: Cut, text: string, isItsPassage: boolean): Span[] {
  if (words.length < SHORTEST_REPEAT) return isItsPassage ? [place] : [];
  return placesOf(words, text);
}

/** The n-th passage of the event `seq`, without the words that were cut: a page says them again at each look. */
export function withCuts(passage: Passage, seq: number, index: number, cuts: readonly Cut[]): Passage {
  if (passage.zone !== 'untrusted') return passage;
  const marks = cuts
    .flatMap((cut) => spansOf(cut, passage.text, cut.seq === seq && cut.passage === index))
    .map(({ start, end }): Mark => ({ kind: 'cut', start, end, reason: REASON, replacement: CUT_WORDS }));
  if (marks.length === 0) return passage;
  // A rewording that begins before the cut would bring its words back.
  const isCut = ({ start, end }: Span): boolean => marks.some((mark) => mark.start < end && start < mark.end);
  const kept = passage.marks.map((mark) =>
    mark.kind === 'rewrite' && isCut(mark) ? { ...mark, replacement: CUT_WORDS } : mark,
  );
  return { ...passage, marks: [...marks, ...kept] };
}

/** A log as requests are made from it. */
export function afterCuts(events: readonly LogEvent[], cuts = cutsIn(events)): readonly LogEvent[] {
  if (cuts.length === 0) return events;
  return events.map((event) => {
    const cut = (passages: Passage[], first = 0): Passage[] =>
      passages.map((passage, index) => withCuts(passage, event.seq, first + index, cuts));
    if (event.type === 'message') return { ...event, attachments: cut(event.attachments, 1) };
    if (event.type === 'note' || event.type === 'result' || event.type === 'tool-descriptions')
      return { ...event, passages: cut(event.passages) };
    return event.type === 'compaction' && event.summary ? { ...event, summary: cut(event.summary) } : event;
  });
}
