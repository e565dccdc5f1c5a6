import { z } from 'zod';
import { BadInput } from '../../../shared/problem.ts';
import { typedUrl, webUrl } from '../../../shared/text/site.ts';
import type { BrowserHost } from '../../browser/host.ts';
import type { Tab } from '../../browser/tab.ts';
import { NOT_LISTENING } from '../../egress/egress-proxy.ts';
import { type ToolContext, type ToolOutput, tool } from '../tool.ts';
import { act, failure } from './act.ts';

export function addressOf(given: string): string {
  const url = typedUrl(given);
  if (!url) throw new BadInput('Only HTTP and HTTPS addresses can be opened.');
  return url.href;
}

const SAME_PAGE = 'That page was open already. To go on from it, use one of its refs.';

/** Where to try next if HTTPS is missing. A bad certificate is no such case, nor is an error further down a redirect. */
function plainFallback(tried: string, { outcome }: Tab, host: BrowserHost): string | undefined {
  const url = webUrl(tried);
  if (url?.protocol !== 'https:' || outcome.url !== url.href || !host.isTypedPlain(url.host)) return undefined;
  const isMissing = outcome.error?.includes('ERR_SSL_PROTOCOL_ERROR') || host.proxyFailure(tried) === NOT_LISTENING;
  return isMissing ? tried.replace('https:', 'http:') : undefined;
}

export const open = (url: string, context: ToolContext): Promise<ToolOutput> =>
  act(context, {
    isWhole: true,
    async perform(tab, { host }) {
      const before = tab.seen?.url;
      await tab.go(url, context.signal);
      const plain = plainFallback(url, tab, host);
      if (plain && (await host.permit({ kind: 'open', url: plain, by: 'model' })).allowed)
        await tab.go(plain, context.signal);
      return before === (plain ?? url) && !tab.dialog ? { note: SAME_PAGE } : undefined;
    },
  });

const isBlank = (url: string): boolean => url.trim() === 'about:blank';

export const navigate = tool({
  name: 'navigate',
  title: 'open a blank page',
  description: 'Open a URL. Returns a snapshot of the page.',
  input: z.object({ url: z.string() }),
  essential: true,
  moves: 'any-page',
  effect: ({ url }) => (isBlank(url) ? { kind: 'read' } : { kind: 'open', url: addressOf(url), by: 'model' }),
  run: ({ url }, context) => open(isBlank(url) ? 'about:blank' : addressOf(url), context),
});

export const search = tool({
  name: 'search',
  description: 'Search the web. Returns a snapshot of the results.',
  input: z.object({ query: z.string().min(1) }),
  essential: true,
  moves: 'onward',
  effect: ({ query }, { searchUrl }) => ({ kind: 'search', url: searchUrl(query), query }),
  run: ({ query }, context, judged) =>
    open(addressOf(judged.kind === 'search' ? judged.url : context.searchUrl(query)), context),
});

const STEPS = { back: -1, reload: 0, forward: 1 };

export const history = tool({
  name: 'history',
  title: 'go back, go forward or reload',
  description: 'Go back or forward, or reload the page.',
  input: z.object({ action: z.enum(['back', 'forward', 'reload']) }),
  moves: 'any-page',
  // The hold puts a move to another site to the gate, and a form that would be sent again.
  effect: () => ({ kind: 'read' }),
  run({ action }, context) {
    // The tab has not left its page for a PDF, so going back only closes that.
    const closesPdf = action === 'back' && context.browser.host.files.shown;
    return act(context, {
      isWhole: true,
      async perform(tab, { hold }) {
        if (closesPdf) return;
        hold.touch(tab.watch, { origin: tab.url, element: `the browser’s ${action} button` });
        if (!(await tab.travel(STEPS[action]))) return failure(`There is no page to go ${action} to.`);
      },
    });
  },
});
