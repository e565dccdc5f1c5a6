import { type RefObject, useEffect, useEffectEvent, useState } from 'react';
import { ask } from '../../state/api.ts';
import { useInspector, useOnScreen } from '../../state/inspector.ts';
import { attempt } from '../../state/toast.ts';
import type { Listing } from './listing.ts';
import type { Target } from './message-card.tsx';
import { focusOn, marksIn, reveal, whenSettled } from './reveal.ts';
import { useKeys } from './use-keys.ts';

interface List {
  listing?: Listing;
  /** Of the selected step. The listing may still be that of the step before. */
  upTo?: number;
  box: RefObject<HTMLElement | null>;
  unfold(key: number | 'tools'): void;
}

interface Navigation {
  target?: Target;
  soughtTool?: string;
  /** Goes up whenever the list must be remounted to reach its target. */
  remounts: number;
  /** To the next or the previous mark. */
  jump(from: Listing, way: 1 | -1): Promise<void>;
}

/** Takes the user to a message: one that another pane asks for, the next one by J and K, or the next with a mark. */
export function useNavigation({ listing, upTo, box, unfold }: List): Navigation {
  const filter = useInspector((state) => state.filter);
  const sought = useInspector((state) => (state.soughtStep === undefined ? state.sought : undefined));
  const [soughtTool, setSoughtTool] = useState<string>();

  const [goal, setGoal] = useState<Target & { listing: Listing; count: number }>();
  const target =
    goal?.listing.rows.view.upTo === listing?.rows.view.upTo && goal?.listing.filter === listing?.filter
      ? goal
      : undefined;

  /** To reach an unrendered row, the list is remounted at it: scrolling would miss as rows get measured. */
  async function goTo(to: Listing, { arrive, ...place }: Target, isSettled = true): Promise<void> {
    await to.rows.load(to.rows.indexOf(place.position));
    const isDrawn = isSettled && document.querySelector(`[aria-label="Messages"] [data-position="${place.position}"]`);
    let hasArrived = false;
    // A card may be unmounted before it has settled, and come back.
    const once: Target['arrive'] = (card, hit) => {
      if (hasArrived) return;
      whenSettled(card, () => {
        if (!hasArrived) arrive(card, hit);
        hasArrived = true;
      });
    };
    unfold(place.position);
    setGoal((last) => ({ ...place, arrive: once, listing: to, count: (last?.count ?? 0) + (isDrawn ? 0 : 1) }));
  }

  async function jump(from: Listing, way: 1 | -1): Promise<void> {
    const card = document.activeElement?.closest<HTMLElement>('[data-position]');
    const marks = marksIn(card);
    const next = marks[marks.indexOf(document.activeElement as HTMLElement) + way];
    if (next) return focusOn(next);
    const marked = await ask('inspector.find', {
      ...from.rows.view,
      filter: { ...from.filter, mark: from.filter.mark ?? 'any' },
    });
    const here = Number(card?.dataset.position ?? target?.position);
    const ordered = way === 1 ? marked : marked.toReversed();
    const position = ordered.find((other) => (other - here) * way > 0) ?? ordered[0];
    if (position === undefined) return;
    await goTo(from, {
      position,
      arrive: (goal) => focusOn(marksIn(goal).at(way === 1 ? 0 : -1) ?? goal.querySelector('button')),
    });
  }

  const seek = useEffectEvent(async (within: Listing, place: NonNullable<typeof sought>) => {
    useInspector.setState({ sought: undefined });
    setSoughtTool('tool' in place ? place.tool : undefined);
    if ('seq' in place) {
      const [position] = await ask('inspector.find', { ...within.rows.view, filter: { seqs: [place.seq] } });
      // The step may have just changed, and its list still be scrolling to where it opens.
      if (position !== undefined) await goTo(within, { position, words: place.words, arrive: reveal }, false);
    } else if (place.tool === undefined) await goTo(within, { position: place.position, arrive: reveal });
    else {
      unfold('tools');
      setGoal((last) => ({ position: 0, arrive() {}, listing: within, count: (last?.count ?? 0) + 1 }));
    }
  });
  useEffect(() => {
    if (sought && listing?.filter === filter && listing.rows.view.upTo === upTo) attempt(seek(listing, sought));
  }, [sought, listing, filter, upTo]);

  async function move(from: Listing, way: 1 | -1): Promise<void> {
    const focused = document.activeElement?.closest<HTMLElement>('[data-position]')?.dataset.position;
    const index = focused ? from.rows.indexOf(Number(focused)) + way : from.rows.indexOf(useOnScreen.getState().first);
    if (index < 0 || index >= from.rows.count) return;
    const position = from.rows.positionAt(index);
    const heading = box.current?.querySelector<HTMLElement>(`[data-position="${position}"] > button`);
    if (heading) focusOn(heading);
    else await goTo(from, { position, arrive: (card) => focusOn(card.querySelector('button')) });
  }
  useKeys({ j: () => listing && attempt(move(listing, 1)), k: () => listing && attempt(move(listing, -1)) });

  return { target, soughtTool, remounts: goal?.count ?? 0, jump };
}
