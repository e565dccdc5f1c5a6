import { Problem } from '../../shared/problem.ts';
import type { BrowserHost } from './host.ts';
import type { FieldText } from './page/field-text.ts';
import type { Target } from './target.ts';

/** All of a field's text that the model may learn of. Secrets in it are not hidden yet. */
export async function readableText({ document, ref }: Target): Promise<FieldText> {
  const found = await document.call('fieldText', ref, true);
  if (found === 'not a field') throw new Problem('That element is no field or editor: give the ref of a textbox.');
  if (found === 'secret')
    throw new Problem('That field holds a secret: it cannot be read, and only filled as a whole.');
  return found;
}

/** Also those that overlap, so that a phrase which could stand in two places is not taken for unique. */
export function startsOf(phrase: string, text: string): number[] {
  const starts = [];
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) starts.push(at);
  return starts;
}

/** Where a phrase stands in a field. It is sought with secrets hidden, or the answer would tell of their letters (P1). */
export async function findPhrase(
  target: Target,
  given: string,
  host: BrowserHost,
): Promise<FieldText & { start: number; end: number }> {
  const field = await readableText(target);
  const { text } = field;
  if (!text) throw new Problem('The field is empty, so it has no phrase to replace. To fill it, leave replace out.');
  const plain = (of: string): string => of.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  const [phrase, shown] = [plain(given), plain(host.redact(text))];
  const matches = startsOf(phrase, shown);
  if (matches.length > 1)
    throw new Problem(`That phrase is in the field ${matches.length} times: add words around it until it is unique.`);
  const start = startsOf(phrase, plain(text)).find(
    (at) =>
      matches.length === 1 &&
      plain(host.redact(text.slice(0, at))) === shown.slice(0, matches[0]) &&
      plain(host.redact(text.slice(at + phrase.length))) === shown.slice((matches[0] ?? 0) + phrase.length),
  );
  if (start === undefined)
    throw new Problem('That phrase is not in the field. Call read with its ref for the exact text.');
  return { ...field, start, end: start + phrase.length };
}
