import { MAX_PATTERN_CHARACTERS } from '../limits.ts';
import { BadInput } from '../problem.ts';
import type { Rule } from './rule.ts';

export interface RegexSource {
  source: string;
  flags: string;
}

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A phrase matches whole words, in scripts that have spaces between words. */
function phraseSource(phrase: string): string {
  const edge = (letter: string, around: string): string => {
    if (/\w/.test(letter)) return '\\b';
    return /[\u00c0-\u052f]/.test(letter) ? `(?${around}![a-z\\u00c0-\\u052f])` : '';
  };
  const plain = phrase.normalize('NFKC').trim();
  return edge(plain.slice(0, 1), '<') + escapeRegex(plain).replace(/\s+/g, ' ') + edge(plain.slice(-1), '');
}

export const TERM = /(?<!\\)\{\{([a-z][\w-]*)\}\}/gi;

const TOO_LONG = `A pattern may have ${MAX_PATTERN_CHARACTERS} characters, with its terms written out`;
const DEEPEST_TERM = 20;

export function withTerms(pattern: string, terms: Record<string, string>): string {
  // Counted as it grows: a few terms that each use the next one twice would never be written out.
  let length = 0;
  const written = (source: string, open: string[]): string => {
    length += source.length;
    if (length > MAX_PATTERN_CHARACTERS) throw new BadInput(TOO_LONG);
    return source.replace(TERM, (whole, name: string) => {
      const term = Object.hasOwn(terms, name) ? terms[name] : undefined;
      if (term === undefined) throw new BadInput(`There is no term ${whole}; define it, or write \\{ for a brace`);
      if (open.includes(name)) throw new BadInput(`The term ${whole} uses itself`);
      if (open.length === DEEPEST_TERM) throw new BadInput(`Terms may use each other ${DEEPEST_TERM} levels deep`);
      return `(?:${written(term, [...open, name])})`;
    });
  };
  return written(pattern, []);
}

/** The regular expression that a pattern stands for, as its author wrote it. */
export function regexSourceOf(pattern: Rule['pattern'], terms: Record<string, string>): RegexSource {
  if (typeof pattern !== 'string') {
    if (pattern.join('|').length > MAX_PATTERN_CHARACTERS) throw new BadInput(TOO_LONG);
    const longestFirst = pattern.toSorted((a, b) => b.length - a.length);
    return { source: longestFirst.map(phraseSource).join('|'), flags: 'i' };
  }
  const [, body = pattern.replace(/^\(\?i\)/, ''), given = 'im'] = pattern.match(/^\/(.+)\/([dgimsuvy]*)$/s) ?? [];
  // Texts are matched with their accents composed, and macOS may have written the pattern's apart.
  const source = withTerms(body, terms).replace(/(?<!\\)\p{L}\p{M}+/gu, (letter) => letter.normalize());
  const needsUnicode = !/[uv]/.test(given) && /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source);
  // Without g and y, no match depends on the one before.
  return { source, flags: given.replace(/[dgy]/g, '') + (needsUnicode ? 'u' : '') };
}
