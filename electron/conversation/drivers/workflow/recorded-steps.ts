import { answersIn } from '../../../../shared/events/denials.ts';
import type { Effect } from '../../../../shared/events/effect.ts';
import { type EventOf, isEvent, type LogEvent } from '../../../../shared/events/events.ts';
import { sentText } from '../../../../shared/events/passage.ts';
import type { Locator } from '../../../../shared/events/workflow-events.ts';
import { Problem } from '../../../../shared/problem.ts';
import type { Step } from '../../../../shared/settings/workflow.ts';
import { isConsent } from '../../../guard/policy/consent.ts';
import type { Store } from '../../../store/store.ts';
import { browserToolNamed, browserTools } from '../../../tools/browser/index.ts';
import { bareRef } from '../../../tools/browser/inputs.ts';

/** A browser action that had its effect. */
export interface Recorded {
  step: Step;
  /** Of its call. */
  seq: number;
  /** The address that it started from, if the log says. */
  page?: string;
  /** No other control had the role and name of its own. */
  isAlone?: boolean;
  hasWritten: boolean;
}

/** The verdicts whose effects went ahead. */
export function allowedIn(events: readonly LogEvent[]): EventOf<'verdict'>[] {
  const answers = answersIn(events);
  return events
    .filter(isEvent('verdict'))
    .filter(({ decision, seq }) => decision === 'allow' || (answers.get(seq)?.choice ?? 'deny') !== 'deny');
}

export const isWrite = (effect: Effect): boolean => effect.kind === 'commit' && !isConsent(effect);

/** For a log without `aimed` events: the role and name under which a result last showed the ref. */
function shownAs(ref: string, earlier: readonly LogEvent[], tool: string): Locator {
  const line = new RegExp(String.raw`^(?:[+~] )?(\w+) "(.*?)" \[ref=${ref}\]`, 'm');
  for (const event of earlier.toReversed()) {
    if (event.type !== 'result' && event.type !== 'note') continue;
    const [, role, name = ''] = line.exec(event.passages.map(sentText).join('\n')) ?? [];
    if (role) return { role, name: name.replaceAll('\\"', '"').replace(/…$/, '{{*}}') };
  }
  throw new Problem(`This task cannot be done again: the log does not say what its ${tool} aimed at.`);
}

function stepOf(
  { tool, input, seq }: EventOf<'call'>,
  aimed: EventOf<'aimed'> | undefined,
  events: readonly LogEvent[],
): Step {
  const { ref, to_ref: goalRef, ...rest } = input;
  const refOf = (given: unknown): string => bareRef(String(given));
  if (tool === 'click' && ref && /^(ok|cancel)$/.test(refOf(ref)))
    return { tool: 'dialog', input: { accept: refOf(ref) === 'ok' } };
  const control = aimed?.control ?? (ref ? shownAs(refOf(ref), events.slice(0, seq), tool) : undefined);
  const goal = aimed?.goal ?? (goalRef ? shownAs(refOf(goalRef), events.slice(0, seq), tool) : undefined);
  const kept = Object.entries(rest).flatMap(([name, value]) => {
    const isAim = control && name === 'text' && browserToolNamed(tool)?.text === 'aim';
    const isPlain = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
    return isPlain && !isAim ? [[name, name === 'text' || name === 'option' ? String(value) : value] as const] : [];
  });
  return {
    tool,
    ...(control && { control }),
    ...(goal && { goal }),
    ...(kept.length > 0 && { input: Object.fromEntries(kept) }),
  };
}

export const isReplayed = (tool: string): boolean =>
  browserTools.some(({ name, replays = true }) => replays && name === tool);

/** The browser actions of a log, in order, without those that failed or only read. */
export function recordedIn(events: readonly LogEvent[]): Recorded[] {
  const results = new Map(events.filter(isEvent('result')).map((result) => [result.call, result]));
  const aims = new Map(events.filter(isEvent('aimed')).map((aimed) => [aimed.call, aimed]));
  const allowed = Map.groupBy(allowedIn(events), ({ call }) => call);
  return events.filter(isEvent('call')).flatMap((call): Recorded[] => {
    const [aimed, result] = [aims.get(call.call), results.get(call.call)];
    const effects = allowed.get(call.call)?.map(({ effect }) => effect) ?? [];
    const [own] = effects;
    if (result?.status !== 'ok' || !isReplayed(call.tool) || (own?.kind === 'code' && own.pure)) return [];
    const hasWritten = effects.some(isWrite);
    const shown = result.isPageState && result.passages.find(({ zone }) => zone === 'untrusted')?.text.split('\n')[0];
    const [from, to] = [aimed?.page, shown || undefined].map((url) => URL.parse(url ?? '')?.pathname);
    const isForm = effects.some((effect) => effect.kind === 'commit' && effect.action === 'form');
    const target = effects.findLast((effect) => effect.kind === 'commit');
    // Only where the answer was a redirect is it plain that the site took the form.
    const wasRedirected = target?.kind === 'commit' && URL.parse(target.url)?.pathname !== to;
    const step: Step = {
      ...stepOf(call, aimed, events),
      ...(own && 'origin' in own && own.origin && { origin: own.origin }),
      ...(isForm && from && to && from !== to && wasRedirected && { leavesPage: true }),
    };
    return [{ step, seq: call.seq, page: aimed?.page, isAlone: aimed?.isAlone, hasWritten }];
  });
}

/** The events of a task that can be done again. */
export function finishedTask(store: Store, id: string): readonly LogEvent[] {
  if (!['task', 'mcp', 'replay', 'scheduled'].includes(store.summary(id).kind))
    throw new Problem('Only a task that ran here, on real sites, can be done again.');
  const { events, progress } = store.log(id);
  if (!progress.ended) throw new Problem('This task has not finished: try again when it has.');
  if (recordedIn(events).length === 0)
    throw new Problem('This task did nothing in the browser, so there is nothing to do again.');
  return events;
}
