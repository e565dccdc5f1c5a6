import { hash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import { passagesIn, zoneOf } from '../../../shared/events/message.ts';
import type { Mark, Zone } from '../../../shared/events/passage.ts';
import type { ToolCall } from '../../../shared/events/reply.ts';
import { type Sheet, tokensOfEntry } from '../../context/sheet.ts';
import { type Entry, sentTextOf } from '../../context/sheet-row.ts';

const AT_ONCE = 250;
const GIST_LENGTH = 120;
const MAX_MARKS = 20;
const PATH_KEYS = /^(?:(?:absolute|file|notebook|relative)_?path|path|file|file_?name|target_file)$/i;

/** What agents write into the user's turn. */
const AGENT_TAGS =
  /<(system-reminder|environment_(?:context|details)|local-command-\w+|command-(?:name|message)|ide_\w+|turn_aborted)>.*?(?:<\/\1>|$)|^\[Request interrupted by user[ \w]*\]/gs;

/** A message without its text, so that all of a long history fits in memory. */
export interface Digest extends Omit<Entry, 'parts'> {
  tokens: number;
  zone: Zone;
  /** Equal for messages with the same text, whatever fence is around it. */
  hash: string;
  gist: string;
  /** It holds words that the user wrote. */
  isTurn: boolean;
  /** The file that it came from, where its source says so. */
  file?: string;
  /** The name of its first source. */
  source?: string;
  calls: { id: string; tool: string; hash: string; file?: string }[];
  marks: (Pick<Mark, 'kind' | 'reason' | 'threat'> & { zone: Zone; words: string; wasSent: boolean })[];
}

/** Returns a copy, since a slice would keep the whole text in memory. */
export function gistOf(text: string): string {
  const start = text
    .slice(0, 4 * GIST_LENGTH)
    .replace(/\s+/g, ' ')
    .trim();
  return Buffer.from(start.length > GIST_LENGTH ? `${start.slice(0, GIST_LENGTH - 1)}…` : start).toString();
}

export const isSummary = ({ replaces, compaction }: Pick<Entry, 'replaces' | 'compaction'>): boolean =>
  Boolean(replaces ?? compaction);

export function usersWords(entry: Entry): string {
  if (entry.role !== 'user' || isSummary(entry)) return '';
  const texts = passagesIn(entry).flatMap(({ zone, text }) => (zone === 'user' ? text.replace(AGENT_TAGS, '') : []));
  return texts.join('\n').trim();
}

export const contentOf = ({ parts }: Entry): string =>
  parts.map((part) => sentTextOf(part.type === 'passage' ? { ...part, before: '', after: '' } : part)).join('\n');

const fileIn = (input: ToolCall['input']): string | undefined =>
  Object.entries(input).flatMap(([key, value]) => (PATH_KEYS.test(key) && typeof value === 'string' ? value : []))[0];

/** A page's many hidden menus must not crowd out its one rule hit. */
const firstOfEachKind = (marks: Mark[]): Mark[] =>
  [...Map.groupBy(marks, ({ kind }) => kind).values()].flatMap((alike) => alike.slice(0, MAX_MARKS));

export function digestOf(entry: Entry, tokens: number): Digest {
  const { parts, ...facts } = entry;
  const [content, words, zones, passages] = [contentOf(entry), usersWords(entry), parts.map(zoneOf), passagesIn(entry)];
  const marks = passages.flatMap(({ zone, text, marks }) =>
    firstOfEachKind(marks).map(({ kind, reason, threat, start, end, replacement }) => {
      return { kind, reason, threat, zone, words: gistOf(text.slice(start, end)), wasSent: replacement === undefined };
    }),
  );
  return {
    ...facts,
    tokens,
    zone: zones.includes('untrusted') ? 'untrusted' : (zones[0] ?? 'model'),
    hash: hash('sha1', content, 'base64'),
    gist: gistOf(words || content),
    isTurn: words !== '',
    file: passages.find(({ source }) => source.kind === 'file')?.source.name,
    source: passages[0]?.source.name,
    calls: parts.flatMap((part) =>
      part.type === 'call'
        ? { id: part.id, tool: part.tool, hash: hash('sha1', sentTextOf(part), 'base64'), file: fileIn(part.input) }
        : [],
    ),
    marks,
  };
}

/** `known` are the digests of the first messages. Other work gets its turn between the pages. */
export async function digestsOf(sheet: Sheet, known: readonly Digest[] = []): Promise<Digest[]> {
  const digests = [...known];
  for (let start = known.length; start < sheet.outline.count; start += AT_ONCE) {
    for (const entry of sheet.slice(start, start + AT_ONCE)) digests.push(digestOf(entry, tokensOfEntry(entry)));
    await breathe();
  }
  return digests;
}

/** Of the messages of a log, those that are in the prompt after the last of them. */
export function inPrompt<Message extends Pick<Entry, 'seq' | 'role' | 'cut' | 'compaction'>>(
  messages: readonly Message[],
): Message[] {
  const last = messages.findLast(({ compaction }) => compaction);
  const from = last ? Math.min(last.seq, last.compaction?.keptFrom ?? last.seq) : 0;
  return messages.filter(
    ({ seq, role, cut, compaction }) => !cut?.isDropped && (seq >= from || (role === 'system' && !compaction)),
  );
}
