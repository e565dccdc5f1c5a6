import { useEffect, useState } from 'react';
import { messageOf } from '../../shared/problem.ts';

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/** Loads again whenever `load` changes. The last value stays until the next is there, so that views do not flicker. */
export function useLoaded<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    let isCurrent = true;
    load().then(
      (value) => isCurrent && setLoaded({ value }),
      (error) => isCurrent && setLoaded({ error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [load]);
  return loaded;
}
