import type { Commit } from '../../shared/events/effect.ts';
import { WriteKind } from '../../shared/events/write-kind.ts';
import { type Signs, shapeOf } from '../../shared/rules/evidence.ts';
import { siteOf } from '../../shared/text/site.ts';
import { isConsent } from '../guard/policy/consent.ts';
import { classify, type Finding } from '../guard/policy/writes/classify.ts';
import { type Field, queryFields, signsIn } from '../guard/policy/writes/fields.ts';
import type { DeniedSites } from './denied-sites.ts';
import type { BrowserHost } from './host.ts';
import { keyOf, type SentWrites } from './sent-writes.ts';
import { shorten } from './snapshot-lines.ts';
import { aroundOf, controlsOf, receiptOf, type Touch } from './touch.ts';

const PROMPT_MS = 1000;
const MOST_REMEMBERED = 2000;
const LONGEST_VALUE = 2000;
const SIGN_ON_FIELD =
  /^(SAMLRe(quest|sponse)|RelayState|SigAlg|Signature|wa|wresult|wctx|code|state|id_token|session_state|iss)$/;

/** A request or a socket message on its way out. */
export interface Outgoing {
  /** Of a request, whose answer is then watched for. */
  id?: string;
  via: Signs['via'];
  method: string;
  url: string;
  /** The site of the frame that sends it. */
  from: string;
  fields: Field[];
  /** The body for a person to read, less its secrets. */
  data?: string;
  isQuery?: boolean;
  /** It is a frame's form, or one that a redirect has passed on. */
  isFramed?: boolean;
  isRedirect?: boolean;
  /** The inputs that it may follow from, the latest first. */
  touches: Touch[];
  /** The sites that an allowed write has led its tab through, with no input since. */
  trail?: ReadonlySet<string>;
}

export interface JudgeParts {
  host: BrowserHost;
  writes: SentWrites;
  denied: DeniedSites;
  permit(effect: Commit, call?: number): Promise<boolean>;
  /** Holds a site after a denial. */
  hold(site: string, touch?: Touch): void;
}

function remember(set: Set<string>, key: string): void {
  if (set.size >= MOST_REMEMBERED) set.clear();
  set.add(key);
}

/** Decides what becomes of all that pages send: it passes, is dropped, or is put to the gate as a write (P4). */
export class WriteJudge {
  /** While the user has the browser: when they last clicked or pressed a key. */
  userActedAt?: number;
  readonly #parts: JudgeParts;
  /** What pages have sent without input: each by its shape, its body, and its body less the numbers. */
  readonly #routine = new Set<string>();
  readonly #drafts = new Set<string>();
  /** The writes that were denied, with the input that each followed from. */
  readonly #refused = new Map<string, Touch | undefined>();
  /** By site, the question that is open. */
  readonly #deciding = new Map<string, Promise<unknown>>();

  constructor(parts: JudgeParts) {
    this.#parts = parts;
  }

  async idle(): Promise<void> {
    await Promise.all(this.#deciding.values());
  }

  /** `write` means that it was allowed as one. */
  async decide(outgoing: Outgoing, isUsers: boolean): Promise<'pass' | 'write' | 'stop'> {
    const { host, denied } = this.#parts;
    const { via, method, url, from, touches } = outgoing;
    const to = siteOf(url);
    const isForged = method !== 'GET' && from !== to && host.isGuarded(url);
    const site = via === 'form' || outgoing.isRedirect || isForged || !from ? to : from;
    if (isUsers && (via === 'form' || !denied.has(site))) return 'pass';
    const touch = via === 'form' ? touches[0] : touches.find(({ sites }) => sites.has(from || to));
    const signs = this.#signsOf(outgoing, site, touch);
    const { rows, isStrict } = host.evidence();
    let finding = classify({ method, url, site, signs }, rows);
    const wasRefused = this.#refused.has(keyOf(outgoing));
    const isCalm = finding.means === 'read' || finding.means === 'background';
    const isStrictly = isStrict && method !== 'GET' && touch && !signs.isQuery;
    if (isCalm && (isStrictly || wasRefused || (isForged && !isUsers))) finding = { means: 'edit' };

    const write = WriteKind.safeParse(finding.means).data;
    if (finding.means === 'telemetry' && touches.length > 0) return this.#drop(outgoing, 'Telemetry to a third party.');
    const isOwn = !touch && !wasRefused && !denied.has(site) && this.#isPagesOwn(outgoing, signs, finding, isForged);
    if (!write || isOwn) {
      if (isOwn && write && via !== 'form' && touches.length > 0)
        return this.#drop(outgoing, 'A write by a frame that got no input.');
      if (touches.length === 0 && !isUsers) this.#noteRoutine(outgoing, signs);
      if (finding.means !== 'read') host.passed(site);
      return 'pass';
    }
    if (!touch && outgoing.isFramed && !isForged && to !== from)
      return this.#drop(outgoing, 'A frame’s form that submits itself to a third party.');

    // One question at a time, so that a denial already holds for what the page sent meanwhile.
    const effect = this.#effectOf(outgoing, { site, signs, write, evidence: finding.by }, touch);
    const turn = Promise.resolve(this.#deciding.get(site)).then(() =>
      this.#ask(outgoing, effect, site, touch, isUsers),
    );
    this.#deciding.set(
      site,
      turn.catch(() => {}),
    );
    return turn;
  }

  /** Whether what follows from no input is the page's own business. */
  #isPagesOwn(outgoing: Outgoing, signs: Signs, { means, by }: Finding, isForged: boolean): boolean {
    const { via, method, url, fields, trail, isRedirect } = outgoing;
    if (method === 'GET' && via !== 'form') return false;
    if (via === 'form') {
      if (isRedirect && method !== 'GET') return false;
      const isSignOn = fields.length > 0 && fields.every(({ name }) => SIGN_ON_FIELD.test(name));
      return isSignOn || (trail !== undefined && (trail.has(siteOf(url)) || !isForged) && means !== 'delete');
    }
    if (isForged || (isRedirect && trail) || method === 'DELETE' || method === 'PATCH' || means === 'delete')
      return false;
    // A page may keep a change across a load, and send it then.
    return (
      !signs.holdsTyped && !(means === 'run' && by) && !(method === 'PUT' && this.#parts.denied.hadInput(outgoing.from))
    );
  }

  async #ask(outgoing: Outgoing, effect: Commit, site: string, touch: Touch | undefined, isUsers: boolean) {
    const { denied, writes, permit, hold } = this.#parts;
    const { id, via, method, url, data } = outgoing;
    const key = keyOf(outgoing);
    const isHeld = denied.has(site);
    const refusedAt = this.#refused.get(key);
    const isAfresh = isUsers
      ? performance.now() - (this.userActedAt ?? -Infinity) < PROMPT_MS
      : touch && !touch.wasDenied && (!isHeld || !refusedAt || refusedAt.element === touch.element);
    if (via !== 'form' && method !== 'GET' && (isHeld || touch?.wasDenied || this.#refused.has(key)) && !isAfresh)
      return this.#drop(outgoing, 'The site’s writes are held since one was denied.');

    const write = { url, method, data, element: touch?.element };
    const asked = { ...effect, ...(writes.isRepeat(write) && { repeats: true }), ...(isHeld && { afterDenial: true }) };
    if (await permit(asked, touch?.call ?? (via === 'form' ? undefined : 0))) {
      if (id) writes.sent(id, write);
      if (touch) touch.hasWritten = true;
      if (/draft/i.test(url) && method === 'PUT') remember(this.#drafts, url.split('/').at(-1) ?? '');
      this.#refused.delete(key);
      denied.release(site);
      return 'write';
    }
    if (via === 'form' || method === 'GET' || isConsent(effect)) return 'stop';
    if (touch) touch.wasDenied = true;
    this.userActedAt = undefined;
    if (this.#refused.size < MOST_REMEMBERED) this.#refused.set(key, touch);
    hold(site, touch);
    return 'stop';
  }

  #drop({ url, method }: Outgoing, reason: string): 'stop' {
    this.#parts.host.dropped({ url, method, reason });
    return 'stop';
  }

  #keysOf(outgoing: Outgoing, signs: Signs): [shape: string, exact: string, loose: string] {
    const exact = keyOf(outgoing).slice(0, 20_000);
    return [shapeOf({ ...outgoing, signs }), exact, exact.replace(/\d+/g, '0')];
  }

  #noteRoutine(outgoing: Outgoing, signs: Signs): void {
    for (const key of this.#keysOf(outgoing, signs)) remember(this.#routine, key);
  }

  #signsOf(outgoing: Outgoing, site: string, touch?: Touch): Signs {
    const { via, method, url, fields, data = '', isQuery } = outgoing;
    const { host } = this.#parts;
    const query = queryFields(new URL(url).search);
    // What a form or a socket has in its address was put there by whoever linked to it.
    const named =
      method === 'GET'
        ? query
        : [
            ...fields,
            ...query.filter(({ name }) => /^(action|op|do|cmd|_method|q|query|page)$/.test(name) && method !== 'WS'),
          ];
    const hide = (texts: string[]): string[] => texts.map((text) => host.redact(text));
    const { operations, names } = signsIn(named.map((field) => ({ ...field, name: host.redact(field.name) })));
    const signs: Signs = {
      via,
      operations: hide(operations),
      names,
      controls: touch && method !== 'GET' ? hide(controlsOf(touch)) : [],
    };
    const isPrompt = touch && !touch.hasWritten && (via === 'form' || performance.now() - touch.at < PROMPT_MS);
    const [shape, exact, loose] = this.#keysOf(outgoing, signs);
    // A number may be the change, in what comes straight after a click.
    const isSame = this.#routine.has(exact) || (!isPrompt && this.#routine.has(loose));
    const holds = (text: string): boolean => data.includes(text) || fields.some(({ value }) => value.includes(text));
    const flags = {
      isPrompt,
      isQuery,
      holdsTyped: host.typedOn(site).some(({ text }) => text.length > 2 && holds(text)),
      isOwnDraft: method === 'DELETE' && this.#drafts.has(url.split('/').at(-1) ?? '') && /draft[^/]*$/i.test(url),
    };
    return {
      ...signs,
      ...Object.fromEntries(Object.entries(flags).filter(([, isSet]) => isSet)),
      ...(this.#routine.has(shape) && { repeats: isSame ? 'body' : 'address' }),
    };
  }

  #effectOf(
    outgoing: Outgoing,
    found: Pick<Commit, 'signs' | 'write' | 'evidence'> & { site: string },
    touch?: Touch,
  ): Commit {
    const { via, method, url, data } = outgoing;
    const { host } = this.#parts;
    const { site, ...facts } = found;
    const typed = host.typedOn(site);
    const fields = receiptOf(method === 'GET' ? queryFields(new URL(url).search) : outgoing.fields, touch, typed)?.map(
      (field) => ({
        ...field,
        label: host.redact(field.label),
        value: shorten(host.redact(field.value), LONGEST_VALUE),
      }),
    );
    const changed = (fields ?? []).flatMap(({ label, value, isChanged }) =>
      isChanged ? `${label} ${value.slice(0, 100)}` : [],
    );
    return {
      kind: 'commit',
      action: via === 'form' && method !== 'GET' ? 'form' : 'request',
      method,
      url,
      data,
      element: touch?.element,
      ...facts,
      ...(site !== siteOf(url) && { site }),
      fields,
      cause: touch?.cause ?? -host.callUnderWay(),
      box: touch?.box,
      // Typed words must not make a deletion look like the one that the user asked for.
      around: host
        .redact([touch ? aroundOf(touch) : '', ...(found.write === 'delete' ? [] : changed)].join('\n'))
        .trim(),
    };
  }
}
