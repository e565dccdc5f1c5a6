import { focused, openRoots } from './elements.ts';

const fields = new Set<Element>();
/** Some "show" toggles put a new field in the old one's place. */
const names = new Set<string>();

export function markSecret(field: Element): void {
  fields.add(field);
  for (const name of [field.id, field.getAttribute('name')]) if (name) names.add(name);
}

/** Whether it is, or ever was, a password field, or had a secret typed into it. */
export function isSecret(field: Element): boolean {
  if (fields.has(field)) return true;
  if (!(field instanceof HTMLInputElement) || /^(hidden|checkbox|radio|submit|button)$/.test(field.type)) return false;
  const is =
    field.type === 'password' ||
    /(current|new)-password/.test(field.autocomplete) ||
    names.has(field.id) ||
    names.has(field.name) ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
  if (is) markSecret(field);
  return is;
}

export function contentOf(field: Element): string {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is displayed is wanted
  return field instanceof HTMLElement ? field.innerText : '';
}

export function passwords(): string[] {
  for (const root of [document, ...openRoots]) for (const input of root.querySelectorAll('input')) isSecret(input);
  const active = focused();
  if (active) isSecret(active);
  return [...fields].map(contentOf).filter(Boolean);
}

export function watchPasswordToggles(): void {
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === 'password' && target instanceof Element) markSecret(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}
