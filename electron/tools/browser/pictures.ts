import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { Problem } from '../../../shared/problem.ts';
import type { Capture } from '../../browser/capture.ts';
import { claimFile, describeFile } from '../../browser/downloads.ts';
import type { Tab } from '../../browser/tab.ts';
import { type ToolContext, tool } from '../tool.ts';
import { exposureOf } from './exposure.ts';
import { said } from './observe.ts';
import { pageText } from './page-text.ts';

const TALLEST = 6000;

/** Looks before and after, because the page may change while it is drawn. */
async function withoutSecret(
  what: string,
  { browser }: ToolContext,
  draw: (tab: Tab) => Promise<Buffer>,
): Promise<{ bytes: Buffer; page: Capture }> {
  const { tab } = await browser.ready();
  const inspect = async (): Promise<Capture> => {
    const { page, isSecret } = await exposureOf(tab, browser.host);
    if (isSecret)
      throw new Problem(`The ${what} is withheld, because this page may show a secret: use snapshot or read.`);
    return page;
  };
  await inspect();
  const bytes = await tab.bounded(draw(tab));
  return { bytes, page: await inspect() };
}

export const screenshot = tool({
  name: 'screenshot',
  description: 'A picture of the viewport, whose pixels are the x and y of other tools, or of the full page.',
  input: z.object({ full_page: z.boolean().optional() }),
  needsVision: true,
  essential: true,
  effect: () => ({ kind: 'read' }),
  async run({ full_page: fullPage }, context) {
    const { bytes, page } = await withoutSecret('screenshot', context, ({ page }) => {
      const clip = fullPage ? { x: 0, y: 0, width: page.viewportSize()?.width ?? TALLEST, height: TALLEST } : undefined;
      return page.screenshot({ type: 'jpeg', quality: 70, caret: 'initial', fullPage, clip });
    });
    return { image: { mediaType: 'image/jpeg', bytes }, pages: [pageText({ ...page, links: [] }, [])] };
  },
});

export const pdf = tool({
  name: 'pdf',
  description: 'Save the page as a PDF in the downloads folder.',
  input: z.object({}),
  writes: true,
  effect: () => ({ kind: 'read' }),
  async run(_, context) {
    const { host } = context.browser;
    const { bytes, page } = await withoutSecret('PDF', context, (tab) => tab.page.pdf({ printBackground: true }));
    const path = await claimFile(host.downloads, `${page.title.trim() || 'page'}.pdf`);
    await writeFile(path, bytes);
    return { pages: [said(host, page.url, `Saved ${await describeFile(path)}`)] };
  },
});
