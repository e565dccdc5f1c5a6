import { create } from 'zustand';
import type { BrowserUse } from '../../shared/api/browser.ts';
import { ask, on, onOpen } from './api.ts';
import { showSettings } from './place.ts';
import { attempt } from './toast.ts';

export const useBrowsers = create<BrowserUse>(() => ({ limit: 0, working: [], waiting: [] }));

/** Its place in the queue for browsers, counted from 1, or 0 if it is not waiting. */
export const usePlaceInQueue = (id?: string): number =>
  useBrowsers(({ waiting }) => waiting.findIndex((each) => each.id === id) + 1);

/** Set when the user follows a link to the limit, whose field is far down its page and so takes the focus. */
export const useIsLimitSought = create(() => false);

export function showLimit(): void {
  useIsLimitSought.setState(true);
  showSettings('sites');
}

onOpen(() => attempt(ask('browser.queue').then((use) => useBrowsers.setState(use))));
on('browsers', (use) => useBrowsers.setState(use));
