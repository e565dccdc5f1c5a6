import { z } from 'zod';
import type { Effect } from '../../../shared/effect.ts';
import { BadInput } from '../../../shared/problem.ts';
import { focusedTarget, type Target } from '../../browser/target.ts';
import { tool } from '../tool.ts';
import { act, failure, locateJudged, pointing, pointingAt, requireSame, typing } from './act.ts';
import { locateOrFocused } from './fill.ts';
import { Ref, Text } from './inputs.ts';

const MODIFIERS = ['Control', 'Shift', 'Alt', 'Meta'];
const NAMED = [
  ...'Enter Tab Escape Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight'.split(' '),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];
const SPELLINGS = new Map([
  ...[...MODIFIERS, ...NAMED].map((name) => [name.toLowerCase(), name] as const),
  ...['Up', 'Down', 'Left', 'Right'].map((name) => [name.toLowerCase(), `Arrow${name}`] as const),
  ...Object.entries({ ctrl: 'Control', cmd: 'Meta', option: 'Alt', esc: 'Escape', return: 'Enter', space: ' ' }),
]);

function chordOf(given: string): { chord: string; character?: string } {
  const names = given.split(/\+(?!$)/).map((name) => SPELLINGS.get(name.trim().toLowerCase()) ?? (name.trim() || name));
  const key = names.pop() ?? '';
  const isCharacter = /^[ -~]$/.test(key);
  if (!(isCharacter || NAMED.includes(key)) || !names.every((name) => MODIFIERS.includes(name))) {
    throw new BadInput('Give one key, such as Enter, ArrowDown, a or Control+a. For text, use fill or type.');
  }
  // The clipboard would carry text from one site to another, past the gate (P1, P2).
  const isCommand = names.some((name) => name !== 'Shift');
  if ((isCommand && /^[cvx]$/i.test(key)) || (names.includes('Shift') && key === 'Delete')) {
    throw new BadInput('The clipboard cannot be used: put text in with fill or type.');
  }
  return { chord: [...names, key].join('+'), character: isCharacter ? key : undefined };
}

function pressing(target: Target, key: string): Effect {
  const { character } = chordOf(key);
  return character ? typing(target, character) : pointing(target);
}

const unfocusable = failure('That element does not take the focus.');

export const press = tool({
  name: 'press',
  description: 'Press a key, such as Enter, Escape, ArrowDown or Control+a, on an element or where the focus is.',
  input: z.object({ key: Text, ref: Ref.optional() }),
  writes: true,
  effect: async (input, context) => pressing(await locateOrFocused(input, context), input.key),
  async run(input, context, judged) {
    const target = await locateOrFocused(input, context);
    requireSame(pressing(target, input.key), judged);
    return act(context, {
      target,
      async perform(tab, { host }) {
        if (input.ref && !(await target.document.call('focus', target.ref))) return unfocusable;
        if ((await focusedTarget(tab, host)).document !== target.document) return unfocusable;
        await tab.bounded(tab.page.keyboard.press(chordOf(input.key).chord));
      },
    });
  },
});

export const focus = tool({
  name: 'focus',
  description: 'Give an element the focus.',
  input: z.object({ ref: Ref }),
  effect: pointingAt,
  async run(input, context, judged) {
    const target = await locateJudged(input, context, judged);
    return act(context, {
      target,
      perform: async () => ((await target.document.call('focus', target.ref)) ? undefined : unfocusable),
    });
  },
});
