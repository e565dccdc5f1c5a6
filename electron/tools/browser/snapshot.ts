import { z } from 'zod';
import { capture } from '../../browser/capture.ts';
import { markdownLines } from '../../browser/markdown-lines.ts';
import { tool } from '../tool.ts';
import { observe, withoutSecrets } from './observe.ts';
import { pagePart } from './page-text.ts';

const part = z.number().int().min(1).max(100_000).optional();

export const snapshot = tool({
  name: 'snapshot',
  description: 'The page’s text and controls. Each control has a ref to act on it by.',
  input: z.object({ part }),
  essential: true,
  effect: () => ({ kind: 'read' }),
  run: ({ part }, context) => observe(context, part),
});

export const diff = tool({
  name: 'diff',
  description: 'What changed on the page since you last saw it.',
  input: z.object({}),
  effect: () => ({ kind: 'read' }),
  run: (_, context) => observe(context, 'changes'),
});

export const read = tool({
  name: 'read',
  description: 'The page as Markdown, with the URLs of its links. data_only: just tables and lists.',
  input: z.object({ part, links: z.boolean().optional(), data_only: z.boolean().optional() }),
  essential: true,
  effect: () => ({ kind: 'read' }),
  async run({ part, links = true, data_only: dataOnly = false }, context) {
    const { session, tab } = await context.browser.ready();
    if (tab.dialog || tab.url === 'about:blank') return observe(context);
    const captured = await capture(tab, session.host);
    const lines = withoutSecrets(markdownLines(captured.pieces, { links, dataOnly }), session.host);
    const { page, note } = pagePart(captured, lines, context.pageBudget, 'read', part);
    return { note, pages: [page] };
  },
});
