import type { Locator } from '../../../shared/events/workflow-events.ts';
import { BadInput } from '../../../shared/problem.ts';
import type { Parameter, Step, Workflow } from '../../../shared/settings/workflow.ts';
import { asWords, outsideSlots, slotOf, withAnyNumbers } from '../../browser/template.ts';
import type { Recorded } from '../../conversation/drivers/workflow/recorded-steps.ts';
import { mentionsSecret } from '../../guard/secrets/secrets.ts';
import { freshName } from './read-steps.ts';

const TEXTS = /^(text|option|name|query|replace|select)$/;
const FIELDS = /^(textbox|searchbox|combobox|listbox|spinbutton|slider)$/;
const MAX_VALUE = 100_000;

/** Puts slots in place of the parameters' recorded values, the longest first. */
export function withSlots(
  text: string,
  parameters: Parameter[],
  flags = '',
  spell = (value: string): string[] => [value],
): string {
  return parameters
    .toSorted((a, b) => (b.default?.length ?? 0) - (a.default?.length ?? 0))
    .flatMap(({ name, default: value }) => (value ? spell(value).map((spelled) => [name, spelled] as const) : []))
    .reduce(
      (done, [name, value]) => outsideSlots(done, (part) => part.replace(asWords(value, `g${flags}`), slotOf(name))),
      text,
    );
}

/** A text that is looked for. Beside another value stand other prices and dates. */
function soughtWith(text: string, parameters: Parameter[]): string {
  const template = withSlots(text, parameters, 'i');
  return template === text ? text : withAnyNumbers(template);
}

function locatorWith({ row, path, ...locator }: Locator, parameters: Parameter[], isAlone?: boolean): Locator {
  // A field's label stays, whatever is typed into it.
  const name = FIELDS.test(locator.role) ? locator.name : soughtWith(locator.name, parameters);
  const texts = row?.map((text) => soughtWith(text, parameters)) ?? [];
  const varying = texts.filter((text, index) => text !== row?.[index]);
  // The other texts of the recorded row would not stand in the row of another value.
  const kept = varying.length > 0 || (name !== locator.name && isAlone) ? varying : texts;
  return { ...locator, name, ...(kept.length > 0 && { row: kept }), ...(path && name === locator.name && { path }) };
}

function urlWith(url: string, parameters: Parameter[]): string {
  if (parameters.some((parameter) => parameter.default === url)) return withSlots(url, parameters);
  const [, start = '', rest = ''] = /^((?:\w+:\/\/)?[^/?#]*)(.*)$/s.exec(url) ?? [];
  const spellings = (value: string): string[] => [
    encodeURIComponent(value),
    encodeURIComponent(value).replaceAll('%20', '+'),
    value,
  ];
  return start + withSlots(rest, parameters, '', spellings);
}

export function stepWith({ step, isAlone }: Recorded, parameters: Parameter[]): Step {
  const input = Object.entries(step.input ?? {}).map(([name, value]) => {
    if (typeof value !== 'string') return [name, value];
    return [
      name,
      name === 'url'
        ? urlWith(value, parameters)
        : TEXTS.test(name)
          ? withSlots(value, parameters, name === 'option' ? 'i' : '')
          : value,
    ];
  });
  return {
    ...step,
    ...(step.control && { control: locatorWith(step.control, parameters, isAlone) }),
    ...(step.goal && { goal: locatorWith(step.goal, parameters) }),
    ...(step.input && { input: Object.fromEntries(input) }),
    ...(step.line && { line: withSlots(step.line, parameters, 'i') }),
  };
}

/** The values that the steps took from the user's message. */
export function offeredParameters(recorded: Recorded[], message: string): Required<Parameter>[] {
  const [offered, taken] = [new Map<string, string>(), new Set<string>()];
  const quoted = [...message.matchAll(/["“]([^"”]+)["”]/g)].map(([, words = '']) => words);
  const offer = (value: unknown, label: string): void => {
    if (typeof value !== 'string' || !value.trim() || mentionsSecret(value) || offered.has(value)) return;
    if (asWords(value, 'i').test(message)) offered.set(value, freshName(label, taken));
  };
  for (const { control, input = {} } of recorded.map(({ step }) => step)) {
    const label = control && FIELDS.test(control.role) ? control.name : '';
    for (const [name, value] of Object.entries(input)) {
      if (!TEXTS.test(name)) continue;
      offer(value, name === 'name' ? 'file' : label || name);
      if (!offered.has(String(value)))
        for (const words of quoted) if (String(value).includes(words)) offer(words, label || name);
    }
    for (const text of control?.row ?? []) offer(text, 'row');
    if (control && /^(link|option|menuitem|clickable)$/.test(control.role) && control.name.length > 2)
      offer(control.name, 'item');
  }
  return [...offered].map(([value, name]) => ({ name, default: value }));
}

/** A value for each parameter. Throws for a name that is none, before anything has run. */
export function valuesFor({ name, parameters }: Workflow, given: Record<string, string>): Map<string, string> {
  const names = parameters.map((parameter) => parameter.name);
  const unknown = Object.keys(given).find((key) => !names.includes(key));
  if (unknown !== undefined)
    throw new BadInput(
      `${name} has no parameter "${unknown}". ${names.length > 0 ? `It has: ${names.join(', ')}.` : 'It has none.'}`,
    );
  return new Map(
    parameters.map((parameter) => {
      const value = Object.hasOwn(given, parameter.name) ? given[parameter.name] : parameter.default;
      if (value === undefined) throw new BadInput(`${name} needs a value for "${parameter.name}".`);
      if (value.length > MAX_VALUE)
        throw new BadInput(`The value of "${parameter.name}" is over ${MAX_VALUE} characters.`);
      // A table may be somebody else's, and must not have a secret typed into a comment.
      if (mentionsSecret(value) && !mentionsSecret(parameter.default ?? ''))
        throw new BadInput(`The value of "${parameter.name}" holds a secret, which only a step may type.`);
      return [parameter.name, value];
    }),
  );
}

/** Reads `/run NAME key=value key="a value"`. A value without quotes ends at the next `key=`. */
export function readRunCommand(text: string): { name: string; given: Record<string, string> } {
  const rest = text.trim().replace(/^\/run\s*/i, '');
  const KEY = String.raw`[\p{L}_][\p{L}\p{N}_-]*=`;
  const start = rest.search(new RegExp(String.raw`\s${KEY}`, 'u'));
  const pair = new RegExp(String.raw`\s+(${KEY})(?:("(?:[^"\\]|\\.)*")|“([^”]*)”|(.*?))(?=\s+${KEY}|$)`, 'gsuy');
  const pairs = [...(start < 0 ? '' : rest.slice(start)).matchAll(pair)].map(([, key = '', straight, curly, bare]) => [
    key.slice(0, -1),
    straight?.slice(1, -1).replace(/\\(["\\n])/g, (_, sign: string) => (sign === 'n' ? '\n' : sign)) ?? curly ?? bare,
  ]);
  const name = (start < 0 ? rest : rest.slice(0, start)).trim().replace(/^["“](.*)["”]$/, '$1');
  if (!name) throw new BadInput('Say which workflow to run: /run NAME key=value.');
  return { name, given: Object.fromEntries(pairs) };
}
