import { hash } from 'node:crypto';
import type { Format, MessageFacts } from '../../../shared/events/history-events.ts';
import { factsOf, withFacts } from '../facts.ts';
import { decoded, type Fields, fieldsOf, firstString, isFields, listOf, unquoted } from '../loose.ts';
import { readBody, readReply, readTools } from '../read-body.ts';
import { isMessage, readMessage, readMessages } from '../read-messages.ts';
import { outputOf } from '../read-parts.ts';
import { type History, said, type Turn, textOfTurn, unknownTurn } from '../turn.ts';
import { withKoogCalls } from './koog.ts';

/** One span of a trace, in no tracer's words. */
export interface Call {
  /** A model's call, a tool's, or a step around them such as an agent or a chain. */
  kind: 'model' | 'tool' | 'other';
  trace?: unknown;
  input: unknown;
  output: unknown;
  system?: unknown;
  tools?: unknown;
  /** For a tool, its name and the id of the call. */
  name?: unknown;
  id?: unknown;
  facts: MessageFacts;
  rest?: unknown;
}

const isEmpty = (value: unknown): boolean => !value || (typeof value === 'object' && Object.keys(value).length === 0);

/** LangChain's tracer lists the tools' definitions among the messages. */
const isDefinition = (message: unknown): boolean => {
  const { role, content, tool_call_id } = fieldsOf(message);
  return role === 'tool' && !tool_call_id && ['function', 'input_schema'].some((key) => key in fieldsOf(content));
};

const SPEAKER = /^(?=(?:system|developer|user|assistant|tool): )/m;

/** OpenLIT writes a prompt as one text, with a role before each message. After a tool's, any such line may be the tool's own. */
function turnsOfText(text: string): Turn[] {
  if (text.search(SPEAKER) !== 0) return [said('user', text)];
  const messages = text.split(SPEAKER);
  const first = messages.findIndex((message) => message.startsWith('tool'));
  return messages.flatMap((message, at) => {
    const [role = ''] = message.split(':', 1);
    const isInDoubt = first !== -1 && at > first && role !== 'tool';
    return isInDoubt ? unknownTurn(message) : readMessage({ role, content: message.slice(role.length + 2).trimEnd() });
  });
}

function asked(input: unknown): Pick<History, 'turns' | 'tools' | 'model'> {
  if (isEmpty(input)) return { turns: [], tools: [] };
  if (typeof input === 'string') return { turns: turnsOfText(input), tools: [] };
  const list = listOf(input);
  const tools = list.filter(isDefinition).map((message) => fieldsOf(message).content);
  const { prompt, user_prompt = prompt, system } = fieldsOf(input);
  const body =
    isFields(input) && !isMessage(input) ? input : { messages: list.filter((item) => !isDefinition(item)), tools };
  const read =
    readBody(body) ??
    (user_prompt ? readBody({ system, messages: { role: 'user', content: user_prompt } }) : undefined);
  return read ?? { turns: [unknownTurn(input)], tools: [] };
}

function answered(output: unknown): Turn[] {
  if (isEmpty(output)) return [];
  if (typeof output === 'string') return [said('assistant', output)];
  const fields = fieldsOf(output);
  const { content, text, response, message, messages, object, toolCalls } = fields;
  const list = listOf(output).map((item) => fieldsOf(item).message ?? item);
  if (Array.isArray(output) && list.some(isMessage)) return readMessages(list);
  if (list.every((item) => fieldsOf(item).toolName) && Array.isArray(output)) return answered({ toolCalls: list });
  const replied = readReply(fields);
  if (replied.length > 0) return replied;
  const steps = listOf(fields.steps).at(-1);
  const wrapped = [
    message,
    fieldsOf(content).parts && content,
    response,
    fieldsOf(response).messages,
    fieldsOf(fieldsOf(steps).response).messages,
    messages,
  ];
  const inner = wrapped.map(listOf).find((items) => items.some(isMessage));
  if (inner) return withFacts(readMessages(inner), factsOf(fields));
  const calls = listOf(unquoted(toolCalls)).map((made) => ({ ...fieldsOf(unquoted(made)), type: 'tool-call' }));
  const words = firstString(text, fields.completion) ?? (object ? JSON.stringify(object) : undefined);
  if (!content && words === undefined && calls.length === 0) return steps ? answered(steps) : [unknownTurn(output)];
  return readMessage({ ...fields, role: 'assistant', content: content ?? [...listOf(words || undefined), ...calls] });
}

/** Some tracers give a call the id of its item, and its result the id of the call. */
function mendIds(turns: Turn[]): Turn[] {
  const open: { id: string }[] = [];
  for (const { pieces, call } of turns) {
    open.push(...pieces.flatMap((piece) => (piece.type === 'call' && piece.id.startsWith('fc_') ? piece : [])));
    const made = call && open.shift();
    if (made && call?.id.startsWith('call_')) made.id = call.id;
  }
  return turns;
}

/** Equal for a reply and the same message in the next request, which tracers spell differently. */
const outline = (turn: Turn): string =>
  JSON.stringify([
    turn.role,
    textOfTurn(turn).trim(),
    turn.pieces.flatMap((piece) =>
      piece.type === 'text' || piece.type === 'reasoning' || piece.type === 'raw' ? [] : [{ ...piece, id: '' }],
    ),
  ]);

function historyOf(call: Call, format: Format): History {
  const [input, output] = [decoded(call.input), decoded(call.output)];
  const { turns, tools, model } = asked(input);
  const system = decoded(call.system) ?? fieldsOf(output).instructions;
  const hasSystem = turns.some(({ role }) => role === 'system');
  const opening = isEmpty(system) || hasSystem ? [] : readMessage({ role: 'system', content: system });
  const replies = withFacts(answered(output), call.facts);
  // A graph's output is its whole state, with the input in it.
  const isState =
    replies.length > turns.length && turns.every((turn, at) => outline(turn) === outline(replies[at] ?? turn));
  const given = readTools(call.tools ?? fieldsOf(output).tools);
  return {
    format,
    model: call.facts.model ?? model,
    turns: [...opening, ...(isState ? [] : mendIds(turns)), ...replies],
    tools: given.length > 0 ? given : tools,
    rest: call.rest,
  };
}

/** Each call repeats the one before it. The longest of such a row is kept, with the counts of all. */
function folded(histories: History[]): History[] {
  const owners = new Map<string, History>();
  const kept = new Set<History>();
  for (const history of histories.toSorted((a, b) => b.turns.length - a.turns.length)) {
    let key = '';
    const keys = history.turns.map((turn) => {
      key = hash('sha1', key + outline(turn));
      return key;
    });
    const owner = owners.get(key);
    if (!owner) {
      kept.add(history);
      for (const start of keys) if (!owners.has(start)) owners.set(start, history);
      continue;
    }
    if (owner.tools.length === 0) owner.tools = history.tools;
    for (const [at, { facts }] of history.turns.entries()) {
      const turn = owner.turns[at];
      if (turn && facts) turn.facts = { ...facts, ...turn.facts };
    }
  }
  return histories.filter((history) => kept.has(history));
}

/** Where the provider keeps the conversation, a request holds only the results of the last reply's calls. */
function withStarts(histories: History[]): History[] {
  const callers = new Map<string, Turn[]>();
  for (const history of histories) {
    const start = callers.get(history.turns[0]?.call?.id ?? '');
    if (start) history.turns = [...start, ...history.turns];
    for (const piece of history.turns.at(-1)?.pieces ?? [])
      if (piece.type === 'call' && piece.id) callers.set(piece.id, history.turns);
  }
  return histories;
}

/** A result that no later request repeats stands only in its tool's span. */
function addResults({ turns }: History, spans: Call[]): void {
  const last = turns.at(-1);
  for (const piece of last?.role === 'assistant' ? last.pieces : []) {
    if (piece.type !== 'call') continue;
    const named = spans.filter(({ id, name }) => !id && name === piece.tool);
    const span = spans.find(({ id }) => id && id === piece.id) ?? (named.length === 1 ? named[0] : undefined);
    if (!span) continue;
    const output = decoded(span.output);
    const pieces = outputOf(isMessage(output) ? fieldsOf(output).content : output);
    if (pieces.length > 0)
      turns.push(...withFacts([{ role: 'tool', pieces, call: { id: piece.id, tool: piece.tool } }], span.facts));
  }
}

/** The conversations in some traces. Other steps repeat the model calls, and are read only if those are blank. */
export function readCalls(given: Call[], format: Format): History[] {
  const calls = withKoogCalls(given).toSorted((a, b) => (a.facts.at ?? 0) - (b.facts.at ?? 0));
  const tools = new Map<History, Call[]>();
  for (const trace of Map.groupBy(calls, (call) => call.trace).values()) {
    const { model = [], other = [], tool = [] } = Object.groupBy(trace, ({ kind }) => kind);
    const read = (some: Call[]): History[] =>
      some.map((call) => historyOf(call, format)).filter(({ turns }) => turns.length > 0);
    const isKnown = ({ turns }: History): boolean => turns.some(({ role }) => role !== 'unknown');
    const own = withStarts(read(model));
    const around = own.some(isKnown) ? [] : read(other);
    const histories = [...own, ...(around.some(isKnown) ? around.filter(isKnown) : around)];
    for (const history of histories.length > 0 ? histories : read(tool).map(asToolOutput)) tools.set(history, tool);
  }
  const histories = folded([...tools.keys()]);
  for (const history of histories) addResults(history, tools.get(history) ?? []);
  return histories;
}

/** A tool's span on its own: neither side of it is the user's or the model's. */
const asToolOutput = (history: History): History => ({
  ...history,
  turns: history.turns.map(({ pieces }): Turn => ({ role: 'tool', pieces })),
});

export const kindOf = (name: unknown): Call['kind'] => {
  const kind = firstString(name) ?? '';
  if (/^(llm|generation|chat|text_completion|generate_content)$/i.test(kind)) return 'model';
  return /^(execute_)?tool$/i.test(kind) ? 'tool' : 'other';
};

/** What an entry holds under some keys, at any depth, or the entry itself. */
export function unnested(entry: Fields, keys: string[]): Fields[] {
  const lists = keys.map((key) => entry[key]).filter((value) => typeof value === 'object' && value !== null);
  return lists.length > 0
    ? lists
        .flatMap(listOf)
        .filter(isFields)
        .flatMap((inner) => unnested(inner, keys))
    : [entry];
}
