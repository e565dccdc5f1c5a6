// Text is put in from here and not through the keyboard. The check of the focus and the insertion are then one step
// in one document, so no other frame can take the focus in between and get the text (P1, P2).
import { elementOf, focused, isWithin } from './elements.ts';
import { contentOf, markSecret } from './passwords.ts';
import { FORMATS, isDisabled } from './roles.ts';

export type Refusal = 'not a field' | 'locked' | 'no focus' | 'no such option' | { format: string };

const NOT_TEXT = /^(checkbox|radio|file|submit|button|reset|image|hidden)$/;

function announce(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

const isTextInput = (element: Element | null): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_TEXT.test(element.type));

/** A widget often wraps the field that takes its text. */
function fieldOf(ref: string): Element {
  const element = elementOf(ref);
  if (isTextInput(element) || (element as HTMLElement).isContentEditable) return element;
  return element.querySelector('input:not([type=hidden]),textarea,[contenteditable=true]') ?? element;
}

function hasFocus(field: Element): boolean {
  const active = focused();
  if (isTextInput(field)) return active === field;
  return (
    active !== null &&
    isWithin(field, active) &&
    isWithin(getSelection()?.anchorNode?.parentElement ?? null, active.parentElement ?? active)
  );
}

export function focus(ref: string): boolean {
  const element = elementOf(ref);
  (element as HTMLElement).focus();
  return isWithin(focused(), element);
}

function insert(field: Element, text: string): boolean {
  const inputType = text ? 'insertText' : 'deleteContentBackward';
  const event = new InputEvent('beforeinput', {
    inputType,
    data: text,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  // Rich editors cancel this event and make the change themselves.
  if (!field.dispatchEvent(event)) return true;
  if (!hasFocus(field)) return false;
  document.execCommand(text ? 'insertText' : 'delete', false, text);
  return true;
}

function key(field: Element, type: string, character: string): boolean {
  const keyCode = (type === 'keypress' ? character : character.toUpperCase()).charCodeAt(0);
  const charCode = type === 'keypress' ? keyCode : 0;
  const init = { key: character, keyCode, which: keyCode, charCode, bubbles: true, cancelable: true, composed: true };
  return field.dispatchEvent(new KeyboardEvent(type, init));
}

function setValue(input: HTMLInputElement, text: string): Refusal | undefined {
  const before = input.value;
  input.value = text.trim();
  if (input.value.toLowerCase() === text.trim().toLowerCase()) return void announce(input);
  input.value = before;
  return { format: FORMATS[input.type] ?? 'a number within its range' };
}

const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Replaces a field's text at once, or adds to it key by key. */
export async function write(
  ref: string,
  text: string,
  how: { byKey: boolean; isSecret: boolean },
): Promise<Refusal | undefined> {
  let field = fieldOf(ref);
  if (!isTextInput(field) && !(field as HTMLElement).isContentEditable) return 'not a field';
  if (isDisabled(field) || field.hasAttribute('readonly')) return 'locked';
  // Or the model could delete a letter and read the rest.
  if (how.isSecret) markSecret(field);
  const hadFocus = focused() === field;
  (field as HTMLElement).focus();
  if (field instanceof HTMLInputElement && (FORMATS[field.type] || field.type === 'range'))
    return setValue(field, text);

  if (!how.byKey || !hadFocus) {
    if (isTextInput(field)) field.select();
    else getSelection()?.selectAllChildren(field);
    if (how.byKey && contentOf(field)) getSelection()?.modify('move', 'forward', 'documentboundary');
    // An editor learns of the selection from an event.
    if (!isTextInput(field)) await nextTask();
  }
  if (!how.byKey) {
    if (!hasFocus(field) || !insert(field, text)) return 'no focus';
    if (isTextInput(field)) field.dispatchEvent(new Event('change', { bubbles: true }));
    return undefined;
  }
  for (const character of text) {
    const next = focused();
    // A code is often spread over boxes of one character, each of which passes the focus on.
    if (isTextInput(field) && field.maxLength === 1 && isTextInput(next) && next.maxLength === 1) field = next;
    if (how.isSecret) markSecret(field);
    if (!hasFocus(field)) return 'no focus';
    const isWanted = key(field, 'keydown', character) && key(field, 'keypress', character);
    if (isWanted && !insert(field, character)) return 'no focus';
    key(field, 'keyup', character);
    await nextTask();
  }
  return undefined;
}

const essence = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Whether the field kept the text. A mask may have added or dropped punctuation. */
export function holds(ref: string, text: string): boolean {
  const content = contentOf(fieldOf(ref));
  return text ? essence(content).includes(essence(text)) && content !== '' : content.trim() === '';
}

function optionsFor(select: HTMLSelectElement, wanted: string): (HTMLOptionElement | undefined)[] {
  const options = [...select.options].filter((option) => !option.matches(':disabled'));
  const match = (text: string): HTMLOptionElement | undefined =>
    options.find(({ label }) => label.trim() === text.trim()) ??
    options.find(({ value }) => value === text) ??
    options.find(({ label }) => essence(text) && essence(label) === essence(text));
  const whole = match(wanted);
  return whole || !select.multiple ? [whole] : wanted.split(',').map(match);
}

export function choose(ref: string, wanted: string): Refusal | undefined {
  const select = elementOf(ref);
  if (!(select instanceof HTMLSelectElement)) return 'not a field';
  if (isDisabled(select)) return 'locked';
  const chosen = optionsFor(select, wanted);
  if (chosen.includes(undefined)) return 'no such option';
  select.focus();
  for (const option of select.options) option.selected = chosen.includes(option);
  announce(select);
  return undefined;
}

export function hasChosen(ref: string, wanted: string): boolean {
  const select = elementOf(ref);
  return select instanceof HTMLSelectElement && optionsFor(select, wanted).every((option) => option?.selected);
}
