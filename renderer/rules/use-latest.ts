import { useCallback, useRef } from 'react';
import { type Loaded, useLoaded } from '../ui/use-loaded.ts';

/** Like `useLoaded`, with one load at a time: keystrokes during a slow one add up to a single load after it. */
export function useLatest<Value>(load: () => Promise<Value>): Loaded<Value | undefined> {
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  return useLoaded(
    useCallback(() => {
      const turn: Promise<Value | undefined> = queue.current
        .catch(() => {})
        .then(() => (queue.current === turn ? load() : undefined));
      queue.current = turn;
      return turn;
    }, [load]),
  );
}
