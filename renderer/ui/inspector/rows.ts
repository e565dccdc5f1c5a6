import { startTransition, useEffect, useReducer } from 'react';
import type { Row, View } from '../../../shared/api/inspector.ts';
import { ask } from '../../state/api.ts';
import { attempt } from '../../state/toast.ts';

const PAGE = 10;
const MAX_PAGES = 64;

/** The messages of a list, fetched a page at a time as they come near the screen. */
export class Rows {
  readonly view: View;
  readonly count: number;
  readonly #positions: number[] | undefined;
  readonly #limit: number | undefined;
  readonly #pages = new Map<number, { loading: Promise<unknown>; rows?: Row[] }>();

  /** `shown` is how many there are, or the positions of those that pass a filter. */
  constructor(view: View, shown: number | number[], limit?: number) {
    this.view = view;
    this.count = Array.isArray(shown) ? shown.length : shown;
    this.#positions = Array.isArray(shown) ? shown : undefined;
    this.#limit = limit;
  }

  positionAt(index: number): number {
    return this.#positions?.[index] ?? index;
  }

  indexOf(position: number): number {
    return this.#positions?.indexOf(position) ?? position;
  }

  at(index: number): Row | undefined {
    return this.#pages.get(Math.floor(index / PAGE))?.rows?.[index % PAGE];
  }

  /** Also loads the pages on either side, so that a row has its true height by the time that it is scrolled to. */
  load(index: number): Promise<unknown> {
    const pages = [0, 1, -1].map((offset) => Math.floor(index / PAGE) + offset);
    return Promise.all(
      pages.filter((page) => page >= 0 && page * PAGE < this.count).map((page) => this.#loadPage(page)),
    );
  }

  #loadPage(number: number): Promise<unknown> {
    const known = this.#pages.get(number);
    if (known) return known.loading;
    const length = Math.min(PAGE, this.count - number * PAGE);
    const positions = Array.from({ length }, (_, at) => this.positionAt(number * PAGE + at));
    const page = {
      loading: ask('inspector.rows', { ...this.view, positions, limit: this.#limit }).then((rows) =>
        Object.assign(page, { rows }),
      ),
    } as { loading: Promise<unknown> };
    this.#pages.set(number, page);
    if (this.#pages.size > MAX_PAGES) this.#pages.delete(this.#pages.keys().next().value ?? number);
    return page.loading;
  }
}

export function useRow(rows: Rows, index: number): Row | undefined {
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  const row = rows.at(index);
  const isMissing = !row;
  useEffect(
    () => attempt(rows.load(index).then(() => isMissing && startTransition(refresh))),
    [rows, index, isMissing],
  );
  return row;
}
