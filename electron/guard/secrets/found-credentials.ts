import { randomBytes } from 'node:crypto';
import type { Rule } from '../../../shared/rules/rule.ts';
import { placesOf } from '../scan/rules/mapped-text.ts';
import type { Detected } from './detector.ts';
import type { Place } from './redactors.ts';
import { secretPattern } from './secret-pattern.ts';

/** A page can show keys without end. Later ones are hidden where a rule finds them, and cannot be typed. */
const MOST_KEPT = 1000;
export const UNKEPT_NAME = '(credential)';
/** So many of the first, and of the latest, are also known in other encodings, whose patterns are slow to compile. */
const KNOWN_ENCODED = 16;
const LONGEST_ENCODED = 240;

export interface Found {
  /** Random, so that it tells nothing of the value, and never means another after a restart. */
  name: string;
  value: string;
  rule: Rule;
  /** The origin, file or tool that first showed it. */
  from: string;
  encodings?: RegExp;
}

/** A plain word, such as the "postgres" of a sample address, is hidden only where a rule finds it. */
export const isDistinct = (value: string): boolean => value.length >= 6 && !/^(?:[a-z]{1,19}|\d{1,9})$/i.test(value);

/** The credentials that one conversation has come across. They are kept in memory only. */
export class FoundCredentials {
  readonly #byValue = new Map<string, Found>();
  readonly #byName = new Map<string, Found>();
  readonly #distinct: Found[] = [];

  has(value: string): boolean {
    return this.#byValue.has(value);
  }

  named(name: string): Found | undefined {
    return this.#byName.get(name);
  }

  /** Keeps a credential, and gives its name. */
  keep({ value, rule }: Detected, from: string): string {
    const known = this.#byValue.get(value);
    if (known || this.#byValue.size >= MOST_KEPT) return known?.name ?? UNKEPT_NAME;
    const stem = rule.id.replace(/[^\w.-]+/g, '-').slice(0, 50);
    let name: string;
    do name = `${stem}-${randomBytes(3).toString('hex')}`;
    while (this.#byName.has(name));
    const found = { name, value, rule, from };
    this.#byValue.set(value, found);
    this.#byName.set(name, found);
    if (isDistinct(value)) this.#distinct.push(found);
    return name;
  }

  /** Where they recur, even without the words that gave them away. */
  find(text: string): Place[] {
    return this.#distinct.flatMap((found, index, all) => {
      const { name, value } = found;
      const isAtAnEnd = index < KNOWN_ENCODED || index >= all.length - KNOWN_ENCODED;
      let places = placesOf(value, text);
      if (isAtAnEnd && value.length <= LONGEST_ENCODED && text.length >= value.length) {
        found.encodings ??= new RegExp(secretPattern(value), 'g');
        places = Array.from(text.matchAll(found.encodings), (at) => ({
          start: at.index,
          end: at.index + at[0].length,
        }));
      }
      return places.map((place) => ({ ...place, name, length: value.length }));
    });
  }
}
