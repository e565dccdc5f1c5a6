import type { Commit } from '../../shared/events/effect.ts';
import type { Field } from '../guard/policy/writes/fields.ts';
import type { Typed } from '../guard/policy/writes/write-grants.ts';
import type { Surroundings } from './page/surroundings.ts';
import type { PageDocument } from './page-document.ts';

/** The agent's input to a page. What the page sends is judged as following from it, for as long as it stands. */
export interface Touch {
  /** The tab's site, and those of the frames that got input. */
  sites: Set<string>;
  element?: string;
  /** The `seq` of the call that began the action. Answering its dialog carries the action on. */
  cause: number;
  /** The `seq` of the call that gave this input. */
  call: number;
  at: number;
  document?: PageDocument;
  surroundings?: Surroundings;
  box?: Commit['box'];
  /** The question of the `confirm()` that was accepted. */
  question?: string;
  /** The input before it, which a "Yes" refers to. */
  before?: Pick<Touch, 'element' | 'surroundings'>;
  hasWritten?: boolean;
  wasDenied?: boolean;
}

const ASSENT = /^\w+ "(?:yes|ok|okay|confirm|continue|proceed|sure|i understand|确定|确认)(?![a-z])/i;
const MOST_SHOWN = 40;
const MACHINERY = /csrf|xsrf|token|nonce|viewstate|eventvalidation/i;

export function controlsOf({ element = '', surroundings, question, before }: Touch): string[] {
  const asked = ASSENT.test(element) ? [before?.element, surroundings?.dialog.slice(0, 200)] : [];
  const submit = surroundings?.submit && `button "${surroundings.submit}"`;
  return [element, submit, question, ...asked].filter((control): control is string => Boolean(control));
}

/** The page's words for what a control acts on. */
export function aroundOf({ element = '', surroundings, question, before }: Touch): string {
  const isSecondStep = surroundings?.dialog || ASSENT.test(element) || element.startsWith('menuitem');
  const earlier = isSecondStep ? [before?.element, before?.surroundings?.text] : [];
  return [question, surroundings?.text, ...earlier].filter(Boolean).join('\n');
}

/** A write's fields under the page's own labels, with the values that it shows. Those that changed come first. */
export function receiptOf(fields: Field[], touch: Touch | undefined, typed: readonly Typed[]): Commit['fields'] {
  const labelled = touch?.surroundings?.fields ?? [];
  const lines = fields.flatMap(({ name, value }) => {
    const alike = labelled.filter((field) => field.name === name);
    const field = alike.find(({ shown }) => Object.hasOwn(shown, value)) ?? alike[0];
    const entry = typed.findLast(({ text }) => text.length > 1 && value.includes(text));
    if (!field && !entry && (!value || MACHINERY.test(name))) return [];
    const isChanged = field ? !field.initial.includes(value.replaceAll('\r\n', '\n')) : entry !== undefined;
    if (!value && !isChanged) return [];
    const shown = field && Object.hasOwn(field.shown, value) ? field.shown[value] : undefined;
    return {
      label: (field?.label || entry?.element?.match(/"(.+)"/)?.[1] || name || 'Content').replace(/\s*[:*\s]+$/, ''),
      value: field?.isSecret ? '••••••' : (shown ?? value),
      isChanged,
      rank: isChanged ? 0 : field ? 1 : 2,
    };
  });
  return lines
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_SHOWN)
    .map(({ label, value, isChanged }) => ({ label, value, ...(isChanged && { isChanged }) }));
}
