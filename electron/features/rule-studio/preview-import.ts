import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { checkSize } from '../../../shared/limits.ts';
import { withoutEntry, withTable } from '../../../shared/rules/edit-table.ts';
import type { ImportPreview, Noted } from '../../../shared/rules/import-preview.ts';
import { type Entry, type Rule, type RuleSet, Table } from '../../../shared/rules/rule.ts';
import { siteFault } from '../../../shared/rules/sites.ts';
import { asJsonc, loadTable, overlay } from '../../../shared/rules/table.ts';
import { faultInJson, isFields, valueOfJson } from '../../../shared/text/json-text.ts';
import { isToml, readGitleaks } from '../../guard/scan/rules/gitleaks.ts';
import { patternWarnings } from '../../guard/scan/rules/review.ts';
import { SHIPPED } from '../../guard/scan/rules/shipped.ts';
import { hasTitles, readCsv } from './csv.ts';
import { refuseOtherKind } from './other-kinds.ts';
import { checkEntries, type RuleFile, writtenOut } from './rule-file.ts';

const Frame = Table.extend({ rules: z.array(z.unknown()) });

function readFile(name: string, text: string): RuleFile {
  checkSize('rules', name, text.length);
  if (isToml(name, text)) {
    const { table, skipped, notes } = readGitleaks(name, text, () => SHIPPED);
    return {
      kind: 'gitleaks TOML',
      entries: table.rules.map((value) => ({ value })),
      terms: table.terms,
      skipped,
      notes,
    };
  }
  const json = asJsonc(text);
  if (!/^\s*(?:[{[]|\/[/*])/.test(json) && (/\.[ct]sv$/i.test(name) || hasTitles(text))) return readCsv(name, text);
  refuseOtherKind(name, text);
  // If the file as a whole is faulty, `loadTable` throws with the line and column.
  const { rules, terms } =
    (!faultInJson(json) && Frame.safeParse(valueOfJson(json)).data) || loadTable(name, text, () => SHIPPED).table;
  const entries = rules.map((value, index) => ({ value, place: `rule ${index + 1}` }));
  return { kind: 'JSON', entries, terms, skipped: [], notes: [] };
}

/** The fields in which two rules differ. A CSV has its terms written out, which is no difference. */
function differences(one: Rule, other: Rule, terms: RuleSet['terms']): (keyof Rule)[] {
  const [a, b] = [one, other].map((rule) => {
    const { match = [], noMatch = [] } = rule.examples;
    return { ...writtenOut(rule, terms), examples: [match.toSorted(), noMatch.toSorted()] };
  });
  const fields = new Set([...Object.keys(one), ...Object.keys(other)] as (keyof Rule)[]);
  return [...fields].filter((field) => !isDeepStrictEqual(a?.[field], b?.[field]));
}

/** Of an entry for a shipped rule only what differs is kept, so that upgrades reach the rest. */
function lessShipped(entry: Entry, terms: RuleSet['terms']): Entry {
  const shipped = SHIPPED.rules.find(({ id }) => id === entry.id);
  if (!shipped) return entry;
  const own = differences({ ...shipped, ...entry }, shipped, terms);
  return { id: entry.id, ...Object.fromEntries(own.map((field) => [field, entry[field]])) };
}

/** What a file would do to a draft. It changes nothing. */
export function previewImport(name: string, text: string, draft: string): ImportPreview {
  const file = readFile(name, text);
  const before = loadTable('The draft', draft, () => SHIPPED);
  const own = new Map(before.table.rules.map((entry) => [entry.id, entry]));
  const terms = { ...before.set.terms, ...file.terms };
  const base = { rules: SHIPPED.rules, terms };

  // A field that a CSV has no column for stays as it is.
  const completed = file.entries.map(({ value, ...rest }) => {
    if (!isFields(value) || !file.fields) return { ...rest, value };
    const stays = Object.entries(own.get(String(value.id)) ?? {}).filter(([field]) => !file.fields?.includes(field));
    return { ...rest, value: { id: value.id, ...Object.fromEntries(stays), ...value } };
  });
  const checked = checkEntries({ ...file, entries: completed }, base);
  const { skipped } = checked;
  const entries = checked.entries.flatMap(({ place, entry }) => {
    const reason = siteFault(entry.sites);
    if (reason) skipped.push({ id: entry.id, place, reason });
    return reason ? [] : lessShipped(entry, terms);
  });

  const rulesIn = ({ rules }: RuleSet): Map<string, Rule> => new Map(rules.map((rule) => [rule.id, rule]));
  const [old, fresh] = [rulesIn(before.set), rulesIn(overlay(base, { rules: entries }, () => {}))];
  const found = { added: [] as Noted[], changed: [] as Noted[], unchanged: [] as Noted[], warnings: [] as Noted[] };
  const applied = entries.filter(({ id }) => {
    const [was, rule] = [old.get(id), fresh.get(id)];
    if (!rule) return false;
    const fields = was && differences(was, rule, terms);
    if (fields?.length === 0) {
      found.unchanged.push({ id });
      return false;
    }
    if (fields) found.changed.push({ id, note: fields.join(', ') });
    else found.added.push({ id, note: rule.description });
    if (!fields || fields.includes('pattern'))
      found.warnings.push(...patternWarnings(rule, base).map(({ message }) => ({ id, note: message })));
    return true;
  });

  const newTerms = Object.entries(file.terms ?? {}).filter(([term, source]) => before.set.terms[term] !== source);
  const laidOver = withTable(asJsonc(draft), { rules: applied, terms: Object.fromEntries(newTerms) });
  const table = applied
    .filter((entry) => Object.keys(entry).length === 1)
    .reduce((so, { id }) => withoutEntry(so, id), laidOver);
  loadTable(`Your table with ${name}`, table, () => SHIPPED);
  const named = new Set([...entries, ...skipped].map(({ id }) => id));
  return {
    kind: file.kind,
    table,
    ...found,
    kept: [...own.keys()].filter((id) => !named.has(id)).map((id) => ({ id })),
    skipped: skipped.map(({ id, place, reason }) => ({ id, note: `${place ? `${place}: ` : ''}${reason}` })),
    notes: [
      ...file.notes,
      ...newTerms.flatMap(([term]) =>
        term in before.set.terms ? `The term {{${term}}} changes, in every rule that uses it.` : [],
      ),
    ],
  };
}
