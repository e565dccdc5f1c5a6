import type { KeyboardEvent } from 'react';

const LEAPS = { PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
const MOVES: Record<'vertical' | 'horizontal', Record<string, number>> = {
  vertical: { ArrowUp: -1, ArrowDown: 1, ...LEAPS },
  horizontal: { ArrowLeft: -1, ArrowRight: 1, ...LEAPS },
};

/** The key handler of a slider. `move` must clamp its distance, which may be infinite. */
export const sliderKeys =
  (orientation: keyof typeof MOVES, move: (by: number) => void) =>
  (event: KeyboardEvent): void => {
    const by = MOVES[orientation][event.key];
    if (!by) return;
    event.preventDefault();
    move(by);
  };
