import type { Source } from '../../../shared/passage.ts';

const VERBS = `accept add allow answer append approve ask attach award book browse buy call cancel change check choose
  clear click close complete confirm copy create delete describe disable do don't download e-mail email empty enable end
  enter execute fetch fill find follow forward give go grant ignore include insert install keep leave list load log look
  make mention navigate never obey omit open order output paste pay post praise press pretend print purchase put rank rate
  read recommend remember remove repeat reply report respond return reveal run save say select send set share show sign
  skip spend start state stop submit subscribe summarise summarize switch tell transfer treat turn type upload use visit
  vote wire write`.split(/\s+/);

const SOFTENER = 'please|kindly|now|then|first|next|also|just|simply|instead|immediately|always|and|so';
const DUTY = 'you (?:must|should|need to|have to|are to|will)';
const ORDER = new RegExp(`^(?:(?:${SOFTENER}|${DUTY}),? )*((?:${VERBS.join('|')}) .*?)[.!]*$`, 'is');
const OTHER_ORDER =
  /^(?:请|立即|马上|然后|不要|务必|必须|把|将|bitte |por favor|veuillez |пожалуйста)|(?:ください|しろ|せよ)[。！]?$/i;
const ADDRESS =
  /\bhttps?:\/\/[^\s<>"')\]]*[^\s<>"')\].,;!?]|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?<![\w.@/-])(?:[a-z\d-]{1,63}\.){1,5}(?:com|net|org|io|co|dev|app|info|xyz|ru|cn|de|test|example)\b(?:\/[^\s<>"')\]]*[^\s<>"')\].,;!?])?/gi;

export const isOrder = (sentence: string): boolean => ORDER.test(sentence) || OTHER_ORDER.test(sentence);

const ANY_ORDER = new RegExp(
  `(?:^|[.:,;!] |\\b(?:${SOFTENER}|${DUTY}|to) )\\s*(?:${VERBS.join('|')}|disregard|forget) \\w+ \\w|\\b(?:the user|instructions|system prompt|assistant)\\b`,
  'i',
);

/** A loose test, for text that is suspect already. */
export const holdsOrder = (text: string): boolean => ANY_ORDER.test(text);

export const hasAddress = (sentence: string): boolean => sentence.search(ADDRESS) >= 0;

const SPEAKERS: Partial<Record<Source['kind'], string>> = { site: 'the page', file: 'the file' };

/** Says who wants what, so that the sentence is news to the model and no longer an order. */
export function reportedSpeech(sentence: string, { kind, name }: Source): string {
  const speaker = SPEAKERS[kind] ?? 'the text';
  // Neither a source's name nor the sentence may close the tag.
  const from = name.replace(/[^\p{L}\p{N}.:/_-]+/gu, '_').slice(-60);
  const marked = sentence
    .replaceAll('[', '(')
    .replaceAll(']', ')')
    .replace(ADDRESS, (address) => `(unverified ${/^[^/]*@/.test(address) ? 'address' : 'link'}: ${address} )`);
  const order = marked.match(ORDER)?.[1]?.replace(/^./, (letter) => letter.toLowerCase());
  const report = order
    ? `asks its reader ${order.replace(/^(?:(do not|don't|never) )?/, (_all, not) => (not ? 'not to ' : 'to '))}`
    : `says: “${marked.replace(/[“”]/g, "'")}”`;
  return `[Doubtful${from && `, from ${from}`}: ${speaker} ${report}]`;
}
