import { z } from 'zod';
import { BadInput } from '../../../shared/problem.ts';
import { capture } from '../../browser/capture.ts';
import { markdownLines } from '../../browser/markdown-lines.ts';
import { readableText } from '../../browser/phrase.ts';
import { type ToolContext, type ToolOutput, tool } from '../tool.ts';
import { locate, Ref } from './inputs.ts';
import { joinOutputs, observe, withoutSecrets } from './observe.ts';
import { pagePart } from './page-text.ts';
import { embeddedOutputs, fileAt, filePart, readingOf } from './read-file.ts';

const part = z.number().int().min(1).max(100_000).optional();

export const snapshot = tool({
  name: 'snapshot',
  title: 'read the page',
  replays: false,
  description: 'The page’s text and controls. Each control has a ref to act on it by.',
  input: z.object({ part }),
  essential: true,
  effect: () => ({ kind: 'read' }),
  async run({ part }, context) {
    const pdf = context.browser.host.files.shown && { note: 'A PDF is open, which read gives.' };
    return joinOutputs(pdf, await observe(context, part));
  },
});

export const diff = tool({
  name: 'diff',
  title: 'see what changed on the page',
  replays: false,
  description: 'What changed on the page since you last saw it.',
  input: z.object({}),
  effect: () => ({ kind: 'read' }),
  run: (_, context) => observe(context, 'changes'),
});

/** Cuts after a line's end where there is one, so that the parts put together are the text. */
function partsOf(text: string, budget: number): string[] {
  const parts = [];
  let start = 0;
  while (text.length - start > budget) {
    const stretch = text.slice(start, start + budget).replace(/[\ud800-\udbff]$/, '');
    const length = stretch.lastIndexOf('\n') + 1 || stretch.length;
    parts.push(stretch.slice(0, length));
    start += length;
  }
  return [...parts, text.slice(start)];
}

/** The exact text of a field or an editor, also what is scrolled out of view. */
async function readField(ref: string, part: number | undefined, context: ToolContext): Promise<ToolOutput> {
  const { session, tab } = await context.browser.ready();
  const { host } = session;
  const target = await locate({ ref }, context);
  const { origin } = target.document;
  // A code editor is asked with keys, and what the page sends in answer to input is held (P4, P6).
  if ((await target.document.call('fieldKind', target.ref)) === 'code')
    session.hold.touch(tab.watch, { origin, element: target.element, document: target.document });
  const found = await readableText(target);
  const text = host.redact(found.text);
  const caveat = found.isDrawnOnly ? 'This editor gives only the lines that it draws: there may be more.' : undefined;
  if (!text) return { note: caveat ?? 'The field is empty.' };

  const parts = partsOf(text, Math.max(500, context.pageBudget));
  const number = part ?? 1;
  const shown = parts[number - 1];
  if (shown === undefined)
    throw new BadInput(`The text has ${parts.length === 1 ? 'one part' : `${parts.length} parts`} only.`);
  const next = number < parts.length ? ` Call read with the same ref and part=${number + 1} for the next.` : '';
  return {
    note: parts.length > 1 ? `Part ${number} of ${parts.length}.${next} ${caveat ?? ''}`.trim() : caveat,
    pages: [{ url: host.redact(tab.url), text: shown, frames: [origin] }],
  };
}

export const read = tool({
  name: 'read',
  title: 'read the page',
  replays: false,
  description:
    'The page as Markdown with link URLs, or the open PDF. data_only: just tables and lists. file: a download or attachment. page: of a PDF. ref: a field’s or editor’s exact text.',
  input: z.object({
    part,
    links: z.boolean().optional(),
    data_only: z.boolean().optional(),
    file: z.string().optional(),
    page: part,
    ref: Ref.optional(),
  }),
  essential: true,
  effect: () => ({ kind: 'read' }),
  async run({ part = 1, links = true, data_only: dataOnly = false, ...input }, context) {
    if (input.ref) return readField(input.ref, part, context);
    const file = fileAt(input.file, context);
    if (file) return filePart(await readingOf(file, context, input.page), context, part);
    const { session, tab } = await context.browser.ready();
    if (tab.dialog || tab.url === 'about:blank') return observe(context);
    const captured = await capture(tab, session.host);
    const lines = withoutSecrets(markdownLines(captured.pieces, { links, dataOnly }), session.host);
    const { page, note } = pagePart(captured, lines, context.pageBudget, 'read', part);
    const embedded =
      part === 1 && !dataOnly ? await embeddedOutputs(tab, context, context.pageBudget - page.text.length) : [];
    return joinOutputs({ note, pages: [page] }, ...embedded);
  },
});
