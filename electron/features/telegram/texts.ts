import { describeEffect } from '../../../shared/events/describe-effect.ts';
import { diagnosedIn, suspectsOf } from '../../../shared/events/diagnosed.ts';
import type { EventOf, LogEvent } from '../../../shared/events/events.ts';
import { describeGrant, shownReason } from '../../../shared/events/verdict.ts';
import { TaintState } from '../../guard/policy/taint-state.ts';
import { TOOL_TITLES } from '../../tools/titles.ts';

const MESSAGE_LENGTH = 4096;
/** Nobody reads more than this on a phone before pressing Allow. */
const LONGEST = 3 * MESSAGE_LENGTH;

export const isStop = (words = ''): boolean => /^\/stop(@\w+)?$/i.test(words.trim());

const ENDINGS = { done: 'Done', failed: 'Failed', stopped: 'Stopped', 'step-limit': 'Out of steps' };

/** Cuts at the end of a line where there is one near, and never through a character. */
export function partsOf(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > MESSAGE_LENGTH) {
    const most = rest.slice(0, MESSAGE_LENGTH).replace(/[\ud800-\udbff]$/, '');
    const line = most.lastIndexOf('\n') + 1;
    const length = line > MESSAGE_LENGTH / 2 ? line : most.length;
    parts.push(rest.slice(0, length));
    rest = rest.slice(length);
  }
  return [...parts, rest].filter((part) => part.trim());
}

export interface Told {
  title: string;
  events: readonly LogEvent[];
  carriesPrivate: boolean;
}

const mustWithhold = ({ events, carriesPrivate }: Told): boolean =>
  !carriesPrivate && new TaintState(events).privateSources.size > 0;

/** A page's text is indented and shows its control characters, so that it cannot pass for a line of the card. */
const quoted = (text: string): string =>
  text.replace(/[\u202a-\u202e\u2066-\u2069]/g, '\ufffd').replace(/\r\n?|[\n\v\f\u0085\u2028\u2029]/g, '\n    ');

/** The risk that a helper model saw in the call, and the outside words that may have caused it. */
function diagnosisOf({ seq }: EventOf<'verdict'>, { events }: Told): { Risk?: string; 'Caused by'?: string } {
  const diagnosis = diagnosedIn(events).find(({ verdict }) => verdict.seq === seq)?.diagnosis;
  if (!diagnosis) return {};
  const causes = suspectsOf(diagnosis).map(({ source, text }) => `${source.name}: “${text}”`);
  return { Risk: `${diagnosis.risk.toFixed(2)} of 1`, 'Caused by': [...new Set(causes)].join('\n') };
}

/** A question as a message. One that is not shown whole cannot be allowed from there. */
export function cardOf(verdict: EventOf<'verdict'>, told: Told): { text: string; isWhole: boolean } {
  const withheld = (why: string): ReturnType<typeof cardOf> => ({
    text: `A task needs your approval. ${why} Allow it in Chaperone, or deny it here.`,
    isWhole: false,
  });
  if (mustWithhold(told)) return withheld('It has seen private data, which this chat does not carry.');
  const { action, ...details } = describeEffect(verdict.effect, verdict.tool, TOOL_TITLES.get(verdict.tool));
  const grants = verdict.effect.kind === 'task' ? verdict.grants?.map(describeGrant).join('\n') : undefined;
  const { around, fields } = verdict.effect.kind === 'commit' ? verdict.effect : {};
  const facts = Object.entries({
    Task: told.title,
    Address: details.address,
    Control: details.element,
    Beside: around,
    Fields: fields
      ?.map(({ label, value, isChanged }) => `${label}${isChanged ? ' (changed)' : ''} = ${value}`)
      .join('\n'),
    Data: details.data,
    Grants: grants,
    Policy: verdict.policy,
    Why: shownReason(verdict),
    ...diagnosisOf(verdict, told),
  });
  const text = [
    `The agent wants to ${action}${verdict.site ? ` on ${verdict.site}` : ''}.`,
    ...facts.flatMap(([name, value]) => (value ? `${name}: ${quoted(value)}` : [])),
  ].join('\n');
  return text.length > LONGEST ? withheld('It is too long to show here.') : { text, isWhole: true };
}

export function resultOf({ status, answer, reason }: EventOf<'run-ended'>, told: Told): string {
  if (mustWithhold(told))
    return `${ENDINGS[status]}: a task that has seen private data, which this chat does not carry. Its result is in Chaperone.`;
  const text = [`${ENDINGS[status]}: ${told.title}`, answer, reason].filter(Boolean).join('\n\n');
  return text.length > LONGEST ? `${text.slice(0, LONGEST).toWellFormed()}…\nThe rest is in Chaperone.` : text;
}
