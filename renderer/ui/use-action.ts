import { useState } from 'react';
import { messageOf } from '../../shared/problem.ts';

interface Action {
  isBusy: boolean;
  error?: string;
  run(work: () => Promise<unknown>): void;
  forget(): void;
}

/** Tracks an action of a form, whose failure is shown in the form itself. */
export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  const run = (work: () => Promise<unknown>): void => {
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error) => setState({ isBusy: false, error: messageOf(error) }),
    );
  };
  return { ...state, run, forget: () => setState(({ isBusy }) => ({ isBusy })) };
}
