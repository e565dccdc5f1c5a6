import { z } from 'zod';
import { Problem } from '../../../shared/problem.ts';
import type { Point } from '../../browser/page/pieces.ts';
import type { Tab } from '../../browser/tab.ts';
import { pointOn, type Target } from '../../browser/target.ts';
import { type ToolContext, type ToolOutput, tool } from '../tool.ts';
import { type Action, act, failure, locateJudged, pointing, pointingAt } from './act.ts';
import { answerDialog, answerEffect } from './dialog.ts';
import { bareRef, locate, type Place, place, Ref, Text } from './inputs.ts';
import { stepPicture } from './pictures.ts';

const FRAME_TRIES = 20;

async function moveTo({ x, y }: Point, { document }: Target, tab: Tab): Promise<void> {
  await tab.bounded(tab.page.mouse.move(x, y));
  // Until a new frame has been drawn, input goes to the page around it. The pointer's arrival shows that it has been.
  for (let tries = FRAME_TRIES; document.place.owner && tries > 0 && !(await document.call('isHovered')); tries--) {
    await document.call('nextFrame');
    await tab.bounded(tab.page.mouse.move(x, y));
  }
}

export async function clickOn(target: Target, tab: Tab, { browser }: ToolContext, how = {}): Promise<void> {
  let point = await pointOn(target, browser.host);
  const { touch } = tab.watch;
  if (touch && browser.receiptPicture.isWanted?.())
    browser.receiptPicture.last = { cause: touch.cause, jpeg: await stepPicture(browser, { outlined: [target.ref] }) };
  // The pointer's arrival can move things, and the press would then land on a neighbour.
  for (let tries = 0; tries < 3; tries++) {
    await moveTo(point, target, tab);
    // What covers it only on hover is meant to take the click.
    const now = await pointOn(target, browser.host).catch(() => point);
    if (now.x === point.x && now.y === point.y) break;
    point = now;
  }
  if (touch && !target.document.place.owner) {
    touch.box = await target.document.call('boxOf', target.ref).catch(() => undefined);
  }
  if (touch) touch.at = performance.now();
  await tab.bounded(tab.page.mouse.click(point.x, point.y, how));
}

/** Notes how the target looks now, and gives the function that tells how it has changed since. */
function watchLook({ document, ref }: Target): Action['unseenChange'] {
  document.call('noteLook', ref).catch(() => {});
  return async () => {
    const change = await document.call('changeOfLook');
    return change ? { note: `The page’s text is as before, but the element changed: ${change}.` } : undefined;
  };
}

function dialogAnswerOf({ ref }: Place): { accept: boolean } | undefined {
  const button = ref && bareRef(ref);
  return button === 'ok' || button === 'cancel' ? { accept: button === 'ok' } : undefined;
}

export const click = tool({
  name: 'click',
  title: 'click',
  description: 'Click an element by its ref, by the text that it shows, or at x and y. Returns what changed.',
  input: z.object({ ...place, text: Text.optional(), how: z.enum(['single', 'double', 'triple', 'right']).optional() }),
  essential: true,
  moves: 'by-link',
  text: 'aim',
  async effect(input, context) {
    const answer = dialogAnswerOf(input);
    return answer ? answerEffect(answer, context) : pointingAt({ ...input, shows: input.text }, context);
  },
  async run(input, context, judged) {
    const answer = dialogAnswerOf(input);
    if (answer) return answerDialog(answer, context, judged);
    const target = await locateJudged({ ...input, shows: input.text }, context, judged);
    // Its list would open outside the page, where neither a snapshot nor a click reaches.
    if (target.identity.isSelect) return { note: 'That is a list: choose one of its options with fill or select.' };
    const how = {
      clickCount: input.how === 'triple' ? 3 : input.how === 'double' ? 2 : 1,
      button: input.how === 'right' ? 'right' : 'left',
    };
    return act(context, {
      target,
      unseenChange: watchLook(target),
      perform: (tab) => clickOn(target, tab, context, how),
    });
  },
});

export const hover = tool({
  name: 'hover',
  title: 'hover',
  description: 'Move the pointer over an element, a text, or to x and y. Rows may show their buttons only then.',
  input: z.object({ ...place, text: Text.optional() }),
  moves: 'onward',
  text: 'aim',
  effect: (input, context) => pointingAt({ ...input, shows: input.text }, context),
  async run(input, context, judged) {
    const target = await locateJudged({ ...input, shows: input.text }, context, judged);
    return act(context, {
      target,
      async perform(tab, { host }) {
        const { x, y } = await pointOn(target, host);
        await tab.bounded(tab.page.mouse.move(x, y));
      },
    });
  },
});

export async function setChecked(target: Target, checked: boolean, context: ToolContext): Promise<ToolOutput> {
  if (target.identity.isChecked === checked) return { note: `It was ${checked ? 'ticked' : 'unticked'} already.` };
  return act(context, {
    target,
    perform: (tab) => clickOn(target, tab, context),
    async verify() {
      const { isChecked } = await target.document.call('identify', target.ref);
      if (isChecked !== checked) return failure(`The page left it ${isChecked ? 'ticked' : 'unticked'}.`);
    },
  });
}

export const check = tool({
  name: 'check',
  title: 'tick or untick',
  description: 'Tick a checkbox, radio button or switch, or untick it with checked=false.',
  input: z.object({ ref: Ref, checked: z.boolean().optional() }),
  effect: pointingAt,
  async run({ ref, checked = true }, context, judged) {
    const target = await locateJudged({ ref }, context, judged);
    if (!target.identity.isCheckable) throw new Problem('That element cannot be ticked: use click.');
    return setChecked(target, checked, context);
  },
});

export const drag = tool({
  name: 'drag',
  title: 'drag',
  description: 'Drag from an element (or x, y) to another (or to_x, to_y), or by_x and by_y pixels from there.',
  input: z.object({ ...place, to_ref: place.ref, to_x: place.x, to_y: place.y, by_x: place.x, by_y: place.y }),
  writes: true,
  effect: pointingAt,
  async run(input, context, judged) {
    const target = await locateJudged(input, context, judged);
    const { to_ref: ref, to_x: x, to_y: y, by_x: byX, by_y: byY } = input;
    const isRelative = !ref && x === undefined && (byX ?? byY) !== undefined;
    const goal = isRelative ? target : await locate({ ref, x, y }, context);
    // Selected text goes where it is dropped, past the gate (P1, P2).
    if (goal.document !== target.document) throw new Problem('A drag must start and end in the same frame.');
    return act(context, {
      target,
      unseenChange: watchLook(target),
      async perform(tab, { host }) {
        const { mouse } = tab.page;
        const aim = await pointOn(goal, host);
        const from = await pointOn(target, host);
        await tab.bounded(mouse.move(from.x, from.y).then(() => mouse.down()));
        try {
          // A drag begins only after some pixels. They go the way of the rest, or a drawn line would bend.
          const angle = isRelative ? Math.atan2(byY ?? 0, byX ?? 0) : Math.atan2(aim.y - from.y, aim.x - from.x);
          await tab.bounded(mouse.move(from.x + 9 * Math.cos(angle), from.y + 9 * Math.sin(angle), { steps: 2 }));
          const end = isRelative ? from : await pointOn(goal, host, { isDrop: true });
          // A list that is sorted by dragging makes room only once the pointer is past the middle of an item.
          const beyond = (axis: 'x' | 'y'): number =>
            ref && Math.abs(end[axis] - from[axis]) > 8 ? 2 * Math.sign(end[axis] - from[axis]) : 0;
          const to = { x: end.x + (byX ?? beyond('x')), y: end.y + (byY ?? beyond('y')) };
          await tab.bounded(mouse.move(to.x, to.y, { steps: 6 }).then(() => mouse.move(to.x, to.y)));
          if ((await locate(to, context)).document !== target.document) await tab.page.keyboard.press('Escape');
        } finally {
          await tab.bounded(mouse.up());
        }
      },
    });
  },
});

const DIRECTIONS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;

async function scrolled(
  input: Place,
  context: ToolContext,
): Promise<Pick<Target, 'document' | 'element'> & { ref: string | null }> {
  if (input.ref || input.x !== undefined) return locate(input, context);
  const { tab } = await context.browser.ready();
  return { document: await tab.documents.main(), element: 'the page', ref: null };
}

export const scroll = tool({
  name: 'scroll',
  title: 'scroll',
  description: 'Scroll the page, or the pane around an element. Needed only to load more or before a screenshot.',
  input: z.object({
    direction: z.enum(['down', 'up', 'left', 'right', 'top', 'bottom']).optional(),
    screens: z.number().min(0.1).max(100).optional(),
    ...place,
  }),
  moves: 'onward',
  effect: async (input, context) => pointing(await scrolled(input, context)),
  async run({ direction = 'down', screens = 1, ...input }, context) {
    const target = await scrolled(input, context);
    const isToEnd = direction === 'top' || direction === 'bottom';
    const [x, y] = DIRECTIONS[isToEnd ? (direction === 'top' ? 'up' : 'down') : direction];
    const far = isToEnd ? 10_000 : screens;
    return act(context, {
      target,
      async perform() {
        const { moved, percent } = await target.document.call('scroll', target.ref, x * far, y * far);
        await target.document.call('nextFrame');
        return { note: moved ? `Scrolled to ${percent}%.` : 'It scrolls no further that way.' };
      },
    });
  },
});
