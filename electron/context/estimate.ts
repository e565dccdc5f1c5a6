/**
 * The pieces that modern tokenizers split text into before they look at their vocabulary: a run of characters that is
 * written without spaces, a hash or the like, a word with the sign before it, up to three digits, signs, white space.
 */
const PIECES =
  /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]+)|((?=[A-Za-z+\/]{0,12}\d)(?=\d{0,12}[A-Za-z])[A-Za-z\d+\/]{16,})|[ "'.\/:_\(<\-]?([A-Z]*[a-z]+|[A-Z]+)(?![\u00c0-\u024f])| ?([[\p{L}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]]+)|\d{1,3}| ?([^\s\p{L}\p{M}\d]+)\n*|\s+(?!\S)|\s+/gv;

/** A quick count of tokens, fitted to the o200k vocabulary. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [, unspaced, hash, word, foreign, signs] of text.matchAll(PIECES)) {
    if (unspaced) tokens += unspaced.length * 0.72;
    else if (hash) tokens += hash.length * 0.66;
    else if (word) tokens += 1.03 + Math.max(0, word.length - 7) * 0.12;
    else if (foreign) tokens += Math.max(1, foreign.length * 0.27);
    else if (signs) tokens += Math.max(1, signs.length * (/^[ -~]+$/.test(signs) ? 0.36 : 0.8));
    else tokens += 1;
  }
  return Math.ceil(tokens);
}
