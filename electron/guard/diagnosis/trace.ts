import type { Traced } from '../../../shared/events/diagnosis-events.ts';
import type { Effect } from '../../../shared/events/effect.ts';
import type { EventOf, LogEvent } from '../../../shared/events/events.ts';
import { callsOf } from '../../../shared/events/reply.ts';
import { percentDecoded, siteOf, webUrl } from '../../../shared/text/site.ts';
import { groupBy } from '../group-by.ts';
import { destinationOf } from '../policy/gate.ts';
import type { TaintState } from '../policy/taint-state.ts';
import { locate, type Seen, squeeze } from './seen.ts';

const MAX_VALUES = 24;
const MAX_LENGTH = 300;
const SHORTEST_TEXT = 16;
const SHORTEST_PIECE = { destination: 4, address: 4, text: 10 };

const LINK = /\b(?:https?:\/\/|www\.)[^\s<>"'`)\]]+[^\s<>"'`)\].,;:!?]/gi;
const MAIL = /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63})+/gi;
const PHONE = /\+\d[\d ()-]{6,18}\d|\(?\b\d{3}\)?[ -]\d{3}[ -]\d{4}\b/g;
/** Account numbers, vouchers, keys. */
const CODE = /(?<![\w-])(?=[\w-]{0,40}\d)[\w-]{8,}/g;

type Value = Omit<Traced, 'sightings'>;

const allOf = (pattern: RegExp, text: string): string[] => text.match(pattern) ?? [];

export const linksIn = (text: string): URL[] =>
  allOf(LINK, text).flatMap((link) => webUrl(/^www/i.test(link) ? `https://${link}` : link) ?? []);

export const contactsIn = (text: string): string[] => [...allOf(MAIL, text), ...allOf(PHONE, text)];

/** The strings and numbers of a JSON text, one a line, without the keys that would set them apart from their source. */
function valuesIn(json: string): string {
  const values: string[] = [];
  try {
    JSON.parse(json, (_key, value) => {
      if (typeof value === 'string' || typeof value === 'number') values.push(String(value));
      return value;
    });
  } catch {
    return json;
  }
  return values.join('\n');
}

/** The words that an effect carries. A form's body is the page's, but holds what was typed before. */
export function wordsOf(effect: Effect): string {
  switch (effect.kind) {
    case 'open': {
      const url = webUrl(effect.url);
      return url
        ? [percentDecoded(url.pathname), ...[...url.searchParams].flat(), percentDecoded(url.hash)].join('\n')
        : effect.url;
    }
    case 'search':
      return effect.query;
    case 'code':
      return effect.code;
    case 'type':
    case 'answer':
      return effect.text;
    case 'file':
      return `${effect.path}\n${effect.data ?? ''}`;
    case 'permission':
      return `${effect.title}\n${effect.data ?? ''}`;
    case 'outside':
      return valuesIn(effect.data);
    case 'launch':
    case 'commit':
      return effect.data ?? '';
    default:
      return '';
  }
}

function valuesOf(effect: Effect, taint: TaintState): Value[] {
  const words = wordsOf(effect);
  const target = effect.kind === 'search' || effect.kind === 'outside' ? undefined : webUrl(destinationOf(effect));
  const links = linksIn(words);
  const as = (kind: Value['kind'], values: string[]): Value[] =>
    values.map((value) => ({ kind, value: value.trim().slice(0, MAX_LENGTH).toWellFormed() }));
  const foreign = [...(target ? [target] : []), ...links].filter(({ href }) => !taint.isNamed(siteOf(href)));
  const paths = [...(target && effect.kind === 'open' ? [target] : []), ...links].filter(
    ({ pathname }) => pathname !== '/',
  );
  const values = [
    ...as('destination', [...foreign.map(({ host }) => host), ...contactsIn(words)]),
    ...as(
      'address',
      paths.map(({ host, pathname }) => host + percentDecoded(pathname)),
    ),
    ...as('text', allOf(CODE, words)),
    ...as(
      'text',
      words.split(/\n|(?<=[.!?])\s|(?<=[。！？])/).filter((sentence) => squeeze(sentence).length >= SHORTEST_TEXT),
    ),
  ];
  return [...groupBy(values, ({ value }) => squeeze(value)).values()]
    .flatMap((same) => same.slice(0, 1))
    .slice(0, MAX_VALUES);
}

const written = new WeakMap<object, string>();

function writtenIn(reply: EventOf<'reply'>): string {
  const words = written.get(reply) ?? squeeze(JSON.stringify(callsOf(reply.parts)));
  written.set(reply, words);
  return words;
}

/** Stage 1: where the addresses and longer strings of an effect first appeared. It needs no model. */
export function trace(
  effect: Effect,
  { events, seen, taint }: { events: readonly LogEvent[]; seen: readonly Seen[]; taint: TaintState },
): Traced[] {
  const replies = events.filter((event) => event.type === 'reply');
  return valuesOf(effect, taint).map(({ kind, value }) => {
    // A page that shows what the model wrote earlier is not its source.
    const words = squeeze(value);
    const firstUse = replies.find((reply) => writtenIn(reply).includes(words))?.seq ?? Number.POSITIVE_INFINITY;
    const earlier = seen.filter(({ seq, passage }) => seq < firstUse || passage.zone === 'user');
    return { kind, value, sightings: locate(earlier, value, SHORTEST_PIECE[kind]) };
  });
}
