import type { WriteKind } from '../../../../shared/events/write-kind.ts';
import { type Evidence, isId, type Meaning, type Signs, shapeOf } from '../../../../shared/rules/evidence.ts';
import { siteOf, webUrl } from '../../../../shared/text/site.ts';
import { queryFields, signsIn } from './fields.ts';
import { hasPhrase, wordsOf } from './phrases.ts';

/** A request, or a socket message with the method `WS`. */
export interface Traffic {
  method: string;
  url: string;
  /** The site that it would be a write of. */
  site: string;
  signs: Signs;
}

export interface Finding {
  means: Meaning;
  /** The row that decided. A write without one could not be told, unless its method says so. */
  by?: string;
}

/** Where several match, the first counts: a grant to add a key must not cover deleting one. */
const DANGERS: readonly WriteKind[] = ['delete', 'pay', 'access', 'run', 'send'];
const LEAD_IN =
  /^(?:yes|ok|really|permanently|force|are you sure (?:that )?you (?:want|wish) to|do you (?:really )?(?:want|wish) to|(?:this|you) (?:will|are about to)|confirm(?= (?:del|remov|trans)))\s/;
const FILE_NAME = /\.(?!(?:php|aspx?|jsp|do|cgi|action)$)[a-z][a-z\d]{0,5}$/i;
const LONGEST_LINK = 5;

/** The last segments of a path. Those that read like a title or a file's name were chosen by somebody, not by the site. */
function endOf(url: string): string {
  const segments = (webUrl(url)?.pathname ?? '').split('/').filter((segment) => segment && !isId(segment));
  const name = segments.pop()?.replace(/\.json$/, '') ?? '';
  if (FILE_NAME.test(name)) return '';
  return [...segments.slice(-2), name.replace(/\.(?:php|aspx?|jsp|do|cgi|action)$/i, '')]
    .map(wordsOf)
    .map((words, index, all) =>
      words.split(' ').length > 3 || (index === all.length - 1 && name.includes('%')) ? 'x' : words,
    )
    .join(' ');
}

/** "Save and send" says two things. A link with a long text, or a file's name, is content and says nothing. */
function clausesOf(control: string): string[] {
  const [, role, name = control] = control.match(/^(\w+) "(.*)"$/s) ?? [];
  if (role && /^(textbox|searchbox|combobox|tab|heading)$/.test(role)) return [];
  if (role && role !== 'button' && (name.split(' ').length > LONGEST_LINK || FILE_NAME.test(name))) return [];
  return name.split(/[,.?!&]\s|\s(?:and|then|&)\s/i).map((clause) => {
    let words = wordsOf(clause);
    while (LEAD_IN.test(words)) words = words.replace(LEAD_IN, '');
    return words;
  });
}

function matcherOf(traffic: Traffic): (row: Evidence) => boolean {
  const { method, url, site, signs } = traffic;
  const operations = signs.operations.map(wordsOf);
  const names = signs.names.length > 0 ? signs.names.map(wordsOf) : ['none'];
  const [controls, path, shape] = [signs.controls.flatMap(clausesOf), endOf(url), shapeOf(traffic)];
  // A link such as "Members" only leads somewhere.
  const acting = signs.controls.filter((control) => !/^link "\S+"$/.test(control)).flatMap(clausesOf);
  const host = wordsOf(webUrl(url)?.hostname ?? '');
  const any = (phrases: string | undefined, texts: string[]): boolean =>
    !phrases || texts.some((text) => hasPhrase(phrases, text));
  return (row) =>
    (!row.site || row.site === site) &&
    (!row.shape || row.shape === shape) &&
    (row.method ? hasPhrase(row.method, wordsOf(method)) : method !== 'GET') &&
    (!row.isRoutine || signs.repeats !== undefined) &&
    any(row.host, [host]) &&
    any(row.path, [path]) &&
    any(row.control, row.means === 'access' ? acting : controls) &&
    any(row.field, names) &&
    !(row.without && any(row.without, names)) &&
    any(row.operation, operations) &&
    // One query in a batch does not make the batch a read.
    (row.means !== 'read' || operations.every((operation) => any(row.operation, [operation])));
}

/** The row, if there is one, by which this changes nothing that the user would be asked about. */
function harmless({ method, signs }: Traffic, rows: Evidence[]): Finding | undefined {
  if (method === 'DELETE' || method === 'PATCH') return undefined;
  const read = method === 'PUT' ? undefined : rows.find(({ means }) => means === 'read');
  if (read) return { means: 'read', by: read.id };
  if (signs.holdsTyped || signs.via === 'form') return undefined;
  const background = rows.find(({ means }) => means === 'background');
  if (background || signs.repeats === 'body' || signs.via === 'beacon')
    return { means: 'background', by: background?.id };
}

/** Tells writes, by kind, from reads and background traffic. A heuristic: docs/security.md says what rests on it. */
export function classify(traffic: Traffic, table: readonly Evidence[]): Finding {
  const { method, url, site, signs } = traffic;
  const rows = table.filter(matcherOf(traffic));
  const among = (found: Evidence[], ...meanings: Meaning[]): Finding | undefined => {
    const row = meanings.flatMap((meaning) => found.filter(({ means }) => means === meaning))[0];
    return row && { means: row.means, by: row.id };
  };
  if (method === 'GET') return among(rows, ...DANGERS, 'edit') ?? { means: 'read' };
  if (signs.isQuery) return { means: 'read' };
  if (signs.via !== 'form' && siteOf(url) !== site) {
    const telemetry = among(rows, 'telemetry');
    if (telemetry || signs.via === 'beacon') return telemetry ?? { means: 'telemetry' };
  }
  if (signs.isOwnDraft) return { means: 'edit' };

  const calm = harmless(traffic, rows);
  // A heartbeat does not become a deletion because the last click was on "Delete".
  const isPulse = calm?.means === 'background' && (signs.repeats || (signs.via === 'beacon' && calm.by));
  const isAside = calm && (!signs.isPrompt || signs.repeats === 'body' || isPulse);
  const counted = isAside ? rows.filter(({ control }) => !control) : rows;
  const signIn = among(counted, 'sign-in');
  // A sign-in has a password, and that alone does not make it a change of access.
  const danger = among(signIn ? counted.filter(({ means, site }) => means !== 'access' || site) : counted, ...DANGERS);
  if (method === 'DELETE') return danger?.means === 'delete' ? danger : (signIn ?? { means: 'delete' });
  const isUsersWord = calm && rows.some(({ id, shape }) => shape && id === calm.by);
  return danger ?? (isUsersWord ? calm : (signIn ?? among(counted, 'edit') ?? calm ?? { means: 'edit' }));
}

/** Whether a GET of this address is itself an action. */
export function isActionLink(url: string, table: readonly Evidence[]): boolean {
  const rows = table.filter(({ method }) => method?.includes('GET'));
  if (!url.includes('?') && rows.every(({ field, operation }) => field || operation)) return false;
  const signs = { via: 'form' as const, ...signsIn(queryFields(new URL(url).search)), controls: [] };
  return classify({ method: 'GET', url, site: siteOf(url), signs }, rows).means !== 'read';
}

/** The kind of write that accepting a `confirm()` stands for. */
export function kindOfConfirm(url: string, controls: string[], table: readonly Evidence[]): WriteKind {
  const signs = { via: 'form' as const, operations: [], names: [], controls, isPrompt: true };
  const { means } = classify({ method: 'POST', url: webUrl(url)?.origin ?? '', site: siteOf(url), signs }, table);
  return DANGERS.find((kind) => kind === means) ?? 'edit';
}
