// V8's check for side effects ends when the code returns, and an async function can leave work behind for after that:
// `(async () => ({ then() { fetch(url) } }))()` passes it. So checked code runs where it can reach no async function:
// in the isolated world, with the keyword disabled, on copies of the page's variables.
import { setTimeout as sleep } from 'node:timers/promises';
import { Script } from 'node:vm';
import { BadInput, messageOf } from '../../shared/problem.ts';
import { Gone, type PageDocument } from './page-document.ts';

export interface CodeResult {
  text: string;
  isError: boolean;
}

/** Each one that is read could tell the page a little, through a getter. */
const MOST_VARIABLES = 3;
const CHECKED = { throwOnSideEffect: true, timeout: 2000 };
const NAME = '[A-Za-z_$][\\w$]*';
const GLOBAL = '(?<![\\w$.])(?:window|globalThis|self)\\??\\.';

/** Only one whole expression parses between both kinds of bracket, so the code cannot step out of its wrapping. */
function expressionOf(code: string): string {
  const expression = code.trim().replace(/;+$/, '');
  try {
    for (const wrapped of [`(${expression}\n)`, `[${expression}\n]`]) new Script(`async () => ${wrapped}`);
  } catch (error) {
    throw new BadInput(`The code must be one expression (${messageOf(error)}): wrap statements in (() => { ... })().`);
  }
  return expression;
}

/** The value becomes text in here. Done afterwards, that would run the code's getters and `toJSON` unchecked. */
const bodyFor = (expression: string, wait: string): string => `
  try {
    let $value = ${wait}(${expression}\n);
    if (typeof $value === 'function') $value = ${wait}$value();
    return '=' + (typeof $value === 'string' ? $value : JSON.stringify($value, (key, part) =>
      typeof part === 'bigint' ? '' + part
      : part instanceof Element ? part.outerHTML
      : part instanceof NodeList || part instanceof HTMLCollection || part instanceof Set || part instanceof Map ? [...part]
      : part));
  } catch (error) {
    try { return '!' + (error instanceof Error ? error.name + ': ' + error.message : error); } catch { return '!'; }
  }`;

/** Runs a function's body, whose result is a string with a sign before it. Nothing comes of code that V8 stopped. */
async function run(document: PageDocument, head: string, body: string, options: object): Promise<string | undefined> {
  const { session, bounded } = document.place;
  const expression = `(${head} => { if (location.origin !== ${JSON.stringify(document.origin)}) return 'moved'; ${body} })()`;
  const sent = session.send('Runtime.evaluate', { expression, silent: true, ...options }).catch(() => undefined);
  const value: unknown = (await bounded(Promise.race([sent, sleep(15_000, undefined, { ref: false })])))?.result.value;
  if (value === 'moved') throw new Gone();
  return typeof value === 'string' ? value : undefined;
}

const resultOf = (signed: string): CodeResult => ({ text: signed.slice(1), isError: signed.startsWith('!') });

/** A page's variable as source text. Nothing if it is more than plain data. */
async function copyOf(document: PageDocument, name: string): Promise<string | undefined> {
  const body = `
    if (typeof ${name} === 'undefined') return '';
    return JSON.stringify(${name}, (key, part) => {
      const kind = Object(part) === part ? Object.getPrototypeOf(part) : null;
      if (kind && kind !== Object.prototype && kind !== Array.prototype) throw 0;
      return part;
    });`;
  const json = await run(document, '()', body, CHECKED);
  // The page may have replaced JSON.stringify, so its answer goes in as a string and never as code.
  return json === undefined ? undefined : json && `JSON.parse(${JSON.stringify(json)})`;
}

/** The result of code that has no side effects. For other code there is none, and nothing has happened. */
export async function runChecked(document: PageDocument, code: string): Promise<CodeResult | undefined> {
  // With an escape in it, the word means the same in a string or a name, and is an error as a keyword.
  let expression = expressionOf(code).replaceAll('async', '\\u0061sync');
  const copies = new Map<string, string>();
  for (;;) {
    const asked = [...expression.matchAll(new RegExp(`(?:${GLOBAL}|typeof (?!${GLOBAL}))(${NAME})`, 'g'))].map(
      ([, name]) => name,
    );
    const body = `
      for (const name of ${JSON.stringify(asked.filter((name = '') => !copies.has(name)))}) {
        if (!(name in window)) return '!ReferenceError: ' + name + ' is not defined';
      }
      ${[...copies].map(([name, copy]) => (copy ? `const ${name} = ${copy};` : '')).join('')}
      ${bodyFor(expression, '')}`;
    const signed = await run(document, '()', body, { ...CHECKED, contextId: document.contextId });
    if (signed === undefined) return undefined;
    const [, name] = signed.match(new RegExp(`^!ReferenceError: (${NAME}) is not defined$`)) ?? [];
    if (!name || copies.has(name)) return resultOf(signed);

    const copy = copies.size < MOST_VARIABLES ? await copyOf(document, name) : undefined;
    if (copy === undefined) return undefined;
    copies.set(name, copy);
    if (copy)
      expression = expression.replace(new RegExp(`${GLOBAL}(${NAME})`, 'g'), (all, found) =>
        found === name ? name : all,
      );
  }
}

/** Runs code in the page's own world, with whatever effects it has. */
export async function runFreely(document: PageDocument, code: string): Promise<CodeResult | undefined> {
  const body = bodyFor(expressionOf(code), 'await ');
  const signed = await run(document, 'async ()', body, { awaitPromise: true, timeout: 10_000 });
  return signed === undefined ? undefined : resultOf(signed);
}
