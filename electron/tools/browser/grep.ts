import { z } from 'zod';
import { capture } from '../../browser/capture.ts';
import { snapshotLines } from '../../browser/snapshot-lines.ts';
import { lineMatcher } from '../match-lines.ts';
import { type ToolContext, tool } from '../tool.ts';
import { withoutSecrets } from './observe.ts';
import { pageText, visibleTexts } from './page-text.ts';
import { fileLines, type Searched } from './read-file.ts';

const MOST_MATCHES = 100;
const REACH = 250;

/** A long line is cut to what stands around its matches, and keeps the ref of its control. */
function excerptOf(line: string, positions: number[]): string {
  if (line.length <= 2 * REACH) return line;
  let [text, end] = ['', 0];
  for (const position of positions) {
    const start = Math.max(end, position - REACH);
    text += (start > end ? '…' : '') + line.slice(start, position + REACH);
    end = position + REACH;
  }
  const ref = line.match(/\[ref=\w+\]/)?.[0] ?? '';
  return `${text}${end < line.length ? '…' : ''}${text.includes(ref) ? '' : ` ${ref}`}`.toWellFormed();
}

async function pageLines({ browser }: ToolContext): Promise<Searched> {
  const { tab } = await browser.ready();
  const page = await capture(tab, browser.host);
  const lines = visibleTexts(withoutSecrets(snapshotLines(page.pieces, Infinity), browser.host));
  const outputOf = (found: string[]) => ({
    pages: [
      pageText(
        page,
        found.map((text) => ({ text })),
      ),
    ],
  });
  return { lines, outputOf };
}

export const grep = tool({
  name: 'grep',
  title: 'search the page',
  replays: false,
  description:
    'The lines of the whole page’s snapshot that match a regular expression (any case). context: lines around. file: as in read.',
  input: z.object({
    pattern: z.string().min(1).max(1000),
    context: z.number().int().min(0).max(20).optional(),
    file: z.string().optional(),
  }),
  essential: true,
  inScript: 'data',
  effect: () => ({ kind: 'read' }),
  async run({ pattern, context: around = 0, file }, context) {
    const { pageBudget } = context;
    const { lines, outputOf } = (await fileLines(file, context)) ?? (await pageLines(context));
    const positions = lineMatcher(pattern, MOST_MATCHES)(lines);
    const matches = lines.flatMap((_, index) => (positions[index]?.length ? index : []));
    if (matches.length === 0) return { note: 'No line matches.' };

    const shown: string[] = [];
    let [next, count, left] = [0, 0, pageBudget - 600];
    for (const match of matches.slice(0, MOST_MATCHES)) {
      const [from, to] = [Math.max(next, match - around), match + around + 1];
      const texts = lines.slice(from, to).map((line, offset) => {
        const found = positions[from + offset];
        return excerptOf(line, found?.length ? found : [0]);
      });
      const text = [...(around > 0 && from > next && count > 0 ? ['--'] : []), ...texts].join('\n');
      if (text.length > left && count > 0) break;
      if (text) shown.push(text.slice(0, Math.max(left, 2 * REACH)));
      left -= text.length + 1;
      next = to;
      count++;
    }
    const total = matches.length === 1 ? 'One line matches' : `${matches.length} lines match`;
    const note = count < matches.length ? `${total}; these are the first ${count}. Narrow the pattern.` : `${total}.`;
    return { note, ...outputOf(shown) };
  },
});
