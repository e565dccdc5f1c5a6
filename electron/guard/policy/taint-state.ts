import type { Commit, Effect, Mode } from '../../../shared/events/effect.ts';
import type { LogEvent } from '../../../shared/events/events.ts';
import { isReadBy, passagesOf } from '../../../shared/events/readers.ts';
import type { Grant } from '../../../shared/events/verdict.ts';
import type { Policy, Situation } from '../../../shared/settings/policy.ts';
import { endpointOf, siteOf, webUrl } from '../../../shared/text/site.ts';
import { isPrivateHost } from './address.ts';
import { isConsent } from './consent.ts';
import { typedUrls } from './typed-sites.ts';
import { WriteLedger } from './writes/write-grants.ts';

/** The words of the model that an effect would put where a page can show them again. */
function wordsOf(effect: Effect): string {
  if (effect.kind === 'type') return effect.text;
  if (effect.kind === 'search') return effect.query;
  if (effect.kind === 'code') return effect.code;
  if (effect.kind === 'outside') return effect.data;
  const url = effect.kind === 'open' && effect.by === 'model' ? webUrl(effect.url) : undefined;
  return url ? url.pathname + url.search + url.hash : '';
}

const squeezed = (text: string): string =>
  text
    .replace(/%([0-7][0-9a-f])/gi, (_escape, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');

/** What a conversation has seen and been granted: all that the gate needs from the log. */
export class TaintState {
  mode: Mode = 'act';
  workspace?: string;
  policies: readonly Policy[] = [];
  hasUntrustedText = false;
  /** The named site that was opened last. */
  lastNamedSite?: string;
  /** Sites and files whose private data the conversation has seen. */
  readonly privateSources = new Set<string>();
  /** The private sources that are attachments. */
  readonly privateFiles = new Set<string>();
  /** Sites where a secret was typed. */
  readonly sealedSites = new Set<string>();
  /** The sealed sites where it was typed outside a password or code field. */
  readonly sitesShowingSecrets = new Set<string>();
  readonly writes = new WriteLedger();
  #blockedSites: readonly string[] = [];
  #settingsGrants: readonly Grant[] = [];
  /** By the `seq` of their events. */
  readonly #grants = new Map<number, Grant>();
  readonly #typed: URL[] = [];
  readonly #givenUrls = new Set<string>();
  readonly #asked = new Map<number, Effect>();
  /** Private origins that were allowed once, until the call ends. */
  readonly #passing = new Set<string>();
  /** By site, the call that first answered a cookie banner there. */
  readonly #consents = new Map<string, number>();
  #modelWords = '';
  #call = { tool: '', seq: 0 };

  constructor(events: readonly LogEvent[] = []) {
    for (const event of events) this.take(event);
  }

  take(event: LogEvent): void {
    if (passagesOf(event).some(({ zone }) => zone === 'untrusted')) this.hasUntrustedText = true;
    if (!isReadBy('taint', event)) return;
    switch (event.type) {
      case 'setup':
        this.mode = event.mode;
        this.workspace = event.workspace;
        this.policies = event.policies ?? [];
        this.#settingsGrants = event.grants;
        this.#blockedSites = event.blockedSites;
        break;
      case 'message':
        this.writes.userSaid(event.passage.text);
        for (const url of typedUrls(event.passage.text)) {
          this.#typed.push(url);
          this.#givenUrls.add(url.href);
        }
        for (const { source } of event.attachments) {
          this.privateSources.add(source.name);
          this.privateFiles.add(source.name);
        }
        break;
      case 'grant':
        this.#grants.set(event.seq, event.grant);
        break;
      case 'revoke':
        this.#grants.delete(event.grant);
        break;
      case 'call':
        this.#call = event;
        break;
      case 'verdict':
        if (event.site && isConsent(event.effect) && !this.#consents.has(event.site))
          this.#consents.set(event.site, this.#call.seq);
        if (event.decision === 'ask') this.#asked.set(event.seq, event.effect);
        if (event.decision === 'allow') this.#allowed(event.effect);
        break;
      case 'answer': {
        const effect = this.#asked.get(event.question);
        this.#asked.delete(event.question);
        if (!effect || event.choice === 'deny') break;
        this.#allowed(effect);
        const url = effect.kind === 'open' || effect.kind === 'search' ? webUrl(effect.url) : undefined;
        if (url && isPrivateHost(url.hostname)) this.#passing.add(endpointOf(url));
        break;
      }
      case 'note':
      case 'result':
        for (const link of event.links ?? []) this.#givenUrls.add(link);
        if (event.type === 'result') this.#passing.clear();
        break;
      case 'agent-chosen':
        // Such an agent can read text that never passes us (P2).
        if (event.unconfined || event.origins.length > 0) this.hasUntrustedText = true;
        break;
      case 'secret-typed':
        this.sealedSites.add(event.site);
        if (event.by === 'agent' && !event.inSecretField) this.sitesShowingSecrets.add(event.site);
        this.privateSources.add(event.site);
        break;
      case 'private-seen':
        this.privateSources.add(event.source);
        break;
      default:
        event satisfies never;
    }
  }

  /** The call under way, as a policy sees it. */
  situationAt(site: string): Situation {
    return { tool: this.#call.tool, site, seen: [...this.privateSources] };
  }

  /** Whether no call before the one under way has answered a cookie banner on this site. */
  isFirstConsent(site: string): boolean {
    return (this.#consents.get(site) ?? this.#call.seq) === this.#call.seq;
  }

  isBlocked(site: string): boolean {
    return this.#blockedSites.includes(site);
  }

  isNamed(site: string): boolean {
    return this.#namedUrls().some(({ href }) => siteOf(href) === site);
  }

  /** Whether the user named this very `host:port`, which is what opens a private address (P5). */
  isNamedEndpoint(endpoint: string): boolean {
    return this.#passing.has(endpoint) || this.#namedUrls().some((url) => endpointOf(url) === endpoint);
  }

  /** The bare front page of a named site, under a host that the model cannot have loaded with data. */
  isFrontPage(url: URL): boolean {
    const site = siteOf(url.href);
    const isPlainHost = url.port === '' && (url.hostname === site || url.hostname === `www.${site}`);
    const isKnownHost = isPlainHost || this.#namedUrls().some(({ host }) => host === url.host);
    return url.href === `${url.origin}/` && isKnownHost && this.isNamed(site);
  }

  /** Whether the user wrote this host without `https://`, which leaves plain HTTP open, as in an address bar. */
  isTypedPlain(host: string): boolean {
    return this.#typed.some((url) => url.protocol === 'http:' && url.host === host);
  }

  /** Whether the user or a page gave this URL letter for letter. */
  isGiven(url: string): boolean {
    return this.#givenUrls.has(url);
  }

  /**
   * Whether the model has itself put this URL's site into a page. A link to it may then be the model's own words coming
   * back, say from a field that turns addresses into links, and does not count as given by the page.
   */
  mayBeEcho(url: URL): boolean {
    const site = siteOf(url.href);
    return !this.isNamed(site) && this.#modelWords.includes(squeezed(site));
  }

  isGranted(wanted: Exclude<Grant, { kind: 'site' }>): boolean {
    return this.#allGrants().some((grant) => {
      if (wanted.kind === 'flow')
        return grant.kind === 'flow' && grant.to === wanted.to && ['*', wanted.from].includes(grant.from);
      if (wanted.kind === 'credential')
        return grant.kind === 'credential' && grant.name === wanted.name && grant.origin === wanted.origin;
      if (wanted.kind === 'tool')
        return grant.kind === 'tool' && grant.server === wanted.server && ['*', wanted.tool].includes(grant.tool);
      if (wanted.kind === 'code') return grant.kind === 'code' && grant.site === wanted.site;
      if (grant.kind !== 'commit' || grant.site !== wanted.site || grant.times || grant.about) return false;
      return !grant.write || grant.write === wanted.write;
    });
  }

  /** Whether a write is granted, or else why not. A grant of every kind has no limits. */
  coverOf(effect: Commit): 'granted' | 'none' | 'spent' | 'elsewhere' | 'stranger' {
    if (this.writes.isCovered(effect, this.#call.seq)) return 'granted';
    const grant = this.writes.grantFor(effect, this.#allGrants());
    if (typeof grant === 'string') return grant;
    return grant.write && this.writes.hasStranger(effect) ? 'stranger' : 'granted';
  }

  /** The `seq` of the call under way, or of the last. */
  get call(): number {
    return this.#call.seq;
  }

  #allowed(effect: Effect): void {
    if (effect.kind === 'type') this.writes.typed(siteOf(effect.origin), effect);
    if (effect.kind === 'commit') this.writes.allow(effect, this.#call.seq, this.#allGrants());
    if (effect.kind === 'open' && this.isNamed(siteOf(effect.url))) this.lastNamedSite = siteOf(effect.url);
    const isPagesOwn = effect.kind === 'open' && this.isGiven(effect.url);
    if (!isPagesOwn) this.#modelWords += squeezed(wordsOf(effect));
  }

  #allGrants(): Grant[] {
    return [...this.#settingsGrants, ...this.#grants.values()];
  }

  #namedUrls(): URL[] {
    const granted = this.#allGrants().flatMap((grant) => (grant.kind === 'site' && webUrl(grant.origin)) || []);
    return [...this.#typed, ...granted];
  }
}
