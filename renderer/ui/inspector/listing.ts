import type { Filter, Outline, View } from '../../../shared/api/inspector.ts';
import { ask } from '../../state/api.ts';
import { useOnScreen } from '../../state/inspector.ts';
import { isFiltering } from './filter-bar.tsx';
import { Rows } from './rows.ts';

/** How much of each message is loaded, and how many pixels are drawn off screen. A long import is skimmed, so it gets less. */
export const OF_A_STEP = { characters: 110_000, overscan: 2000 };
export const OF_AN_IMPORT = { characters: 2500, overscan: 150 };

export interface Listing {
  outline: Outline;
  filter: Filter;
  rows: Rows;
  /** The row to open at. */
  start: number;
}

export async function listingOf(view: View, filter: Filter): Promise<Listing> {
  const isStep = view.upTo !== undefined;
  const [outline, positions] = await Promise.all([
    ask('inspector.outline', view),
    isFiltering(filter) ? ask('inspector.find', { ...view, filter }) : undefined,
  ]);
  const rows = new Rows(view, positions ?? outline.count, (isStep ? OF_A_STEP : OF_AN_IMPORT).characters);
  const start = isStep && !positions ? Math.max(0, Math.min(outline.sent, outline.count - 1)) : 0;
  // An import that has grown keeps its place, so the rows there must not go blank.
  const { first, last } = useOnScreen.getState();
  await Promise.all(
    [start, ...(isStep ? [] : [first, last].map((position) => rows.indexOf(position)))].map((index) =>
      rows.load(index),
    ),
  );
  return { outline, filter, rows, start };
}
