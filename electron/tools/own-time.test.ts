import { expect, test } from 'vitest';
import { ownTime } from './own-time.ts';

const asked = (from, to) => [
  { type: 'verdict', time: from },
  { type: 'answer', question: 2, time: to },
];
const paused = (cause, from, to) => [
  { type: 'paused', cause, time: from },
  { type: 'resumed', time: to },
];

test.each([
  ['no wait', 'click', [], 9000],
  ['a question', 'click', asked(1010, 9970), 40],
  ['diagnosis', 'click', [{ type: 'diagnosis', time: 6000, ms: 4000 }], 5000],
  ['a hand-over', 'hand_over', paused('hand-over', 1000, 9900), 100],
  ['a pause that does not hold it', 'wait', paused('user', 2000, 5000), 9000],
  ['a script that is paused while it asks', 'run', [...asked(2000, 6000), ...paused('user', 3000, 8000)], 3000],
])("a call's own time, with %s", (_name, tool, later, ms) => {
  const call = { type: 'call', tool, seq: 1, time: 1000 };
  expect(ownTime(call, [call, ...later], tool === 'run', 10_000)).toBe(ms);
});
