import { expect, test } from 'vitest';
import { temporaryHome } from './home.fixture.ts';
import { readWindowState, saveWindowState } from './window-state.ts';

const LAPTOP = { x: 0, y: 0, width: 1440, height: 900 };
const MONITOR = { x: 1440, y: 0, width: 1920, height: 1080 };

test('the window comes back where it was, unless that display has gone', () => {
  const home = temporaryHome();
  const state = { bounds: { x: 1600, y: 40, width: 1200, height: 800 }, isMaximized: true };
  saveWindowState(home, state);
  expect(readWindowState(home, [LAPTOP, MONITOR])).toEqual(state);
  expect(readWindowState(home, [LAPTOP]).bounds).toEqual({ width: 1200, height: 800 });
});
