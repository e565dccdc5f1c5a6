import { setTimeout as sleep } from 'node:timers/promises';
import { Script } from 'node:vm';
import { z } from 'zod';
import { BadInput, messageOf, Problem } from '../../../shared/problem.ts';
import { shorten } from '../../browser/snapshot-lines.ts';
import type { Tab } from '../../browser/tab.ts';
import { type ToolContext, type ToolOutput, tool } from '../tool.ts';
import { act, failure, pageChanged, requireSame } from './act.ts';
import { exposureOf } from './exposure.ts';
import { joinOutputs } from './observe.ts';

const MOVED = 'moved';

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

/**
 * The value becomes text inside the expression. Done afterwards, that would run the code's getters and `toJSON` with
 * V8's check off.
 */
function wrap(expression: string, origin: string, isPure: boolean): string {
  const wait = isPure ? '' : 'await ';
  return `(${isPure ? '' : 'async '}() => {
    if (location.origin !== ${JSON.stringify(origin)}) return '${MOVED}';
    try {
      let $value = ${wait}(${expression}\n);
      if (typeof $value === 'function') $value = ${wait}$value();
      ${isPure ? "if ($value instanceof Promise) return 'later';" : ''}
      return '=' + (typeof $value === 'string' ? $value : JSON.stringify($value, (key, part) =>
        typeof part === 'bigint' ? '' + part
        : part instanceof Element ? part.outerHTML
        : part instanceof NodeList || part instanceof HTMLCollection || part instanceof Set || part instanceof Map ? [...part]
        : part));
    } catch (error) {
      try { return '!' + error; } catch { return '!'; }
    }
  })()`;
}

/** The result with a sign before it, or nothing if V8 stopped the code. */
async function runCode(tab: Tab, code: string, origin: string, isPure: boolean): Promise<string | undefined> {
  const expression = wrap(expressionOf(code), origin, isPure);
  const options = isPure ? { throwOnSideEffect: true, timeout: 2000 } : { awaitPromise: true, timeout: 10_000 };
  const sent = tab.session.send('Runtime.evaluate', { expression, silent: true, ...options }).catch(() => undefined);
  const late = sleep(15_000, undefined, { ref: false });
  const value: unknown = (await tab.bounded(Promise.race([sent, late])))?.result.value;
  if (value === MOVED) throw pageChanged();
  return typeof value === 'string' && /^[=!]/.test(value) ? value : undefined;
}

async function permittedPage({ browser }: ToolContext) {
  const { tab } = await browser.ready();
  const document = await tab.documents.main();
  const { page, isSecret, isSignedIn } = await exposureOf(tab, browser.host);
  if (isSecret || isSignedIn) {
    throw new Problem('Code is refused on a page that has a sign-in or may hold a secret: use the other tools.');
  }
  return { tab, page, document };
}

export const evaluate = tool({
  name: 'evaluate',
  description: 'The value of a JavaScript expression in the page.',
  input: z.object({ code: z.string().min(1) }),
  writes: true,
  async effect({ code }, context) {
    const { tab, document } = await permittedPage(context);
    const pure = (await runCode(tab, code, document.origin, true)) !== undefined;
    return { kind: 'code', origin: document.origin, code, pure };
  },
  async run({ code }, context, judged) {
    const { tab, page, document } = await permittedPage(context);
    const pure = judged.kind === 'code' && judged.pure;
    requireSame({ kind: 'code', origin: document.origin, code, pure }, judged);
    const outputOf = (result: string | undefined): ToolOutput => {
      if (result === undefined) return failure('The code gave no result: it was stopped, or the page went away.');
      const text = shorten(context.browser.host.hideSecrets(result.slice(1)), context.pageBudget);
      const value = { pages: [{ url: page.url, text, frames: page.origins }] };
      return result.startsWith('!') ? joinOutputs(failure('The code threw an error.'), value) : value;
    };
    if (pure) return outputOf(await runCode(tab, code, document.origin, true));
    const perform = async () => outputOf(await runCode(tab, code, document.origin, false));
    return act(context, { target: { document, element: 'the agent’s code' }, perform });
  },
});
