import type { Message } from '../../shared/message.ts';

export const callInText = (name: string, input: unknown): string =>
  `<tool_call>${JSON.stringify({ name, arguments: input })}</tool_call>`;

/** For a model without tool calls of its own: a call is text that it wrote, and a result comes as the user's turn. */
export function withCallsInText(message: Message): Message {
  if (message.role === 'tool') return { ...message, role: 'user' };
  const parts = message.parts.map((part) =>
    part.type === 'call' ? { type: 'text' as const, text: callInText(part.tool, part.input) } : part,
  );
  return { ...message, parts };
}
