import { z } from 'zod';
import { Problem } from '../../../shared/problem.ts';
import type { Capture } from '../../browser/capture.ts';
import { type CodeResult, runChecked, runFreely } from '../../browser/page-code.ts';
import type { PageDocument } from '../../browser/page-document.ts';
import { shorten } from '../../browser/snapshot-lines.ts';
import { type ToolContext, type ToolOutput, tool } from '../tool.ts';
import { act, failure, requireSame } from './act.ts';
import { exposureOf } from './exposure.ts';
import { joinOutputs } from './observe.ts';

async function permittedPage({ browser }: ToolContext): Promise<{ page: Capture; document: PageDocument }> {
  const { tab } = await browser.ready();
  const document = await tab.documents.main();
  const { page, isSecret, isSignedIn } = await exposureOf(tab, browser.host);
  // Code sees attributes and scripts too.
  const source = await document.call('source');
  if (isSecret || isSignedIn || browser.host.redact(source) !== source) {
    throw new Problem('Code is refused on a page that has a sign-in or may hold a secret: use the other tools.');
  }
  return { page, document };
}

export const evaluate = tool({
  name: 'evaluate',
  description: 'The value of a JavaScript expression in the page.',
  input: z.object({ code: z.string().min(1) }),
  writes: true,
  inScript: 'json',
  async effect({ code }, context) {
    const { document } = await permittedPage(context);
    return { kind: 'code', origin: document.origin, code, pure: (await runChecked(document, code)) !== undefined };
  },
  async run({ code }, context, judged) {
    const { page, document } = await permittedPage(context);
    const pure = judged.kind === 'code' && judged.pure;
    requireSame({ kind: 'code', origin: document.origin, code, pure }, judged);
    const outputOf = (result: CodeResult | undefined): ToolOutput => {
      if (!result) return failure('The code gave no result: it was stopped, or the page went away.');
      const text = shorten(context.browser.host.redact(result.text), context.pageBudget);
      const value = { pages: [{ url: page.url, text, frames: page.origins }] };
      return result.isError ? joinOutputs(failure('The code threw an error.'), value) : value;
    };
    if (pure) return outputOf(await runChecked(document, code));
    const perform = async () => outputOf(await runFreely(document, code));
    return act(context, { target: { document, element: 'the agent’s code' }, perform });
  },
});
