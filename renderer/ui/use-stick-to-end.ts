import { useMemo } from 'react';

const NEAR_END = 40;

interface Sticking {
  scrollerRef(element: HTMLElement | Window | null): void;
  totalListHeightChanged(): void;
}

/** Props that keep a virtual list at its end while rows grow or its pane shrinks, until the user scrolls up. */
export function useStickToEnd(): Sticking {
  return useMemo(() => {
    let scroller: HTMLElement | undefined;
    let [isStuck, lastTop] = [true, 0];
    const stick = (): void => {
      if (isStuck && scroller) scroller.scrollTop = scroller.scrollHeight;
    };
    const onScroll = (): void => {
      if (!scroller) return;
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      isStuck = scrollHeight - scrollTop - clientHeight < NEAR_END || (isStuck && scrollTop >= lastTop);
      lastTop = scrollTop;
    };
    const resizes = new ResizeObserver(stick);
    return {
      scrollerRef(element) {
        resizes.disconnect();
        scroller = element instanceof HTMLElement ? element : undefined;
        scroller?.addEventListener('scroll', onScroll);
        if (scroller) resizes.observe(scroller);
      },
      totalListHeightChanged: () => requestAnimationFrame(stick),
    };
  }, []);
}
