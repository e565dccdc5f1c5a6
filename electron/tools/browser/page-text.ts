import { diffArrays } from 'diff';
import { BadInput } from '../../../shared/problem.ts';
import type { Capture } from '../../browser/capture.ts';
import { type Line, shorten, tidy } from '../../browser/snapshot-lines.ts';
import type { PageText } from '../tool.ts';

const HIDDEN_BUDGET = 6000;
const HIDDEN_LINE = 1000;
const MOST_GONE = 4;

export const visibleTexts = (lines: Line[]): string[] => lines.flatMap(({ text, hidden }) => (hidden ? [] : text));

/** Closed menus could fill the log. The longest texts are kept, since a prompt injection is a sentence or more. */
function withBoundedHidden(lines: Line[]): Line[] {
  const kept = new Set<Line>();
  let left = HIDDEN_BUDGET;
  const rank = ({ text, hidden }: Line): number =>
    Math.min(text.length, HIDDEN_LINE) * (hidden === 'not displayed' ? 1 : 10);
  for (const line of lines.filter(({ hidden, text }) => hidden && text).sort((a, b) => rank(b) - rank(a))) {
    left -= Math.min(line.text.length, HIDDEN_LINE) + 40;
    if (left < 0) break;
    kept.add(line);
  }
  return lines.flatMap((line) =>
    !line.hidden ? line : kept.has(line) ? { ...line, text: shorten(line.text, HIDDEN_LINE) } : [],
  );
}

/** Splits at the ends of lines, and inside a line only if it is longer than a part. */
function partsOf(lines: Line[], budget: number): Line[][] {
  let part: Line[] = [];
  const parts = [part];
  let length = 0;
  for (const line of lines) {
    let { text } = line;
    if (line.hidden) part.push(line);
    else {
      do {
        const isInPair = /[\ud800-\udbff]/.test(text.charAt(budget - 1));
        const piece = text.slice(0, isInPair ? budget - 1 : budget);
        text = text.slice(piece.length);
        if (length > 0 && length + piece.length > budget) {
          part = [];
          parts.push(part);
          length = 0;
        }
        part.push({ text: piece });
        length += piece.length + 1;
      } while (text);
    }
  }
  return parts;
}

const headerOf = ({ url, title }: Capture): string =>
  `${shorten(url, 300)}${title ? `\nTitle: ${shorten(tidy(title), 200)}` : ''}`;

export function pageText(page: Capture, lines: Line[]): PageText {
  let text = headerOf(page);
  const hidden: PageText['hidden'] = [];
  for (const line of withBoundedHidden(lines)) {
    const start = text.length;
    text += `\n${line.text}`;
    if (line.hidden)
      hidden.push({ start, end: text.length, reason: `A person cannot see this text: it is ${line.hidden}.` });
  }
  return { url: page.url, text, hidden, frames: page.origins, links: page.links };
}

/** One part of a page's lines, and how to get the next. */
export function pagePart(
  page: Capture,
  lines: Line[],
  budget: number,
  tool: string,
  number = 1,
): { page: PageText; note?: string } {
  const parts = partsOf(lines, Math.max(500, budget - headerOf(page).length));
  const part = parts[number - 1];
  if (!part) throw new BadInput(`The page has ${parts.length === 1 ? 'one part' : `${parts.length} parts`} only.`);
  const next =
    number < parts.length ? ` Call ${tool} with part=${number + 1} for the next, or grep to search all of it.` : '';
  return {
    page: pageText(page, part),
    note: parts.length > 1 ? `Part ${number} of ${parts.length}.${next}` : undefined,
  };
}

const refIn = (line: string): string | undefined => line.match(/ \[ref=\w+\]/)?.[0];

/**
 * What went and what came, each change after the line that it follows. A control that only changed is given once, as
 * it is now. Nothing if they have too little in common.
 */
export function changesBetween(before: string[], after: string[]): string[] | undefined {
  const changes = diffArrays(before, after, { maxEditLength: 600 });
  const [old, kept] = [new Set(before.map(refIn)), new Set(after.map(refIn))];
  const isUpdate = (line: string): boolean =>
    refIn(line) !== undefined && old.has(refIn(line)) && kept.has(refIn(line));
  const isInPlace = (index: number): boolean => {
    const [went, came] = [changes?.[index], changes?.[index + 1]];
    return Boolean(
      went?.removed &&
        came?.added &&
        went.value.length === came.value.length &&
        [...went.value, ...came.value].every(isUpdate),
    );
  };
  return changes?.flatMap(({ added, removed, value }, index) => {
    if (added) return value.map((line) => `+ ${line}`);
    if (isInPlace(index)) return [];
    if (!removed)
      return index < changes.length - 1 && !isInPlace(index + 1) ? [`  ${shorten(value.at(-1) ?? '', 100)}`] : [];
    // Without their refs, so that the model does not reach for what is gone.
    const gone = value.slice(0, MOST_GONE).map((line) => `- ${shorten(line.replace(/ \[ref=\w+\]/, ''), 100)}`);
    return value.length > MOST_GONE ? [...gone, `- (and ${value.length - MOST_GONE} more lines)`] : gone;
  });
}
