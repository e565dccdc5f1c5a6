import { z } from 'zod';
import { isEvent, type LogEvent } from '../../../shared/events/events.ts';
import { sentText } from '../../../shared/events/passage.ts';
import type { Step } from '../../../shared/settings/workflow.ts';
import { jsonAs } from '../../../shared/text/parse-input.ts';
import { asWords, NUMBER, outsideSlots, slotOf, withAnyNumbers } from '../../browser/template.ts';
import type { Recorded } from '../../conversation/drivers/workflow/recorded-steps.ts';
import { browserToolNamed } from '../../tools/browser/index.ts';

const FIELD = /^(\w+) "(.*?)" \[ref=\w+\].*? value=("(?:[^"\\]|\\.)*")/;
const SHORTEST = 4;

/** A name for a value, from the words beside it, that is not taken yet. */
export function freshName(words: string, taken: Set<string>): string {
  const base =
    words
      .toLowerCase()
      .match(/\p{L}[\p{L}\p{N}]*/gu)
      ?.slice(0, 2)
      .join('_')
      .slice(0, 30) || 'value';
  let name = base;
  for (let number = 2; taken.has(name); number++) name = `${base}_${number}`;
  taken.add(name);
  return name;
}

/** The lines that pages showed before an event, newest first. */
function linesBefore(events: readonly LogEvent[], before: number): { seq: number; line: string }[] {
  const reads = new Set(events.filter(isEvent('call')).flatMap(({ call, tool }) => (tool === 'read' ? call : [])));
  return events
    .slice(0, before - 1)
    .filter(isEvent('result'))
    .filter(({ call }) => !reads.has(call))
    .flatMap(({ seq, passages }) =>
      passages
        .filter(({ source }) => source.kind === 'site')
        .flatMap((passage) => sentText(passage).split('\n').slice(1))
        .flatMap((line) => (/^(- |Title: )/.test(line) ? [] : { seq, line: line.replace(/^\+ /, '').trim() })),
    )
    .reverse();
}

/** A line with a slot in place of a value, if words beside the value can find it again. */
function lineWith(line: string, value: string, name: string): string | undefined {
  const template = withAnyNumbers(line.replace(asWords(value), slotOf(name)));
  const isLabelled = /\p{L}{2}/u.test(template.replace(slotOf(name), ''));
  return template.includes(slotOf(name)) && isLabelled && line.length <= 200 && !line.includes('[ref=')
    ? template
    : undefined;
}

/**
 * What the model copied from a page is read from that page on each run, and so are the figures of its answer.
 * Otherwise a run would type, or report, what was true when the task was recorded.
 */
export function withReads(
  recorded: Recorded[],
  events: readonly LogEvent[],
  message: string,
  taken: Set<string>,
): { recorded: Recorded[]; result?: string } {
  const reads: Recorded[] = [];
  const read = (seq: number, step: Omit<Step, 'tool'>): void =>
    void reads.push({ step: { tool: 'read', ...step }, seq, hasWritten: false });
  let typed = message;
  const isOwn = (value: string): boolean => typed.toLowerCase().includes(value.toLowerCase());
  const names = new Map<string, string>();

  const steps = recorded.map((entry) => {
    const { tool, input } = entry.step;
    const original = input?.text;
    if (browserToolNamed(tool)?.text !== 'typed' || typeof original !== 'string') return entry;
    let text = original;
    const take = (value: string, name: string): void => {
      names.set(value, name);
      text = outsideSlots(text, (part) => part.replace(asWords(value, 'g'), slotOf(name)));
    };
    for (const [value, name] of names) take(value, name);
    for (const { seq, line } of linesBefore(events, entry.seq)) {
      const [, role, label = '', quoted = ''] = FIELD.exec(line) ?? [];
      const value = role ? (jsonAs(z.string(), quoted) ?? '') : original.trim();
      const isCopied = value.length >= SHORTEST && text.includes(value) && line.includes(role ? quoted : value);
      if (!isCopied || isOwn(value) || label === entry.step.control?.name || !asWords(value).test(text)) continue;
      if (role ? role !== 'textbox' : !lineWith(line, value, 'value')) continue;
      const as = freshName(role ? label : line.replace(value, ''), taken);
      read(
        seq,
        role ? { as, control: { role, name: label.replaceAll('\\"', '"') } } : { as, line: lineWith(line, value, as) },
      );
      take(value, as);
    }
    typed += `\n${original}`;
    return { ...entry, step: { ...entry.step, input: { ...input, text } } };
  });

  const answer = events.findLast(isEvent('run-ended'))?.answer ?? '';
  const lines = linesBefore(events, events.length + 1);
  const optional = recorded.some(({ hasWritten }) => hasWritten) || undefined;
  const told = new Map<string, string>();
  const whole = lines.filter(({ line }) => line.length >= 8 && answer.includes(line.replace(/^#+ /, '')));
  for (const figure of new Set(answer.match(new RegExp(NUMBER, 'g')))) {
    const holding = [...whole, ...lines].filter(({ line }) => lineWith(line, figure, 'value'));
    const [found] = holding;
    const isSure = found && (whole.includes(found) || holding.every(({ line }) => line === found.line));
    if (!isSure || asWords(figure).test(message) || told.has(found.line)) continue;
    const as = freshName(found.line, taken);
    const line = lineWith(found.line, figure, as) ?? '';
    read(found.seq, { as, line, ...(optional && { optional }) });
    told.set(found.line, line.replace(/^#+ /, '').replaceAll(slotOf('#'), '…'));
  }
  return {
    recorded: [...steps, ...reads].sort((a, b) => a.seq - b.seq),
    result: [...told.values()].join('\n') || undefined,
  };
}
