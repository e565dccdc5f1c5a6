import { isDeepStrictEqual } from 'node:util';
import type { Recorded } from '../../conversation/drivers/workflow/recorded-steps.ts';
import { browserToolNamed } from '../../tools/browser/index.ts';
import type { Tool } from '../../tools/tool.ts';

const movesOf = ({ step }: Recorded): Tool['moves'] => browserToolNamed(step.tool)?.moves;

/** Whether a step only moves about. One that wrote, or opened an address with a query, may have left something behind. */
function onlyLooks(recorded: Recorded): boolean {
  const [moves, { control, input }] = [movesOf(recorded), recorded.step];
  if (!moves || recorded.hasWritten) return false;
  return moves === 'by-link' ? control?.role === 'link' : !String(input?.url).includes('?');
}

/** Where the detour that ends just before `next` began: it only looked, and came back to the page that it left. */
function detourStart(kept: Recorded[], next: Recorded): number | undefined {
  const last = kept.at(-1);
  if (!next.page || !last || last.page === next.page) return undefined;
  const start = kept.findLastIndex(({ page }) => page === next.page);
  const detour = kept.slice(start);
  // A link that is followed by going back was a wrong turn. One that leads back by itself may have been an action.
  const wentBack = movesOf(last) === 'any-page' || (movesOf(last) === 'by-link' && detour.length > 1);
  return start !== -1 && wentBack && detour.every(onlyLooks) ? start : undefined;
}

/** Drops wrong turns, pages that were left for another address, and text that was typed over. */
export function withoutDeadEnds(recorded: Recorded[]): Recorded[] {
  const kept: Recorded[] = [];
  for (const next of recorded) {
    const { tool, input, control } = next.step;
    if (tool === 'tabs' && input?.action === 'list') continue;
    kept.length = detourStart(kept, next) ?? kept.length;
    const isWasted = (last: Recorded): boolean => {
      if (tool === 'navigate') return onlyLooks(last) && movesOf(last) !== 'by-link' && movesOf(last) !== 'waits';
      const isTypedOver = tool === 'fill' && last.step.tool === 'fill' && !input?.replace && !last.step.input?.submit;
      return isTypedOver && !last.hasWritten && isDeepStrictEqual(last.step.control, control);
    };
    // Going back later would land on a page that is no longer in the history.
    const needsHistory =
      tool === 'navigate' &&
      recorded.some(
        ({ step, seq }) =>
          seq > next.seq &&
          step.tool === 'history' &&
          step.input?.action === 'back' &&
          recorded.findLast((other) => other.seq < seq) === next,
      );
    for (let last = kept.at(-1); last && !needsHistory && isWasted(last); last = kept.at(-1)) kept.pop();
    kept.push(next);
  }
  return kept;
}
