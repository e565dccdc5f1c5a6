import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../shared/problem.ts';
import { useConnection } from '../state/api.ts';

interface Page<Item, Place> {
  items: Item[];
  /** Where the following page begins, if there is one. */
  next?: Place;
}

/** A fresh first page, and after it what had been loaded beyond its end. */
function refreshed<Item, Value extends Page<Item, unknown>>(
  old: Value,
  fresh: Value,
  keyOf: (item: Item) => string | number,
): Value {
  const last = fresh.items.at(-1);
  const at = fresh.next && last ? old.items.findIndex((item) => keyOf(item) === keyOf(last)) : -1;
  return at === -1 ? fresh : { ...fresh, items: [...fresh.items, ...old.items.slice(at + 1)], next: old.next };
}

/**
 * A list that is loaded a page at a time. It starts anew when `load` changes, and its first page is loaded again when
 * `version` does. One request is under way at a time, and the last value stays until the next is there.
 */
export function usePages<Value extends Page<Value['items'][number], unknown>>(
  load: (after?: Value['next']) => Promise<Value>,
  keyOf: (item: Value['items'][number]) => string | number,
  version: unknown,
): { value?: Value; error?: string; loadMore(): void } {
  const [loaded, setLoaded] = useState<{ value?: Value; error?: string }>({});
  const isLost = useConnection(({ state }) => state === 'lost');
  const want = useRef<(what: 'first' | 'more') => void>(undefined);
  useEffect(() => {
    if (isLost) return;
    const wanted = new Set<'first' | 'more'>();
    let [isCurrent, isBusy, value] = [true, false, undefined as Value | undefined];
    async function step(what: 'first' | 'more'): Promise<void> {
      if (what === 'more' && !value?.next) return;
      const page = await load(what === 'more' ? value?.next : undefined);
      if (!value) value = page;
      else
        value = what === 'more' ? { ...page, items: [...value.items, ...page.items] } : refreshed(value, page, keyOf);
      if (isCurrent) setLoaded({ value });
    }
    want.current = async (what) => {
      wanted.add(what);
      if (isBusy) return;
      isBusy = true;
      for (const next of wanted) {
        wanted.delete(next);
        if (isCurrent) await step(next).catch((error) => isCurrent && setLoaded({ error: messageOf(error) }));
      }
      isBusy = false;
    };
    return () => {
      isCurrent = false;
    };
  }, [load, keyOf, isLost]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these calls for the first page
  useEffect(() => void want.current?.('first'), [load, keyOf, isLost, version]);
  return { ...loaded, loadMore: () => want.current?.('more') };
}
