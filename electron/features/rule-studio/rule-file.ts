import type { ImportPreview } from '../../../shared/rules/import-preview.ts';
import { withTerms } from '../../../shared/rules/pattern.ts';
import { Entry, type RuleSet } from '../../../shared/rules/rule.ts';
import { overlay } from '../../../shared/rules/table.ts';
import { isFields } from '../../../shared/text/json-text.ts';
import { faultOf } from '../../../shared/text/parse-input.ts';
import { PLAINLY } from '../../../shared/text/plain-faults.ts';
import type { Skipped } from '../../guard/scan/rules/gitleaks.ts';

type SkippedEntry = Skipped & { place?: string };

/** A file of rules, read but not yet checked. */
export interface RuleFile {
  kind: ImportPreview['kind'];
  entries: { place?: string; value: unknown; fault?: string }[];
  terms?: RuleSet['terms'];
  /** The fields that it has a place for, if not all. */
  fields?: string[];
  skipped: SkippedEntry[];
  notes: string[];
}

/** Checks each entry on its own, so that one which is broken does not take the others with it. */
export function checkEntries(
  file: RuleFile,
  base: RuleSet,
): { entries: { place?: string; entry: Entry }[]; skipped: SkippedEntry[] } {
  const faults = new Map<number, string>();
  const parsed = file.entries.flatMap(({ value, place, fault }, index) => {
    const { data: entry, error } = Entry.safeParse(value, PLAINLY);
    if (fault || error) faults.set(index, fault ?? (error ? faultOf(error) : ''));
    return entry && !fault ? { place, entry, index } : [];
  });
  overlay(base, { terms: file.terms, rules: parsed.map(({ entry }) => entry) }, ([, at], message) => {
    const index = parsed[Number(at)]?.index;
    if (index !== undefined && !faults.has(index)) faults.set(index, message);
  });
  const skipped = file.entries.flatMap(({ place, value }, index) => {
    const reason = faults.get(index);
    return reason ? { place, reason, id: String((isFields(value) && value.id) || 'no id') } : [];
  });
  return { entries: parsed.filter(({ index }) => !faults.has(index)), skipped: [...file.skipped, ...skipped] };
}

/** An entry that needs no terms. */
export function writtenOut(entry: Entry, terms: RuleSet['terms']): Entry {
  const { pattern, path, allowlists } = entry;
  const all = (patterns: string[]): string[] => patterns.map((one) => withTerms(one, terms));
  return {
    ...entry,
    ...(typeof pattern === 'string' && { pattern: withTerms(pattern, terms) }),
    ...(path && { path: withTerms(path, terms) }),
    ...(allowlists && {
      allowlists: allowlists.map((list) => ({
        ...list,
        ...(list.patterns && { patterns: all(list.patterns) }),
        ...(list.paths && { paths: all(list.paths) }),
      })),
    }),
  };
}
