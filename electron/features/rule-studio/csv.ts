import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { checkSize, MAX_RULES } from '../../../shared/limits.ts';
import { BadInput, messageOf } from '../../../shared/problem.ts';
import type { Entry, RuleSet, Table } from '../../../shared/rules/rule.ts';
import { type LoadedTable, loadTable } from '../../../shared/rules/table.ts';
import { isFields } from '../../../shared/text/json-text.ts';
import { jsonAs } from '../../../shared/text/parse-input.ts';
import { unfenced } from '../../../shared/text/text-encoding.ts';
import { refuseOtherKind } from './other-kinds.ts';
import { checkEntries, type RuleFile, writtenOut } from './rule-file.ts';

const PLAIN = [
  'id',
  'description',
  'pattern',
  'threat',
  'severity',
  'tier',
  'action',
  'replacement',
  'validator',
] as const;
const LISTS = ['phrases', 'zones', 'sites', 'match', 'noMatch'] as const;
/** Few tables use these, so only those get their columns. */
const RARE = ['credential', 'keywords', 'secretGroup', 'entropy', 'path', 'allowlists', 'exceptions'] as const;
const COLUMNS = [...PLAIN, 'enabled', ...LISTS, ...RARE] as const;
type Column = (typeof COLUMNS)[number];
type Row = Partial<Record<Column, string>>;

// An empty cell leaves a field out, so an empty replacement needs a spelling of its own: two quotes more than it has.
const EMPTY = '""';
const ONLY_QUOTES = /^"{2,}$/;

/** A list has an item a line. One whose items hold line breaks is written as JSON. */
function cellOf(list: string[] | undefined): string {
  if (!list) return '';
  const isPlain = list.length > 0 && list.every((item) => /^[^[\r\n][^\r\n]*$/.test(item));
  return isPlain ? list.join('\n') : JSON.stringify(list);
}

function listOf(cell: string | undefined, separator = /\r\n?|\n/): unknown {
  if (!cell) return undefined;
  try {
    if (/^\[\s*["\]]/.test(cell)) return JSON.parse(cell);
  } catch {
    // Then it is a line that starts with a bracket.
  }
  return cell.split(separator).filter(Boolean);
}

/** A spreadsheet runs a cell that starts like a formula, and examples come from hostile pages. */
const defused = (cell: string): string => cell.replace(/^(?='*[=+@\t\r-])/, "'");
const restored = (cell: string): string => cell.replace(/^'(?='*[=+@\t\r-])/, '');

/** A CSV has no place for terms, so patterns are written out in full. */
export function tableToCsv({ rules }: Table, terms: RuleSet['terms']): string {
  const columns = COLUMNS.filter(
    (column) => !RARE.some((rare) => rare === column && rules.every((one) => one[rare] === undefined)),
  );
  const rows = rules.map((given) => {
    const { pattern, examples, ...entry } = writtenOut(given, terms);
    const row: Row = {
      ...Object.fromEntries(PLAIN.map((column) => [column, column === 'pattern' ? '' : entry[column]])),
      pattern: typeof pattern === 'string' ? pattern : '',
      replacement: entry.replacement?.replace(/^"*$/, `$&${EMPTY}`),
      enabled: entry.enabled?.toString(),
      phrases: typeof pattern === 'string' ? '' : cellOf(pattern),
      zones: cellOf(entry.zones),
      sites: cellOf(entry.sites),
      match: cellOf(examples?.match),
      noMatch: cellOf(examples?.noMatch),
      credential: entry.credential?.toString(),
      keywords: cellOf(entry.keywords),
      secretGroup: entry.secretGroup?.toString(),
      entropy: entry.entropy?.toString(),
      path: entry.path,
      allowlists: JSON.stringify(entry.allowlists),
      exceptions: JSON.stringify(entry.exceptions),
    };
    return columns.map((column) => defused(row[column] ?? ''));
  });
  return stringify([columns, ...rows], { bom: true, record_delimiter: 'windows', quoted_match: /[\r\n]|^\s|\s$/ });
}

/** A spreadsheet capitalises what is typed, and writes TRUE in its own language. */
const KEYWORDS = ['threat', 'severity', 'tier', 'action', 'validator'] as const;
const FLAGS = { true: /^(true|yes|y|1|wahr|vrai|verdadero)$/i, false: /^(false|no|n|0|falsch|faux|falso)$/i };

// A cell that is none of these stays text, for the schema to refuse.
const flagOf = (cell = ''): unknown => FLAGS.true.test(cell) || (FLAGS.false.test(cell) ? false : cell || undefined);
const numberOf = (cell = ''): unknown =>
  /^\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$/i.test(cell) ? Number(cell.replace(',', '.')) : cell.toLowerCase() || undefined;
const jsonOf = (cell = ''): unknown => jsonAs(z.unknown(), cell) ?? (cell || undefined);

function entryOf(row: Row): unknown {
  const examples = { match: listOf(row.match), noMatch: listOf(row.noMatch) };
  const entry = {
    ...Object.fromEntries(PLAIN.map((column) => [column, row[column] || undefined])),
    ...Object.fromEntries(KEYWORDS.map((column) => [column, row[column]?.trim().toLowerCase() || undefined])),
    ...(ONLY_QUOTES.test(row.replacement ?? '') && { replacement: row.replacement?.slice(EMPTY.length) }),
    ...(row.phrases && { pattern: listOf(row.phrases) }),
    zones: listOf(row.zones?.toLowerCase(), /[\s,;]+/),
    sites: listOf(row.sites, /[\s,;]+/),
    enabled: flagOf(row.enabled?.trim()),
    examples: row.match || row.noMatch ? examples : undefined,
    credential: flagOf(row.credential?.trim()),
    keywords: listOf(row.keywords),
    secretGroup: numberOf(row.secretGroup),
    entropy: numberOf(row.entropy),
    path: row.path || undefined,
    allowlists: jsonOf(row.allowlists),
    exceptions: jsonOf(row.exceptions),
  };
  return JSON.parse(JSON.stringify(entry));
}

/** Excel's "sep=" line, a title or notes may stand above the titles. */
const TITLES = /(?:^|[,;\t])[ "]*id[ "]*(?:[,;\t]|$)/i;
const linesOf = (text: string): string[] => text.replace(/^\ufeff/, '').split(/\r\n?|\n/);

export const hasTitles = (text: string): boolean => linesOf(text.slice(0, 10_000)).some((line) => TITLES.test(line));

/** Every record from the titles on, blank ones too, so that rows keep the numbers that a spreadsheet shows. */
function recordsOf(name: string, text: string): { titlesAt: number; records: string[][] } {
  const lines = linesOf(text);
  const titlesAt = Math.max(
    0,
    lines.findIndex((line) => TITLES.test(line)),
  );
  try {
    const records = parse(text, {
      bom: true,
      from_line: titlesAt + 1,
      delimiter: lines[titlesAt]?.match(/[,;\t]/)?.[0] ?? ',',
      trim: true,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_quotes: true,
      relax_column_count: true,
    });
    return { titlesAt, records };
  } catch (error) {
    throw new BadInput(`${name} is no valid rule table: ${messageOf(error)}.`);
  }
}

const FIELDS: Partial<Record<Column, keyof Entry>> = { phrases: 'pattern', match: 'examples', noMatch: 'examples' };

export function readCsv(name: string, text: string): RuleFile {
  checkSize('rules', name, text.length);
  const { titlesAt, records } = recordsOf(name, unfenced(text));
  const [titles = [], ...rest] = records;
  const rows = [...rest.entries()].filter(([, cells]) => cells.some((cell) => cell.trim()));
  const columns = titles.map((title) =>
    COLUMNS.find((known) => known.toLowerCase() === title.toLowerCase().replace(/[\s_-]/g, '')),
  );
  const known = columns.flatMap((column) => column ?? []);
  const ignored = titles.filter((title, index) => title.trim() && !columns[index]);
  if (rows.length === 0) throw new BadInput(`${name} holds no rules: it needs a row of titles, then a row a rule.`);
  if (rows.length > MAX_RULES) throw new BadInput(`${name} is too long: a table may have ${MAX_RULES} rules.`);
  if (!known.includes('id') || (ignored.length > 0 && known.length === 1)) {
    const held = titles.slice(0, 6).join(', ').slice(0, 120);
    throw new BadInput(
      `${name} is a CSV file of another kind: its titles are ${held}. A rule table has id, pattern and threat.`,
    );
  }
  const twice = known.find((column, index) => known.indexOf(column) < index);
  if (twice) throw new BadInput(`${name} has two columns named ${twice}: remove one.`);
  return {
    kind: 'CSV',
    entries: rows.map(([index, cells]) => {
      const row: Row = Object.fromEntries(
        columns.flatMap((column, at) => (column ? [[column, restored(cells[at] ?? '')]] : [])),
      );
      const isTooWide = cells.slice(titles.length).some((cell) => cell.trim());
      const fault = isTooWide
        ? 'It has more cells than there are titles: quote a cell that holds the delimiter'
        : undefined;
      return { place: `row ${titlesAt + index + 2}`, value: entryOf(row), fault };
    }),
    fields: known.map((column) => FIELDS[column] ?? column),
    skipped: [],
    notes: ignored.map((title) => `The column "${title}" is no field of a rule, and is ignored.`),
  };
}

/** Throws if any row is faulty: a check must not vouch for rules that it left out. */
export function tableFromCsv(
  name: string,
  text: string,
  baseOf: (table: Table) => RuleSet,
  note?: (text: string) => void,
): Table {
  const file = readCsv(name, text);
  for (const one of file.notes) note?.(one);
  // A CSV has no place for `extends`, but a row that is no whole rule can only change a shipped one.
  const isWhole = file.entries.every(({ value }) => isFields(value) && value.pattern && value.threat);
  const head = isWhole ? {} : { extends: 'shipped' as const };
  const { entries, skipped } = checkEntries(file, baseOf({ ...head, rules: [] }));
  const [first] = skipped;
  if (first) throw new BadInput(`${name} is no valid rule table: ${first.place}, "${first.id}": ${first.reason}.`);
  return { ...head, rules: entries.map(({ entry }) => entry) };
}

/** A table from a file, which is CSV or JSON by its name. `note` hears of what is ignored. */
export function loadTableFile(
  name: string,
  text: string,
  baseOf: (table: Table) => RuleSet,
  note?: (text: string) => void,
): LoadedTable {
  const isCsv = /\.[ct]sv$/i.test(name);
  if (!isCsv) refuseOtherKind(name, text);
  return loadTable(name, isCsv ? JSON.stringify(tableFromCsv(name, text, baseOf, note)) : text, baseOf);
}
