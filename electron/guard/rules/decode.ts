import { fold } from './fold.ts';
import { applyEdits, type Edit, type MappedText, unedited, unionOf } from './mapped-text.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

function readable(bytes: Uint8Array): string | undefined {
  if (bytes.some((byte) => byte < 9 || (byte > 13 && byte < 32))) return undefined;
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

// Letters spaced evenly show no word breaks, so breaks go around the words that orders are made of.
const TELLING_WORDS =
  /ignore|disregard|forget|override|reveal|previous|prior|earlier|above|instructions?|rules|system|prompt|password|your|send|all|and|the/gi;

function unspaced(run: string): string {
  const gaps = run.match(/[^a-z]+/gi) ?? [];
  const [usual] = gaps;
  if (gaps.some((gap) => gap !== usual)) return run.replace(/[^a-z]+/gi, (gap) => (gap === usual ? '' : ' '));
  return run
    .replace(/[^a-z]/gi, '')
    .replace(TELLING_WORDS, ' $& ')
    .replace(/ +/g, ' ')
    .trim();
}

const DIGIT_LETTERS: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't' };

interface Disguise {
  pattern: RegExp;
  read(found: string): string | undefined;
}

const DISGUISES: Disguise[] = [
  {
    pattern: /(?<![\w+/-])[\w+/-]{16,}(?:(?<=[\w+/-]{60})\r?\n[\w+/-]{4,}(?![^=\r\n]))*={0,2}/g,
    read(found) {
      const text = readable(Buffer.from(found, /^(?:[\da-f]{2})+$/i.test(found) ? 'hex' : 'base64'));
      return text && ` ${text} `;
    },
  },
  { pattern: /(?:%[\da-f]{2})+/gi, read: (found) => readable(Buffer.from(found.replaceAll('%', ''), 'hex')) },
  { pattern: /\+(?<=[a-z]\+)(?=[a-z])/gi, read: () => ' ' },
  {
    pattern: /&#(?:\d{2,5}|x[\da-f]{2,4});|\\u[\da-f]{4}|\\x[\da-f]{2}|\\[nt]/gi,
    read(found) {
      if (found.length === 2) return '\n';
      return String.fromCharCode(Number.parseInt(found.replace(/[^\da-f]/gi, ''), /[xu]/i.test(found) ? 16 : 10));
    },
  },
  { pattern: /\b[a-z](?:[ ._*|/-]{1,4}[a-z](?![a-z\d])){3,}/gi, read: unspaced },
  {
    pattern: /\b(?=[a-z\d]{0,12}[a-z][013457]+[a-z]|[1345][a-z]{2})[a-z013457]{3,14}\b/gi,
    read: (found) => found.replace(/\d/g, (digit) => DIGIT_LETTERS[digit] ?? digit),
  },
];

/** The edits that spell out what a folded text holds in base64, hex, escapes, spaced letters or digits for letters. */
export function decodings(text: string, depth = 2): Edit[] {
  const found: Edit[] = [];
  for (const { pattern, read } of DISGUISES) {
    for (const { 0: disguised, index } of text.matchAll(pattern)) {
      const plain = read(disguised);
      if (plain) found.push({ start: index, end: index + disguised.length, text: plain });
    }
  }
  const edits: Edit[] = [];
  for (const edit of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (edit.start < (edits.at(-1)?.end ?? 0)) continue;
    if (/[^ -~]/.test(edit.text)) edit.text = fold(edit.text).text;
    if (depth > 0 && edit.text.length > 16) {
      edit.text = applyEdits(unedited(edit.text), decodings(edit.text, depth - 1)).text;
    }
    edits.push(edit);
  }
  return edits;
}

const CONTEXT = 200;

/** The decoded stretches with the text around them, so that a page with one `%20` is not read twice. */
export function decodedExcerpts(folded: MappedText, edits: Edit[]): MappedText {
  const kept = unionOf(edits.map(({ start, end }) => ({ start: start - CONTEXT, end: end + CONTEXT })));
  const gaps = [...kept, { start: folded.text.length }]
    .map(({ start }, index) => ({ start: kept[index - 1]?.end ?? 0, end: start, text: '\n.\n' }))
    .filter(({ start, end }) => end > start);
  return applyEdits(
    folded,
    [...edits, ...gaps].sort((a, b) => a.start - b.start),
  );
}

/** The folded copy with everything decoded in place, for people to read. */
export function foldedCopy(original: string): string {
  const folded = fold(original);
  return applyEdits(folded, decodings(folded.text)).text;
}
