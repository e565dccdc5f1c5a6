import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Problem } from '../../../shared/problem.ts';
import { capture } from '../../browser/capture.ts';
import { snapshotLines, tidy } from '../../browser/snapshot-lines.ts';
import { type ToolContext, tool } from '../tool.ts';
import { act, failure } from './act.ts';
import { Text } from './inputs.ts';
import { withoutSecrets } from './observe.ts';
import { visibleTexts } from './page-text.ts';

/** Goes by the snapshot, so that waiting cannot be used to guess a secret or hidden text. */
async function shows(text: string, { browser }: ToolContext): Promise<boolean> {
  const { tab } = await browser.ready();
  const { pieces } = await capture(tab, browser.host);
  const lines = visibleTexts(withoutSecrets(snapshotLines(pieces), browser.host));
  return lines.join(' ').toLowerCase().includes(tidy(text).toLowerCase());
}

export const wait = tool({
  name: 'wait',
  title: 'wait',
  description: 'Wait until a text shows (or is gone), or for some seconds. Actions wait for the page by themselves.',
  input: z.object({
    text: Text.optional(),
    gone: z.boolean().optional(),
    seconds: z.number().min(0).max(60).optional(),
  }),
  moves: 'waits',
  effect: () => ({ kind: 'read' }),
  run({ text, gone = false, seconds = text ? 15 : 1 }, context) {
    let isLate = false;
    return act(context, {
      async perform() {
        const { signal } = context;
        if (!text) return sleep(seconds * 1000, undefined, { signal });
        const deadline = performance.now() + seconds * 1000;
        while ((await shows(text, context)) === gone) {
          isLate = performance.now() > deadline;
          if (isLate) return;
          await sleep(150, undefined, { signal });
        }
      },
      // The page goes on while it settles, and the result must agree with what it then shows.
      async verify() {
        if (text && isLate && (await shows(text, context).catch(() => gone)) === gone)
          return failure(`The text ${gone ? 'was still there' : 'had not come'} after ${seconds} s.`);
      },
    });
  },
});

export const handOver = tool({
  name: 'hand_over',
  title: 'hand the browser over',
  needsUser: true,
  description: 'Give the user the browser, for a human check or a sign-in. Returns a snapshot when they hand it back.',
  input: z.object({ reason: z.string() }),
  essential: true,
  effect: () => ({ kind: 'read' }),
  async run({ reason }, context) {
    const { tab } = await context.browser.ready();
    if (tab.url === 'about:blank' && !tab.watch.site)
      throw new Problem('No page is open, so there is nothing to hand over: navigate first.');
    await context.handOver(reason);
    return act(context, { perform: async () => ({ note: 'The user has handed the browser back.' }), isWhole: true });
  },
});
