import type { Mark } from '../../shared/events/passage.ts';
import { DEFAULT_RULES, type Detected, type Detector, detectorOf } from '../guard/secrets/detector.ts';
import { isDistinct } from '../guard/secrets/found-credentials.ts';
import { type Replacement, replaced } from '../guard/secrets/redactors.ts';
import type { Secrets } from '../guard/secrets/secrets.ts';
import { encodedTextIn } from './encoded-text.ts';
import { isFields, unquoted } from './loose.ts';
import { encoded, imageIn } from './read-image.ts';

/** What a placeholder calls a credential, by its rule. That of any other rule is an API key. */
const KINDS = new Map([
  ['private-key', 'private key'],
  ['credential-putty', 'private key'],
  ['credential-jwt', 'token'],
  ['credential-in-header', 'bearer token'],
  ['credential-in-address', 'password in an address'],
  ['credential-in-connection-string', 'password or key'],
  ['credential-in-variable', 'password or key'],
  ['credential', 'password or key'],
]);
const PLACEHOLDER = /<credential>([^<>]{1,40})<\/credential>/g;
/** A quick test of a field's name, which spares most fields a search. */
const MAY_NAME_SECRET = /pass|pwd|secret|key|token|auth|cred|密/i;
/** Beyond so many, or this length, a credential is hidden where a rule finds it and not wherever it recurs. */
const MAX_LEARNED = 1000;
const LONGEST_LEARNED = 500;
const SHORTEST_TEXT = 6;

const placeholderOf = ({ rule }: Detected): string => `<credential>${KINDS.get(rule.id) ?? 'API key'}</credential>`;

export const credentialMarks = (text: string): Mark[] =>
  [...text.matchAll(PLACEHOLDER)].map(({ index, 0: placeholder, 1: kind }) => ({
    kind: 'secret',
    start: index,
    end: index + placeholder.length,
    reason: `A credential (${kind}) stood here in clear. It was taken out before this text was stored.`,
  }));

/** Takes our secrets, and what the credential rules find, out of a history. */
export class Scrubber {
  readonly #secrets: Secrets;
  readonly #detect: Detector;
  /** The placeholder of each value. */
  readonly #learned = new Map<string, string>();
  #recurrence: RegExp | undefined;

  /** With `guesses`, the strict rules run too, which go by the name before a value. */
  constructor(secrets: Secrets, { guesses = true } = {}) {
    this.#secrets = secrets;
    this.#detect = detectorOf(secrets.rules?.() ?? DEFAULT_RULES, guesses ? 'import' : 'export');
  }

  /** A password that the task names comes back bare in a call, so all are gathered before any is hidden. */
  learn(value: unknown, key = ''): void {
    if (typeof value === 'string') {
      if (value.length < SHORTEST_TEXT || imageIn(value)) return;
      this.learn(encodedTextIn(value)?.text);
      if (key === 'arguments' && isFields(unquoted(value))) this.learn(unquoted(value));
      for (const found of [...this.#inField(key, value), ...this.#detect(value)]) this.#note(found);
    } else if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value)) {
      for (const [name, item] of Object.entries(value)) this.learn(item, name);
    }
  }

  /** The stretches that `text` replaces, in order and apart. */
  replacementsIn(text: string, detected = text.length < SHORTEST_TEXT ? [] : this.#detect(text)): Replacement[] {
    const own = this.#secrets.replacementsIn(text);
    const found = [...detected.map((one) => ({ ...one, placeholder: placeholderOf(one) })), ...this.#recurring(text)];
    if (found.length === 0) return own;
    const all = [...own, ...found];
    const apart: Replacement[] = [];
    for (const { start, end, placeholder } of all.sort((a, b) => a.start - b.start)) {
      const last = apart.at(-1);
      if (last && start < last.end) last.end = Math.max(last.end, end);
      else apart.push({ start, end, placeholder });
    }
    return apart;
  }

  text(text: string): string {
    return replaced(text, this.replacementsIn(text));
  }

  /** A copy of a JSON value with every string scrubbed, but for the words that give it its structure. */
  value(value: unknown, key = ''): unknown {
    if (Array.isArray(value)) return value.map((item) => this.value(item));
    if (isFields(value)) {
      const bytes = encoded(value);
      const clean = this.#withinBase64(bytes);
      if (clean !== bytes) return clean;
      const entries = Object.entries(value);
      return Object.fromEntries(
        entries.map(([name, item]) => [name.length > 24 ? this.text(name) : name, this.value(item, name)]),
      );
    }
    if (typeof value !== 'string' || (/^(role|type)$/.test(key) && value.length < 32) || imageIn(value)) return value;
    const named = this.#inField(key, value);
    return named.length > 0 ? replaced(value, this.replacementsIn(value, named)) : this.text(this.#withinBase64(value));
  }

  /** A text file comes in base64, and is stored as text. */
  #withinBase64(value: string): string {
    const { prefix = '', text = '' } = encodedTextIn(value) ?? {};
    const clean = text && this.text(text);
    return clean === text ? value : prefix + Buffer.from(clean).toString('base64');
  }

  /** What the rules find in a field's value when they read it after its name. */
  #inField(key: string, value: string): Detected[] {
    if (!MAY_NAME_SECRET.test(key) || value.length > LONGEST_LEARNED) return [];
    const lead = `"${key}": "`;
    return this.#detect(`${lead}${value}"`).flatMap((found) => {
      const [start, end] = [found.start - lead.length, Math.min(found.end - lead.length, value.length)];
      return start >= 0 && start < end ? { ...found, start, end } : [];
    });
  }

  #recurring(text: string): Replacement[] {
    if (this.#learned.size === 0) return [];
    const values = (): string[] => [...this.#learned.keys()].sort((a, b) => b.length - a.length).map(RegExp.escape);
    this.#recurrence ??= new RegExp(`<(credential|secret)>[^<>]{1,80}</\\1>|${values().join('|')}`, 'g');
    return [...text.matchAll(this.#recurrence)].flatMap(({ index, 0: value }) => {
      const placeholder = this.#learned.get(value);
      return placeholder ? { start: index, end: index + value.length, placeholder } : [];
    });
  }

  #note(found: Detected): void {
    const { value } = found;
    if (!isDistinct(value) || value.length > LONGEST_LEARNED) return;
    if (this.#learned.has(value) || this.#learned.size >= MAX_LEARNED) return;
    for (const form of [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]) {
      this.#learned.set(form, placeholderOf(found));
    }
    this.#recurrence = undefined;
  }
}
