import type { KeyboardEvent as ReactKeyboardEvent } from 'react';

/** The container that was given the focus when the focused control was removed. */
let resting: HTMLElement | undefined;

/** Whether the focus is nowhere that the user chose. */
export const isFocusLost = (): boolean =>
  document.activeElement === document.body || document.activeElement === resting;

/** When the focused control is removed, as a card is once it is answered, the focus stays in that part of the window. */
export function keepFocusNearby(): void {
  let last: { control: Element; parts: HTMLElement[] } | undefined;
  addEventListener('focusin', (event) => {
    const path = event.composedPath().filter((node) => node instanceof HTMLElement);
    const [control] = path;
    if (control !== resting) resting = undefined;
    last = control && {
      control,
      parts: path.filter((node) => node.matches('.task-foot, section.pane, [role="tabpanel"], main')),
    };
  });
  addEventListener('pointerdown', ({ target }) => {
    if (!last?.control.contains(target as Node)) last = undefined;
  });
  new MutationObserver(() => {
    if (!last || last.control.isConnected || document.activeElement !== document.body) return;
    resting = last.parts.find((part) => part.isConnected);
    last = undefined;
    if (resting && !resting.hasAttribute('tabindex')) resting.tabIndex = -1;
    resting?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

/** Notes where the focus is, and gives a function that puts it back. A menu's item stands for the menu's button. */
export function noteFocus(): () => void {
  const menu = document.activeElement?.closest('[role="menu"]')?.getAttribute('aria-labelledby');
  const element = menu ? document.getElementById(menu) : document.activeElement;
  return () => {
    if (element instanceof HTMLElement && isFocusLost()) element.focus({ preventScroll: true });
  };
}

/** F6 and Shift+F6 go round the parts of the window. */
export function cyclePanes(event: KeyboardEvent): void {
  if (event.key !== 'F6' || document.querySelector('.dialog')) return;
  event.preventDefault();
  const panes = [...document.querySelectorAll<HTMLElement>('.rail, section.pane, .task-foot, .settings > *')].filter(
    (pane) => pane.checkVisibility() && !pane.querySelector('section.pane'),
  );
  const here = panes.findLastIndex((pane) => pane.contains(document.activeElement));
  const next = panes.at(event.shiftKey ? Math.max(here, 0) - 1 : (here + 1) % panes.length);
  if (!next) return;
  if (!next.hasAttribute('tabindex')) next.tabIndex = -1;
  next.focus();
}

/** For the control that stands for a row of `ROWS`. */
export const ROW = { 'data-row': '', tabIndex: -1 };

/** For a long list's scroller: the list is one stop for Tab, and the arrows go from row to row. */
export const ROWS = {
  tabIndex: 0,
  onKeyDown(event: ReactKeyboardEvent<HTMLElement>): void {
    const { key, target, currentTarget: list } = event;
    const way = { ArrowUp: -1, ArrowDown: 1 }[key];
    const rows = [...list.querySelectorAll<HTMLElement>('[data-row]')];
    const here = rows.indexOf(target as HTMLElement);
    if (!way || (here === -1 && target !== list)) return;
    const { top } = list.getBoundingClientRect();
    const next =
      target === list
        ? (rows.find((row) => row.closest('[aria-current="true"]')) ??
          rows.find((row) => row.getBoundingClientRect().top >= top))
        : rows[here + way];
    if (!next) return;
    event.preventDefault();
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: 'nearest' });
  },
};
