import { decoded, fieldsOf, isFields, listOf, unquoted } from '../loose.ts';

const messagesIn = (value: unknown): unknown[] => listOf(decoded(value));

/** The calls that a reply's message holds as JSON text. */
function callsIn(message: unknown): unknown[] {
  const { content, finish_reason, tool_calls } = fieldsOf(message);
  const calls = finish_reason === 'tool_calls' && typeof content === 'string' ? listOf(unquoted(content)) : [];
  return listOf(tool_calls).length === 0 && calls.every((call) => isFields(fieldsOf(call).function)) ? calls : [];
}

/** `replies` gives all the calls of a reply, by the text of any one of them. */
function mended(messages: unknown[], replies: Map<unknown, unknown[]>): unknown[] {
  const shown = new Set<unknown[]>();
  const unanswered: unknown[] = [];
  return messages.flatMap((message) => {
    const { role, content } = fieldsOf(message);
    const calls = role === 'tool' || role === 'assistant' ? replies.get(content) : undefined;
    if (!calls) return [role === 'tool' ? { tool_call_id: unanswered.shift(), ...fieldsOf(message) } : message];
    unanswered.push(...listOf(unquoted(content)).map((call) => fieldsOf(call).id));
    if (shown.has(calls)) return [];
    shown.add(calls);
    return [{ role: 'assistant', tool_calls: calls }];
  });
}

/**
 * Koog writes each tool call as a message of JSON text, which in later prompts has the role of a tool, and gives results
 * no id. Such a text counts as a call only if some reply holds it too, so a tool's output cannot pass for the model's.
 */
export function withKoogCalls<Span extends { kind: string; input: unknown; output: unknown }>(spans: Span[]): Span[] {
  const replies = new Map<unknown, unknown[]>();
  for (const { output } of spans.filter(({ kind }) => kind === 'model')) {
    const calling = messagesIn(output).filter((message) => callsIn(message).length > 0);
    const calls = calling.flatMap(callsIn);
    for (const message of calling) replies.set(fieldsOf(message).content, calls);
  }
  if (replies.size === 0) return spans;
  const mend = (value: unknown): unknown => {
    const messages = messagesIn(value);
    return messages.some((message) => replies.has(fieldsOf(message).content)) ? mended(messages, replies) : value;
  };
  return spans.map((span) =>
    span.kind === 'model' ? { ...span, input: mend(span.input), output: mend(span.output) } : span,
  );
}
