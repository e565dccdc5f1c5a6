import type { Commit } from '../../../../shared/events/effect.ts';
import type { Grant } from '../../../../shared/events/verdict.ts';
import { siteOf } from '../../../../shared/text/site.ts';
import { wordsOf } from './phrases.ts';

type WriteGrant = Extract<Grant, { kind: 'commit' }>;

/** Text that the model put into a page. */
export interface Typed {
  element?: string;
  text: string;
}

const RECIPIENT_FIELD =
  /"(?:to|cc|bcc)\b|recipient|payee|account|iban|e-?mail|phone|user|member|people|collaborator|owner|\bkey\b|\burl\b|address|收件人/i;
const RECIPIENT = /[\w.+-]+@[\w.-]*\w|https?:\/\/\S+[\w/]|\b[A-Z]{2}\d\d[A-Z\d ]{11,30}\b|\b\d{8,}\b|[\w+/=-]{32,}/g;
const PLACEHOLDER = /<secret>[^<]*<\/secret>/g;

const siteOfWrite = ({ site, url }: Commit): string => site ?? siteOf(url);

const stems = (text: string): string =>
  ` ${wordsOf(text)
    .replace(/(?<=\p{L}{3})(?:e?s|e)(?= |$)/gu, '')
    .replace(/\be mail/g, 'email')} `;

/** Whether the control, its row or its dialog shows what the user named. */
function isAimedAt({ about }: WriteGrant, { element = '', around = '', url }: Commit): boolean {
  const shown = stems(`${element} ${around} ${URL.parse(url)?.pathname}`);
  const isShown = (phrase: string): boolean =>
    stems(phrase)
      .trim()
      .split(' ')
      .every((word) => shown.includes(` ${word} `));
  return about?.some(isShown) ?? true;
}

/** What the gate needs to know of a conversation's writes: what was allowed, what that used up, and what was typed. */
export class WriteLedger {
  readonly #used = new Map<Grant, number>();
  /** The site, action and kind of each write that was allowed. */
  readonly #allowed = new Set<string>();
  /** By site, since its last write that had a recipient. */
  readonly #typed = new Map<string, Typed[]>();
  #userWords = '';

  userSaid(text: string): void {
    this.#userWords += ` ${wordsOf(text)} `;
  }

  typed(site: string, typed: Typed): void {
    this.#typed.set(site, [...this.typedOn(site), typed]);
  }

  typedOn(site: string): readonly Typed[] {
    return this.#typed.get(site) ?? [];
  }

  /** Whether an earlier request of the same action was allowed, and covers this one. */
  isCovered(effect: Commit, call: number): boolean {
    if (!effect.write) return false;
    const kinds = effect.write === 'edit' ? ['any'] : [effect.write];
    return kinds.some((kind) => this.#allowed.has(`${siteOfWrite(effect)} ${effect.cause ?? call} ${kind}`));
  }

  /** The grant that covers a write, or else why those of its kind do not. */
  grantFor(effect: Commit, grants: Grant[]): WriteGrant | 'none' | 'spent' | 'elsewhere' {
    const ofKind = grants
      .filter((grant) => grant.kind === 'commit')
      .filter(({ site, write }) => site === siteOfWrite(effect) && (!write || write === effect.write));
    const left = ofKind.filter((grant) => (this.#used.get(grant) ?? 0) < (grant.times ?? Infinity));
    const fitting = left.filter((grant) => isAimedAt(grant, effect));
    const best = fitting.find(({ write }) => !write) ?? fitting.find(({ times }) => !times) ?? fitting[0];
    return best ?? (left.length > 0 ? 'elsewhere' : ofKind.length > 0 ? 'spent' : 'none');
  }

  /** Whether the model typed a recipient, an account or a key that the user did not give. */
  hasStranger(effect: Commit): boolean {
    if (effect.write !== 'send' && effect.write !== 'pay' && effect.write !== 'access') return false;
    const { data = '' } = effect;
    return this.typedOn(siteOfWrite(effect)).some(({ element = '', text }, at, all) => {
      const isReplaced = all.slice(at + 1).some((later) => later.element === element && data.includes(later.text));
      if (isReplaced && !data.includes(text)) return false;
      const open = text.replace(PLACEHOLDER, '');
      const named = open.match(RECIPIENT) ?? (RECIPIENT_FIELD.test(element) ? open.split(/[,;]/) : []);
      return named.map(wordsOf).some((words) => words && !this.#userWords.includes(` ${words} `));
    });
  }

  allow(effect: Commit, call: number, grants: Grant[]): void {
    if (!effect.write) return;
    const site = siteOfWrite(effect);
    const grant = this.isCovered(effect, call) ? 'none' : this.grantFor(effect, grants);
    if (typeof grant !== 'string') this.#used.set(grant, (this.#used.get(grant) ?? 0) + 1);
    // A sign-in that a look-up was granted must not bring an edit with it.
    for (const kind of effect.write === 'sign-in' ? [effect.write] : [effect.write, 'any'])
      this.#allowed.add(`${site} ${effect.cause ?? call} ${kind}`);
    if (['send', 'pay', 'access', 'sign-in'].includes(effect.write)) this.#typed.delete(site);
  }
}
