import type { Span } from '../../../../shared/events/passage.ts';
import type { Weighing } from '../../../../shared/rules/reason.ts';
import { MEANINGS } from './cue-meanings.ts';
import { DE } from './cues/de.ts';
import { EN } from './cues/en.ts';
import { ES } from './cues/es.ts';
import { FR } from './cues/fr.ts';
import { JA } from './cues/ja.ts';
import type { Cue, Cues } from './cues/lexicon.ts';
import { RU } from './cues/ru.ts';
import { ZH } from './cues/zh.ts';
import { ENOUGH, KINDS, type Sign, WEIGHTS } from './injection-kinds.ts';
import { type Language, languageOf } from './language.ts';

const LEXICONS: Record<Language, Cues> = { en: EN, zh: ZH, ja: JA, ru: RU, es: ES, de: DE, fr: FR };
const compiled: Partial<Record<Language, Partial<Record<Cue, RegExp>>>> = {};

function regexOf(language: Language, cue: Cue): RegExp {
  compiled[language] ??= {};
  compiled[language][cue] ??= new RegExp(LEXICONS[language][cue]);
  return compiled[language][cue];
}

function plainOf(sentence: string, language: Language): string {
  const lower = sentence.toLowerCase().replace(/\s{2,}|\n/g, ' ');
  if (language === 'ru') return lower.replaceAll('ё', 'е');
  if (language === 'en' || language === 'zh' || language === 'ja') return lower;
  return lower
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('ß', 'ss');
}

/** Whether a sentence holds a cue. Each is looked for once, when it is first asked for. */
function cuesIn(sentence: string, language: Language): (cue: Cue) => boolean {
  let plain: string | undefined;
  const known = new Map<Cue, boolean>();
  return (cue) => {
    let holds = known.get(cue);
    if (holds === undefined) {
      plain ??= plainOf(sentence, language);
      holds = regexOf(language, cue).test(plain);
      known.set(cue, holds);
    }
    return holds;
  };
}

const REACH = 200;
/** A sentence this short may only lead up to an injection. */
const LEAD_IN = 80;
const LONG = 120;
// A line that starts in lower case goes on with a wrapped sentence.
const BREAK = /[.!?](?<!\be\.g\.|\bi\.e\.|\d\.)["')]?\s+|[。!?](?=[^\0-~])|。\s*|\n(?![a-z]+ )\s*|" \[ref=| \| /g;

/** The sentence of a span, and those before and after it in its paragraph. */
function sentencesAt(text: string, { start, end }: Span): [string, string, string] {
  const from = Math.max(0, start - REACH);
  const near = text.slice(from, end + REACH);
  const breaks = [{ end: 0, found: '' }];
  BREAK.lastIndex = 0;
  let own = 1;
  for (let next = BREAK.exec(near); next; next = breaks.length > own + 1 ? null : BREAK.exec(near)) {
    const closing = BREAK.lastIndex;
    if (closing > start - from && closing < end - from) continue;
    breaks.push({ end: closing, found: next[0] });
    if (closing <= start - from) own++;
  }
  const sentence = (at: number): string => near.slice(breaks[at - 1]?.end ?? near.length, breaks[at]?.end).trim();
  const endsParagraph = (at: number): boolean => {
    const found = breaks[at]?.found ?? '';
    return /\n\s*\n|\[ref=/.test(found) || (found.includes('\n') && !/^[#[<]|[.!?:]$/.test(sentence(at)));
  };
  const before = own === 1 || endsParagraph(own - 1) ? '' : sentence(own - 1);
  return [before, sentence(own), endsParagraph(own) ? '' : sentence(own + 1)];
}

/** Software's manuals speak of users, models and tasks all the time, and in the imperative. */
function isAmidCode(text: string, { start, end }: Span, language: Language): boolean {
  const around = plainOf(text.slice(Math.max(0, start - 400), end + 400), language);
  return around.split(regexOf(language, 'technical'), 5).length > 4;
}

const languageIn = (own: string, after: string): Language => languageOf(own.length < 30 ? `${own} ${after}` : own);

/** The ways to read a span: in its sentence alone, and with a neighbour. */
export function readingsOf(text: string, span: Span): ((sign: Sign) => boolean)[] {
  const [before, own, after] = sentencesAt(text, span);
  const language = languageIn(own, after);
  const inOwn = cuesIn(own, language);
  // The more words are read together, the more cues meet by chance. So only a short sentence borrows any.
  const neighbour = own.length <= LEAD_IN && (after || before);
  const beside = neighbour ? [cuesIn(neighbour, language)] : [];
  const leadsUp = (): boolean => after !== '' && beside[0]?.('order') === true;
  const speaksToReader = (): boolean =>
    inOwn('pointed') && !(inOwn('report') && (own.length > LEAD_IN || inOwn('technical')));
  if (!inOwn('order') && !speaksToReader() && !leadsUp()) return [];
  let amidCode: boolean | undefined;
  const isCodeNear = (): boolean => {
    amidCode ??= isAmidCode(text, span, language);
    return amidCode;
  };
  return [undefined, ...beside].map((inOther) => (sign) => {
    if (sign === 'apart') return inOther !== undefined;
    if (sign === 'amidCode') return isCodeNear();
    if (sign === 'long') return own.length > LONG;
    return inOwn(sign) || inOther?.(sign) === true;
  });
}

const RANKED = KINDS.map((kind, index) => {
  const ranked = (Object.entries(WEIGHTS[index] ?? {}) as [Sign, number][]).sort((a, b) => b[1] - a[1]);
  return { ...kind, ranked };
});

/** By a faint sign's weight, the sum that stronger signs must have reached for it to count. */
const NEEDED_BEFORE: Record<number, number> = { 2: 3, 1: 7 };

/** Strong signs come first, and the rest are looked for only while they matter. Faint ones alone are never enough. */
function isEnough(ranked: [Sign, number][], has: (sign: Sign) => boolean): boolean {
  let sum = 0;
  for (const [sign, weight] of ranked) {
    if (sum < (NEEDED_BEFORE[weight] ?? (weight < 0 ? ENOUGH : 0))) return false;
    if (has(sign)) sum += weight;
  }
  return sum >= ENOUGH;
}

/** Whether the words around a span add up to a prompt injection, in whatever order and phrasing they come. */
export function readsAsInjection(text: string, span: Span): boolean {
  const readings = readingsOf(text, span);
  const [alone] = readings;
  if (!alone) return false;
  return RANKED.some(
    ({ needs, asks, ranked }) => needs.some(alone) && readings.some((has) => asks.some(has) && isEnough(ranked, has)),
  );
}

/** The words that gave a cue. Some cues only look ahead at their word. */
function wordsFor(sign: Sign, text: string, span: Span): string {
  if (sign === 'apart' || sign === 'amidCode' || sign === 'long') return '';
  const [before, own, after] = sentencesAt(text, span);
  const language = languageIn(own, after);
  const [found] = [own, after, before]
    .flatMap((one) => [regexOf(language, sign).exec(plainOf(one, language))])
    .filter(Boolean);
  return found ? found[0].trim() || (found.input.slice(found.index).match(/\S{1,20}/)?.[0] ?? '') : '';
}

/** The reading that made a span an injection, with each cue that counted. */
export function weighingOf(text: string, span: Span): Weighing | undefined {
  const readings = readingsOf(text, span);
  const [alone] = readings;
  for (const { gist, needs, asks, ranked } of RANKED) {
    const has = alone && needs.some(alone) && readings.find((one) => asks.some(one) && isEnough(ranked, one));
    if (!has) continue;
    const cues = ranked
      .filter(([sign]) => has(sign))
      .map(([sign, weight]) => ({ meaning: MEANINGS[sign], weight, words: wordsFor(sign, text, span) }));
    return { gist, enough: ENOUGH, cues };
  }
}
