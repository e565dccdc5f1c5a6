// A workflow's texts: `{{name}}` is a value, and in a text that is looked for, `{{#}}` is any number and `{{*}}` anything.

const SLOT = /\{\{([\p{L}_][\p{L}\p{N}_-]*|[#*])\}\}/gu;
export const NUMBER = String.raw`\d+(?:[.,:]\d+)*`;

export type Values = ReadonlyMap<string, string>;

export const slotOf = (name: string): string => `{{${name}}}`;

export const slotsIn = (template: string): string[] => [...template.matchAll(SLOT)].map(([, name = '']) => name);

/** A slot that has no value is text like any other. */
export const filled = (template: string, values: Values, encode = (value: string): string => value): string =>
  template.replace(SLOT, (slot, name: string) => {
    const value = values.get(name);
    return value === undefined ? slot : encode(value);
  });

const squashed = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** A regular expression for the whole of a text. The slot named `captured` becomes its one group. */
export function patternOf(template: string, values: Values, captured?: string): string {
  const parts = template.split(SLOT).map((part, index) => {
    if (index % 2 === 0) return RegExp.escape(part);
    if (part === captured) return '(.+?)';
    return part === '#' ? NUMBER : part === '*' ? '.*' : RegExp.escape(squashed(values.get(part) ?? slotOf(part)));
  });
  return `^${parts.join('')}$`;
}

/** Chinese and Japanese have no spaces, so only other letters and digits join a word. */
const JOINS = String.raw`[[\p{L}\p{N}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]]`;

/** Finds these words where they are no part of a longer word or number. */
export const asWords = (words: string, flags = ''): RegExp =>
  new RegExp(String.raw`(?<!${JOINS}|\d[.,](?=\d))${RegExp.escape(words)}(?!${JOINS}|(?<=\d)[.,]\d)`, `v${flags}`);

/** Changes the stretches of a template that are neither slots nor a secret's placeholder. */
export const outsideSlots = (template: string, change: (text: string) => string): string =>
  template
    .split(/(\{\{[^{}]+\}\}|<secret>.*?<\/secret>)/)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join('');

export const withAnyNumbers = (template: string): string =>
  outsideSlots(template, (text) => text.replace(new RegExp(NUMBER, 'g'), slotOf('#')));
