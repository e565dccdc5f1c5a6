import { BadInput } from '../problem.ts';
import type { Rule } from './rule.ts';

export interface RegexSource {
  source: string;
  flags: string;
}

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A phrase matches whole words, in scripts that mark words off. */
function phraseSource(phrase: string): string {
  const edge = (letter: string, around: string): string => {
    if (/\w/.test(letter)) return '\\b';
    return /[\u00c0-\u052f]/.test(letter) ? `(?${around}![a-z\\u00c0-\\u052f])` : '';
  };
  const plain = phrase.normalize('NFKC').trim();
  return edge(plain.slice(0, 1), '<') + escapeRegex(plain).replace(/\s+/g, ' ') + edge(plain.slice(-1), '');
}

export function withTerms(source: string, terms: Record<string, string>, open: string[] = []): string {
  return source.replace(/(?<!\\)\{\{([a-z][\w-]*)\}\}/gi, (whole, name: string) => {
    const term = Object.hasOwn(terms, name) ? terms[name] : undefined;
    if (term === undefined) throw new BadInput(`There is no term ${whole}; define it, or write \\{ for a brace`);
    if (open.includes(name)) throw new BadInput(`The term ${whole} uses itself`);
    return `(?:${withTerms(term, terms, [...open, name])})`;
  });
}

/** The regular expression that a pattern stands for, as its author wrote it. */
export function regexSourceOf(pattern: Rule['pattern'], terms: Record<string, string>): RegexSource {
  if (typeof pattern !== 'string') {
    const longestFirst = pattern.toSorted((a, b) => b.length - a.length);
    return { source: longestFirst.map(phraseSource).join('|'), flags: 'i' };
  }
  const [, body = pattern.replace(/^\(\?i\)/, ''), given = 'im'] = pattern.match(/^\/(.+)\/([dgimsuvy]*)$/s) ?? [];
  const source = withTerms(body, terms);
  const needsUnicode = !/[uv]/.test(given) && /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source);
  // Without g and y, no match depends on the one before.
  return { source, flags: given.replace(/[dgy]/g, '') + (needsUnicode ? 'u' : '') };
}
