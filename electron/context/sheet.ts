import type { Outline, View } from '../../shared/api/inspector.ts';
import { type EventOf, isEvent, type LogEvent } from '../../shared/events/events.ts';
import { remembered } from '../../shared/events/remembered.ts';
import type { ToolDefinition } from '../../shared/events/reply.ts';
import { Problem } from '../../shared/problem.ts';
import type { Store } from '../store/store.ts';
import { historyOf } from './messages.ts';
import { type Entry, FacetCount } from './sheet-row.ts';
import { tokensOf, tokensOfTools, totalOf } from './tokens.ts';

/** An imported log can say anything. */
const MAX_PROMPT_MESSAGES = 1_000_000;

/** The messages that the inspector lists: those of one step, or of a whole imported history. */
export interface Sheet {
  outline: Outline;
  slice(start: number, end: number): Entry[];
  positionsOf(seqs: readonly number[]): number[];
}

type Outside = Entry & Pick<EventOf<'history-message'>, 'tokens'>;

const entriesOf = (events: readonly LogEvent[]): Outside[] =>
  events.filter(isEvent('history-message')).map(({ type, answers, ...entry }) => entry);

export const tokensOfEntry = (entry: Entry | Outside): number =>
  'tokens' in entry ? totalOf(entry.tokens) : tokensOf(entry);

/** Our own messages, each cut one with the step that first went without it. */
const numberedCuts = remembered((events): Entry[] => {
  const steps = new Map<number, number>();
  let step = 1;
  for (const event of events) {
    if (event.type === 'request') step = event.step + 1;
    if (event.type === 'compaction') steps.set(event.seq, step);
  }
  return historyOf(events).map((message) =>
    message.cut ? { ...message, cutAtStep: steps.get(message.cut.compaction) } : message,
  );
});

/** Every message of a conversation once, in order. */
export function allMessagesOf(events: readonly LogEvent[]): Entry[] {
  const outside = entriesOf(events);
  return outside.length > 0 ? outside : numberedCuts(events);
}

/** It reads only the rows that are asked for, so a history of any length opens in the same time. */
function importedSheet({ records }: Store, id: string): Sheet {
  const head = records.events(id, 1, 1).find(isEvent('history'));
  if (!head) throw new Problem('This history is damaged in the store: import it again.');
  const { count, tokens, tools, model, rest, sources, toolNames, flaws, warnings } = head;
  return {
    outline: {
      count,
      sent: count,
      dropped: 0,
      tokens: totalOf(tokens),
      tools,
      toolTokens: tokens.tools,
      model,
      rest,
      sources,
      toolNames,
      flaws,
      warnings,
    },
    slice: (start, end) => entriesOf(records.events(id, start + 2, end + 1)),
    positionsOf: (seqs) =>
      [...new Set(seqs)].flatMap((seq) => (seq >= 2 && seq < count + 2 ? seq - 2 : [])).sort((a, b) => a - b),
  };
}

interface Sent {
  messages: Entry[];
  following: Entry[];
  tools: ToolDefinition[];
  model?: string;
  contextTokens?: number;
}

function tappedStep(events: readonly LogEvent[], { seq, runs, model }: EventOf<'history-prompt'>): Sent {
  if (runs.reduce((sum, [first, last]) => sum + Math.abs(last - first), 0) > MAX_PROMPT_MESSAGES) {
    throw new Problem('This step names more messages than can be shown.');
  }
  const prompts = events.slice(0, seq).filter(isEvent('history-prompt'));
  return {
    messages: runs.flatMap(([first, last]) => entriesOf(events.slice(first - 1, last))),
    following: entriesOf(events.filter((event) => event.type === 'history-message' && event.answers === seq + 1)),
    tools: prompts.findLast(({ tools }) => tools)?.tools ?? [],
    model,
  };
}

function ownStep(events: readonly LogEvent[], upTo: number, until: number): Sent {
  const before = events.slice(0, upTo);
  const setup = before.findLast(isEvent('setup'));
  return {
    messages: numberedCuts(before),
    following: historyOf(events.slice(0, until), upTo).filter(
      ({ seq, role, replaces }) => seq > upTo && role !== 'system' && !replaces,
    ),
    tools: setup && !setup.model.textTools ? setup.tools : [],
    model: setup?.model.name,
    contextTokens: setup?.model.contextTokens,
  };
}

export function sheetOf(store: Store, { id, upTo = 0, until = upTo }: View): Sheet {
  if (store.summary(id).importedFormat) return importedSheet(store, id);
  const { events } = store.log(id);
  const prompt = events[upTo - 1];
  const { messages, following, ...rest } =
    prompt?.type === 'history-prompt' ? tappedStep(events, prompt) : ownStep(events, upTo, until);
  const [entries, facets] = [[...messages, ...following], new FacetCount()];
  for (const entry of entries) facets.add(entry);
  const request = events.slice(upTo).find(isEvent('request'));
  return {
    outline: {
      ...rest,
      ...facets.result(),
      count: entries.length,
      sent: messages.length,
      dropped: messages.filter(({ cut }) => cut?.isDropped).length,
      tokens: request?.upTo === upTo ? totalOf(request.tokens) : undefined,
      toolTokens: tokensOfTools(rest.tools),
    },
    slice: (start, end) => entries.slice(start, end),
    positionsOf(seqs) {
      const wanted = new Set(seqs);
      return entries.flatMap(({ seq }, position) => (wanted.has(seq) ? position : []));
    },
  };
}

/** What the model got. */
export const sentOn = (sheet: Sheet): Entry[] =>
  sheet.slice(0, sheet.outline.sent).filter(({ cut }) => !cut?.isDropped);
