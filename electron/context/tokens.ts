import { estimateTokenCount } from 'tokenx';
import type { BodyOf } from '../../shared/events.ts';
import { drawnText, type Message, type MessagePart, zoneOf } from '../../shared/message.ts';
import type { ToolDefinition } from '../../shared/reply.ts';

const PER_MESSAGE = 4;
/** About what providers charge for a screenshot of the agent's viewport. */
const PER_IMAGE = 1200;

function tokensOfPart(part: MessagePart): number {
  if (part.type === 'image') return PER_IMAGE;
  if (part.type === 'passage') return estimateTokenCount(drawnText([part]));
  return estimateTokenCount(part.type === 'call' ? part.tool + JSON.stringify(part.input) : part.text);
}

export const tokensOf = ({ parts }: Message): number =>
  parts.reduce((sum, part) => sum + tokensOfPart(part), PER_MESSAGE);

export const tokensOfTools = (tools: readonly ToolDefinition[]): number =>
  tools.length === 0 ? 0 : estimateTokenCount(JSON.stringify(tools));

export function tokensByZone(
  messages: readonly Message[],
  tools: readonly ToolDefinition[],
): BodyOf<'request'>['tokens'] {
  const tokens = {
    system: messages.length * PER_MESSAGE,
    user: 0,
    model: 0,
    untrusted: 0,
    tools: tokensOfTools(tools),
  };
  for (const part of messages.flatMap(({ parts }) => parts)) tokens[zoneOf(part)] += tokensOfPart(part);
  return tokens;
}
