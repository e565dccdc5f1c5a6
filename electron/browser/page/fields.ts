import { elementOf, focused, isWithin } from './elements.ts';

/**
 * How an element takes text. A `code` editor keeps its text to itself and draws only some lines, so it is reached
 * through its commands and clipboard events. A `rich` one has all its text in the document.
 */
export type FieldKind = 'input' | 'textarea' | 'rich' | 'code';

const NOT_TEXT = /^(checkbox|radio|file|submit|button|reset|image|hidden)$/;

export const isTextInput = (element: Element | null): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_TEXT.test(element.type));

export const hasEditContext = (element: Element): boolean => 'editContext' in element && element.editContext !== null;

export const isEditable = (element: Element): boolean =>
  isTextInput(element) || hasEditContext(element) || (element instanceof HTMLElement && element.isContentEditable);

/** A widget often wraps the field that takes its text. */
export function fieldOf(ref: string): HTMLElement {
  const element = elementOf(ref) as HTMLElement;
  // An editor with an EditContext keeps a spare textarea beside it, for input methods.
  if (element.matches('textarea[aria-hidden=true]'))
    return ([...(element.parentElement?.children ?? [])].find(hasEditContext) as HTMLElement | undefined) ?? element;
  if (isEditable(element)) return element;
  const inner = [...element.querySelectorAll<HTMLElement>('*')].filter(isEditable);
  return inner.find((field) => field.checkVisibility()) ?? element;
}

/** Whether a textarea is only there to catch the keys for text that is drawn elsewhere. */
function isConcealed(field: Element): boolean {
  const { opacity, color } = getComputedStyle(field);
  const { width, height } = field.getBoundingClientRect();
  const holder = field.parentElement;
  const isClipped = holder !== null && holder.clientHeight <= 1 && getComputedStyle(holder).overflow === 'hidden';
  return Math.min(width, height) <= 2 || isClipped || opacity === '0' || color === 'rgba(0, 0, 0, 0)';
}

export function kindOf(field: HTMLElement): FieldKind | undefined {
  if (field instanceof HTMLTextAreaElement) return isConcealed(field) ? 'code' : 'textarea';
  if (isTextInput(field)) return 'input';
  if (hasEditContext(field)) return 'code';
  if (!field.isContentEditable && field.role !== 'textbox') return undefined;
  if (field.parentElement?.isContentEditable) return 'rich';
  // CodeMirror is also styled for prose, and draws only some lines all the same.
  if (field.matches('.cm-content,.CodeMirror-code')) return 'code';
  const { whiteSpace, fontFamily } = getComputedStyle(field);
  const looksLikeCode = !field.spellcheck && (whiteSpace === 'pre' || /mono/i.test(fontFamily));
  return looksLikeCode && !field.querySelector('p') ? 'code' : 'rich';
}

/** The element that has the focus while the field is edited. */
export function hostOf(field: HTMLElement): HTMLElement {
  let host = field;
  while (!isTextInput(host) && host.parentElement?.isContentEditable && host !== document.body)
    host = host.parentElement;
  return host;
}

/** A shadow root has a selection of its own, of which the document's shows only the host. */
export function selectionOf(field: Element): Selection | null {
  const root = field.getRootNode() as Node & { getSelection?(): Selection | null };
  return root.getSelection?.() ?? getSelection();
}

/** Whether text that is inserted in this document now goes into the field. */
export function hasFocus(field: HTMLElement): boolean {
  const active = focused();
  if (isTextInput(field) || hasEditContext(field)) return active === field;
  return isWithin(field, active ?? field) && active?.contains(selectionOf(field)?.anchorNode ?? null) === true;
}

export const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Editors learn of a new selection from an event, which comes in a later task. */
export async function select(change: () => void): Promise<void> {
  change();
  await nextTask();
  await nextTask();
}
