import { expect, test } from 'vitest';
import { withoutDeadEnds } from './dead-ends.ts';

const step = (page, tool, more = {}) => ({ page, step: { tool, ...more }, hasWritten: false });
const open = (page, url) => step(page, 'navigate', { input: { url } });
const link = (page) => step(page, 'click', { control: { role: 'link' } });
const button = (page) => step(page, 'click', { control: { role: 'button' } });
const back = (page) => step(page, 'history', { input: { action: 'back' } });

test.each([
  ['a link and the way back go', [link('a'), step('b', 'scroll'), back('b'), button('a')], [3]],
  ['a link that leads on and one that leads back go', [link('a'), link('b'), button('a')], [2]],
  ['a button is no wrong turn', [button('a'), back('b'), button('a')], [0, 1, 2]],
  ['a page that comes back by itself is no detour', [link('a'), step('b', 'wait'), button('a')], [0, 1, 2]],
  ['pages that were left for an address go', [open('a', 'b'), step('b', 'search'), open('c', 'd')], [2]],
  ['an address with a query stays', [open('a', 'b?add=1'), open('b', 'c')], [0, 1]],
  ['a link and a wait before an address stay', [link('a'), step('b', 'wait'), open('b', 'c')], [0, 1, 2]],
])('%s', (_name, steps, kept) => {
  const recorded = steps.map((each, seq) => ({ ...each, seq }));
  expect(withoutDeadEnds(recorded).map(({ seq }) => seq)).toEqual(kept);
});
