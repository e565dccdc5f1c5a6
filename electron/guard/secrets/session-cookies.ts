import { unescape as unescapeQuery } from 'node:querystring';
import { placesOf } from '../scan/rules/mapped-text.ts';
import type { Place } from './redactors.ts';

export const COOKIE_NAME = '(cookie)';
/** Sites renew their cookies, and a page can set them without end. */
const MOST_KEPT = 1000;
const SHORTEST = 12;
const SESSION_NAME = /sess|auth|token|jwt|login|remember|sid$/i;
/** A path, an address, a date or a sentence. Sites keep those in cookies too, and their pages must stay readable. */
const PLAIN =
  /^(?:\/[a-z\d_-]{1,15}(?:$|[/?.][^A-Z]*$)|https?:|[\w.+-]+@[\w.-]+$|\d{4}-\d\d-\d\d[T\d:.Z +-]*$|[\p{L}=]+[ +]\p{Ll}+[ +])/u;

/** Words, dates and settings such as `Europe/Berlin` have no run like this. */
const isRandom = (run: string): boolean =>
  /\d/.test(run) || /(?:[a-z][A-Z].*){3}/.test(run) || /^[a-z]{20,}$/.test(run);

export interface Cookie {
  name: string;
  value: string;
  httpOnly: boolean;
}

/** The values of the cookies that keep a browser signed in. Plain search finds them, since there are many and long ones. */
export class SessionCookies {
  readonly #forms = new Map<string, string[]>();

  get isEmpty(): boolean {
    return this.#forms.size === 0;
  }

  learn({ name, value, httpOnly }: Cookie): void {
    if (this.#forms.has(value) || !(httpOnly || SESSION_NAME.test(name))) return;
    const bare = value.replace(/^"(.*)"$/, '$1');
    const decoded = unescapeQuery(bare);
    const runs = decoded.match(new RegExp(String.raw`[\w+/-]{${SHORTEST},}`, 'g')) ?? [];
    if (PLAIN.test(decoded) || !runs.some(isRandom)) return;
    const forms = [bare, decoded].flatMap((form) => [
      form,
      encodeURIComponent(form.toWellFormed()),
      JSON.stringify(form).slice(1, -1),
      form.replaceAll('/', '\\/'),
      Buffer.from(form).toString('base64').replace(/=+$/, ''),
    ]);
    this.#forms.set(value, [...new Set(forms)]);
    // The first half is kept: a flood that comes later cannot push out the sign-ins that the browser started with.
    if (this.#forms.size > MOST_KEPT) this.#forms.delete([...this.#forms.keys()][MOST_KEPT / 2] ?? '');
  }

  find(text: string): Place[] {
    if (text.length < SHORTEST) return [];
    return [...this.#forms.values()]
      .flat()
      .flatMap((form) => placesOf(form, text).map((place) => ({ ...place, name: COOKIE_NAME, length: form.length })));
  }
}
