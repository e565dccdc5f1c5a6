import { own, parentOf } from './elements.ts';
import { hasEditContext } from './fields.ts';

/**
 * Code editors and terminals draw their text themselves, and take the keys through a field that cannot be seen. Gives
 * the pane that such a field serves. A trap for robots lies off the page or out of the tab order, and has none.
 */
export function paneOf(field: Element): Element | undefined {
  if (field instanceof HTMLFormElement) return undefined;
  const takesKeys = field.matches('textarea,[role=textbox]:not(input)') || hasEditContext(field);
  if (!takesKeys || field.matches('[tabindex="-1"],[aria-hidden=true]')) return undefined;
  if (!field.checkVisibility({ visibilityProperty: true })) return undefined;
  let isFloating = false;
  let isUnseen = false;
  for (let at: Element | null = field, steps = 0; at && at !== document.body && steps < 4; at = parentOf(at), steps++) {
    const { position, opacity } = getComputedStyle(at);
    const { width, height } = own(at).getBoundingClientRect();
    const isPane = width >= 60 && height >= 14 && opacity !== '0';
    if (isPane && isUnseen) return isFloating && position !== 'static' ? at : undefined;
    if (isPane && steps > 0) return undefined;
    isUnseen ||= !isPane;
    isFloating ||= position === 'absolute' || position === 'fixed';
  }
  return undefined;
}

/** Editors draw a long text in part, and fill the rest with a tall, empty block. */
export const hasGaps = (editor: Element): boolean =>
  [...editor.children].some(
    (line) => !line.firstChild && !line.matches('img,hr,video,iframe') && line.clientHeight > 200,
  );

/** The line numbers beside an editor's text. */
export const isGutter = (element: Element): boolean =>
  element.ariaHidden === 'true' &&
  element.clientWidth < 120 &&
  element.clientHeight > 60 &&
  /^\d[\d\s›⌄]+$/.test(element.textContent.trim());
