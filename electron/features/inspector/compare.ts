import { diffArrays } from 'diff';
import type { PrefixBreak } from '../../../shared/api/analysis.ts';
import type { Comparison } from '../../../shared/api/inspector.ts';
import { type Sheet, tokensOfEntry } from '../../context/sheet.ts';
import { type Entry, sentTextOf } from '../../context/sheet-row.ts';

const SHOWN_LENGTH = 20_000;
const [BEFORE, AFTER] = [80, 160];

interface Item {
  /** As the list numbers it. */
  index: number;
  label: string;
  text: string;
  tokens(): number;
}

/** In the order in which providers cache them: the tools, then the messages. */
function itemsOf(sheet: Sheet): Item[] {
  const { tools, toolTokens, sent } = sheet.outline;
  const itemOf = (entry: Entry, position: number): Item => ({
    index: position + 1,
    label: [entry.role, entry.call?.tool].filter(Boolean).join(' · '),
    text: entry.parts.map(sentTextOf).join('\n\n'),
    tokens: () => tokensOfEntry(entry),
  });
  const definitions = {
    index: 0,
    label: 'tools',
    text: tools.map((tool) => JSON.stringify(tool)).join('\n'),
    tokens: () => toolTokens,
  };
  return [
    ...(tools.length > 0 ? [definitions] : []),
    ...sheet.slice(0, sent).flatMap((entry, position) => (entry.cut?.isDropped ? [] : itemOf(entry, position))),
  ];
}

const isSame = (a: Item, b?: Item): boolean => a.label === b?.label && a.text === b.text;
const tokensIn = (items: Item[]): number => items.reduce((sum, item) => sum + item.tokens(), 0);
const shown = (item?: Item): string | undefined => item?.text.slice(0, SHOWN_LENGTH).toWellFormed();

function breakOf(was: Item, now: Item | undefined): PrefixBreak {
  let offset = 0;
  while (was.label === now?.label && offset < was.text.length && was.text[offset] === now.text[offset]) offset++;
  const from = (item?: Item): string => item?.text.slice(offset, offset + AFTER).toWellFormed() ?? '';
  const same = was.text.slice(Math.max(0, offset - BEFORE), offset).toWellFormed();
  return { index: was.index, label: was.label, offset, same, was: from(was), now: from(now) };
}

/** Where two requests part. There is no break if the later starts with the whole of the earlier. */
function parting(before: Item[], after: Item[]): { shared: Item[]; broke?: PrefixBreak } {
  const index = before.findIndex((item, at) => !isSame(item, after[at]));
  const was = before[index];
  return was ? { shared: before.slice(0, index), broke: breakOf(was, after[index]) } : { shared: before };
}

export const prefixBreak = (earlier: Sheet, later: Sheet): PrefixBreak | undefined =>
  parting(itemsOf(earlier), itemsOf(later)).broke;

/** Messages that left and came at one place are paired, if they are of a kind, as one that changed. */
function changesOf(gone: Item[], come: Item[]): Comparison['changes'] {
  const pairs = gone.map((was) => [was, come[0]?.label === was.label ? come.shift() : undefined]);
  return [...pairs, ...come.map((now) => [undefined, now])].map(([was, now]) => ({
    label: (was ?? now)?.label ?? '',
    was: shown(was),
    now: shown(now),
    tokens: (now?.tokens() ?? 0) - (was?.tokens() ?? 0),
  }));
}

export function compare(earlier: Sheet, later: Sheet): Comparison {
  const [before, after] = [itemsOf(earlier), itemsOf(later)];
  const blocks = diffArrays(before, after, { comparator: isSame, timeout: 500 }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const changes = blocks.flatMap(({ value, added, removed }, at): Comparison['changes'] => {
    if (removed) return changesOf(value, blocks[at + 1]?.added ? [...(blocks[at + 1]?.value ?? [])] : []);
    if (added) return blocks[at - 1]?.removed ? [] : changesOf([], value);
    return [{ label: '', same: value.length, tokens: 0 }];
  });
  const { shared, broke } = parting(before, after);
  return { sharedTokens: tokensIn(shared), tokens: tokensIn(after), broke, changes };
}
