import type { Locator } from '../../shared/events/workflow-events.ts';
import { Problem } from '../../shared/problem.ts';
import { webUrl } from '../../shared/text/site.ts';
import { capture } from './capture.ts';
import type { BrowserHost } from './host.ts';
import type { Alike } from './page/alike.ts';
import type { PageDocument } from './page-document.ts';
import type { Tab } from './tab.ts';
import type { Target } from './target.ts';
import { asWords, filled, patternOf, slotOf, slotsIn, type Values, withAnyNumbers } from './template.ts';

const LONGEST = 150;

/** Redaction comes before any cut or comparison. Texts that hold a secret only in pieces are dropped (P1). */
function withoutSecrets({ alike, passwords }: { alike: Alike[]; passwords: string[] }, host: BrowserHost): Alike[] {
  for (const password of passwords) host.learnPassword(password);
  const all = alike.map(({ name, near, url }) => [name, url, near.join(''), near.join(' ')].join('\n')).join('\n');
  if (host.redact(all) === all) return alike;
  return alike.map((one) => {
    const near = one.near.filter((text) => host.redact(text) === text);
    const isClean = ['', ' '].every((gap) => host.redact(near.join(gap)) === near.join(gap));
    return { ...one, name: host.redact(one.name), url: one.url && host.redact(one.url), near: isClean ? near : [] };
  });
}

function asSought(text: string): string {
  const open = text.replace(/<secret>.*?<\/secret>/g, slotOf('*'));
  return open.length > LONGEST ? open.slice(0, LONGEST).toWellFormed() + slotOf('*') : open;
}

/** Links to one address are one control. */
const distinct = (alike: Alike[]): Alike[] =>
  alike[0]?.url && !alike[0].url.includes('#') && alike.every(({ url }) => url === alike[0]?.url) ? [alike[0]] : alike;

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];

/** What the user called the row tells it best, then words, which outlast prices and dates. */
function ranked(texts: string[], message: string): { text: string; isNamed: boolean }[] {
  const said = new Set(wordsIn(message));
  const scored = texts
    .filter((text) => /[\p{L}\p{N}]/u.test(text))
    .map((text) => {
      // `asWords` takes milliseconds to compile, so the plain search comes first.
      const isSaid = text.length > 1 && text.length <= LONGEST && new RegExp(RegExp.escape(text), 'iv').test(message);
      const isNamed = isSaid && asWords(text, 'i').test(message);
      const shared = wordsIn(text).filter((word) => said.has(word)).length;
      const score =
        (isNamed ? 1000 + text.length : shared * 4) + (/\p{L}{2}/u.test(text) ? 2 : 0) + (/\d/.test(text) ? 0 : 1);
      return { text, isNamed, score };
    });
  return scored.sort((a, b) => b.score - a.score);
}

export interface RecordingHints {
  /** The user's words. */
  message: string;
  /** Whether a control of this role and name was told by its row earlier. The last of a list is still one of it. */
  hadRow(role: string, name: string): boolean;
}

/** How to find a target again. Nothing if it is no control, such as plain text or a point of a canvas. */
export async function locatorOf(
  { document, ref }: Pick<Target, 'document' | 'ref'>,
  host: BrowserHost,
  { message, hadRow }: RecordingHints,
): Promise<{ locator: Locator; isAlone: boolean } | undefined> {
  const alike = withoutSecrets(await document.call('alikeOf', ref), host);
  const own = alike.find((one) => one.ref === ref);
  if (!own) return undefined;
  const [{ role }, name] = [own, asSought(own.name)];
  const texts = ranked(own.near, message);
  const row: string[] = [];
  let left = distinct(alike);
  const isAlone = left.length === 1;
  for (const { text } of texts) {
    const fewer = left.filter(({ near }) => near.includes(text));
    if (fewer.length === left.length || isAlone) continue;
    if (fewer.length === 1 && row.length > 0 && alike.filter(({ near }) => near.includes(text)).length === 1)
      row.length = 0;
    row.push(text);
    left = fewer;
  }
  const isTitle = role === 'link' && /\d| .* /.test(name);
  const isOfList =
    own.isInRow || hadRow(role, name) || (texts[0]?.isNamed && own.near.length <= 6 && role === 'button');
  if (isAlone && texts[0] && isOfList && !isTitle && alike.length === 1) row.push(texts[0].text);
  const isTold = distinct(left).length <= 1;
  const locator: Locator = {
    role,
    name,
    ...(row.length > 0 && { row: row.map(asSought) }),
    ...(isTold && row.length > 0 && row.every((text) => own.headings.includes(text)) && { byHeading: true }),
    ...(!isTold && { position: { number: left.indexOf(own) + 1, of: left.length } }),
    ...(own.url && /\d/.test(name) && !own.url.includes('#') && { path: webUrl(own.url)?.pathname }),
    ...(document.place.owner && { inFrame: true }),
  };
  return { locator, isAlone };
}

/** A locator as it reads in a message, with its parameters filled in. */
export function describeLocator({ role, name, row }: Locator, values: Values): string {
  const shown = (text: string): string => `"${filled(text, values).replace(/\{\{[#*]\}\}/g, '…')}"`;
  return `${role} ${shown(name)}${row ? ` in the row of ${row.map(shown).join(' and ')}` : ''}`;
}

/** A control was not found. Only one that is `missing` altogether may have been renamed. */
export class NotFound extends Problem {
  override name = 'NotFound';
  readonly why: 'missing' | 'no-row' | 'several' | 'elsewhere';

  constructor(why: NotFound['why'], message: string) {
    super(message);
    this.why = why;
  }
}

function isInRow({ near, headings }: Alike, { row = [], byHeading }: Locator, values: Values): boolean {
  // A card under another heading may mention the one that is sought.
  const texts = byHeading && headings.length > 0 ? near.filter((text) => headings.includes(text)) : near;
  return row.every((wanted) => {
    const pattern = new RegExp(patternOf(wanted, values), 'is');
    return texts.some((text) => pattern.test(text));
  });
}

async function alikeIn(
  documents: PageDocument[],
  locator: Locator,
  values: Values,
  host: BrowserHost,
): Promise<Alike[]> {
  const named = async (name: string): Promise<Alike[]> => {
    const asking = documents.map((document) => document.call('controlsLike', locator.role, patternOf(name, values)));
    return (await Promise.all(asking)).flatMap((found) => withoutSecrets(found, host));
  };
  const exact = await named(locator.name);
  if (exact.length > 0 || !locator.path || slotsIn(locator.name).some((slot) => values.has(slot))) return exact;
  return (await named(withAnyNumbers(locator.name))).filter(({ url = '' }) => webUrl(url)?.pathname === locator.path);
}

/** The one control on the page that fits. It never chooses between several. */
export async function findControl(
  tab: Tab,
  host: BrowserHost,
  locator: Locator,
  { origin, values, isRetry }: { origin?: string; values: Values; isRetry?: boolean },
): Promise<Alike> {
  // A whole capture also finds the listeners that make an element clickable.
  const all = locator.inFrame || isRetry ? (await capture(tab, host)).documents : [await tab.documents.main()];
  const documents = all.filter((document) => !origin || !webUrl(origin) || document.origin === origin);
  if (documents.length === 0) throw new NotFound('elsewhere', `the page is not on ${origin} this time`);
  const { position } = locator;
  const alike = await alikeIn(documents, locator, values, host);
  const fitting = alike.filter((one) => isInRow(one, locator, values));
  const sought = describeLocator(locator, values);
  if (!fitting[0]) throw new NotFound(alike.length === 0 ? 'missing' : 'no-row', `the page has no ${sought} now`);
  const found = position
    ? fitting.length === position.of && fitting[position.number - 1]
    : distinct(fitting).length === 1 && fitting[0];
  if (found) return found;
  throw new NotFound('several', `the page has ${fitting.length} of ${sought} now, and had ${position?.of ?? 1}`);
}
