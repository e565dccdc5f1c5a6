import type { Span } from '../../../../shared/events/passage.ts';

export interface Edit extends Span {
  text: string;
}

/** How many items of a sorted list come before the first one that `isPast`. */
export function countBefore<T>(items: readonly T[], isPast: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Each place where a value stands in a text. */
export function placesOf(value: string, text: string): Span[] {
  const places: Span[] = [];
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
    places.push({ start, end: start + value.length });
  }
  return places;
}

/** Joins the spans that touch or overlap. */
export function unionOf(spans: readonly Span[]): Span[] {
  const union: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = union.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else union.push({ start, end });
  }
  return union;
}

/** Those of some sorted, disjoint spans that overlap a span. */
export function overlapping<T extends Span>(spans: readonly T[], { start, end }: Span): T[] {
  return spans.slice(
    countBefore(spans, (span) => span.end > start),
    countBefore(spans, (span) => span.start >= end),
  );
}

/** An edited copy of a text, which knows where each of its characters came from. */
export interface MappedText {
  text: string;
  toOriginal(span: Span): Span;
}

/** Edits are sorted and disjoint. A span that touches an edit's text maps to all that the edit replaced. */
export function applyEdits(base: MappedText, edits: Iterable<Edit>): MappedText {
  /** Where each edit's text starts in the copy. */
  const places: number[] = [];
  /** Each edit's start, its end and the length of its text. Kept as objects, they would burden the collector. */
  const facts: number[] = [];
  const parts: string[] = [];
  let [copied, length] = [0, 0];
  for (const edit of edits) {
    length += edit.start - copied;
    places.push(length);
    facts.push(edit.start, edit.end, edit.text.length);
    parts.push(base.text.slice(copied, edit.start), edit.text);
    length += edit.text.length;
    copied = edit.end;
  }
  if (places.length === 0) return base;
  parts.push(base.text.slice(copied));
  const text = parts.join('');

  const sourceOf = (index: number): Span => {
    const last = countBefore(places, (place) => place > index) - 1;
    if (last === -1) return { start: index, end: index + 1 };
    const [start = 0, end = 0, size = 0] = facts.slice(last * 3, last * 3 + 3);
    const past = index - (places[last] as number) - size;
    return past < 0 ? { start, end } : { start: end + past, end: end + past + 1 };
  };
  return {
    text,
    toOriginal: ({ start, end }) => base.toOriginal({ start: sourceOf(start).start, end: sourceOf(end - 1).end }),
  };
}

/** The text itself. Spans widen so that they never split a surrogate pair. */
export function unedited(text: string): MappedText {
  const splitsPair = (index: number): number => ((text.codePointAt(index - 1) ?? 0) > 0xffff ? 1 : 0);
  return { text, toOriginal: ({ start, end }) => ({ start: start - splitsPair(start), end: end + splitsPair(end) }) };
}
