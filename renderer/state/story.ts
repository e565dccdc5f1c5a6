import { answersIn } from '../../shared/events/denials.ts';
import type { EventOf, LogEvent } from '../../shared/events/events.ts';
import { goesToModel } from '../../shared/events/intent.ts';
import { isReadBy } from '../../shared/events/readers.ts';
import { remembered } from '../../shared/events/remembered.ts';
import { callsOf, type ToolCall } from '../../shared/events/reply.ts';

export interface CallStory extends Pick<ToolCall, 'id' | 'tool' | 'input'> {
  isStarted: boolean;
  /** What its ref stood for. */
  element?: string;
  /** It starts a script or a program, whose activity is shown under it. */
  launches?: boolean;
  verdicts: { verdict: EventOf<'verdict'>; answer?: EventOf<'answer'> }[];
  blocked: EventOf<'blocked'>[];
  result?: EventOf<'result'>;
}

export interface Step {
  type: 'step';
  seq: number;
  number: number;
  /** The last attempt. An MCP client's step has none. */
  request?: EventOf<'request'>;
  reply?: EventOf<'reply'>;
  calls: CallStory[];
  /** The last event that adds a message to this step. */
  until: number;
}

export type Entry =
  | Step
  | EventOf<
      | 'message'
      | 'note'
      | 'compaction'
      | 'paused'
      | 'run-ended'
      | 'agent-update'
      | 'routed'
      | 'topic-ended'
      | 'side-failed'
    >;

function readStory(events: readonly LogEvent[]): Entry[] {
  const entries: Entry[] = [];
  const calls = new Map<string, CallStory>();
  const answers = answersIn(events);
  let step: Step | undefined;
  let routed: EventOf<'routed'> | undefined;
  let current: CallStory | undefined;
  const begin = (seq: number, number: number): Step => {
    const begun: Step = { type: 'step', seq, number, calls: [], until: seq };
    entries.push(begun);
    return begun;
  };
  const add = ({ id, tool, input }: Pick<ToolCall, 'id' | 'tool' | 'input'>): CallStory => {
    const story = { id, tool, input, isStarted: false, verdicts: [], blocked: [] };
    calls.set(id, story);
    step?.calls.push(story);
    return story;
  };

  for (const event of events) {
    if (!isReadBy('story', event)) continue;
    switch (event.type) {
      case 'routed':
        // It is logged before its message, and shown under it.
        if (goesToModel(event.route.intent)) routed = event;
        else entries.push(event);
        break;
      case 'message':
        entries.push(event, ...(routed ? [routed] : []));
        routed = undefined;
        break;
      case 'topic-ended':
      case 'agent-update':
      case 'side-failed':
      case 'paused':
      case 'run-ended':
        entries.push(event);
        break;
      case 'note':
        if (/^(plan|change)$/.test(event.passages[0]?.source.name ?? '')) entries.push(event);
        break;
      case 'compaction':
        if (event.stage !== 'expiry') entries.push(event);
        break;
      case 'request':
        // A step that is tried again after a failure moves to the end.
        if (step?.number === event.step) entries.splice(entries.indexOf(step), 1);
        step = Object.assign(begin(event.seq, event.step), { request: event });
        break;
      case 'reply':
        if (step) Object.assign(step, { reply: event, until: event.seq });
        for (const call of callsOf(event.parts)) add(call);
        break;
      case 'call':
        if (event.within) break;
        if (!calls.has(event.call)) step = begin(event.seq, (step?.number ?? 0) + 1);
        current = calls.get(event.call) ?? add({ ...event, id: event.call });
        current.isStarted = true;
        break;
      case 'verdict':
        if (event.effect.kind === 'task' || event.effect.kind === 'answer') break;
        if (current && 'element' in event.effect) current.element ??= event.effect.element;
        if (current && event.effect.kind === 'launch') current.launches = true;
        if (event.decision !== 'allow') current?.verdicts.push({ verdict: event, answer: answers.get(event.seq) });
        break;
      case 'blocked':
        current?.blocked.push(event);
        break;
      case 'result':
        Object.assign(calls.get(event.call) ?? {}, { result: event });
        if (step && calls.has(event.call)) step.until = event.seq;
        break;
      default:
        event satisfies never;
    }
  }
  return entries;
}

/** Groups the log into the entries of the task view. */
export const storyOf = remembered(readStory);
