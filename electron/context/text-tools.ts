import type { JSONSchema7 } from '@ai-sdk/provider';
import type { BodyOf } from '../../shared/events/events.ts';
import type { Message } from '../../shared/events/message.ts';
import type { ToolDefinition } from '../../shared/events/reply.ts';
import { ownWords } from '../guard/scan/sanitize.ts';
import { adviceAfter } from './advice.ts';
import type { Exchange, Item } from './exchanges.ts';
import { draw } from './fences.ts';

type Setup = BodyOf<'setup'>;

/** A chat has no tools, so its replies are plain words with any model. */
export const callsInText = ({ model, tools }: Setup): boolean => model.textTools && tools.length > 0;

/** In place of a tool's name, it ends the task. */
export const ANSWER = 'answer';

/**
 * A reply of a model without tool calls of its own. Left to choose between words and a call, a small model says what it
 * would do next, and stops. Here it says that, and then has to do it.
 */
export const moveInText = (name: string, input: unknown, thought?: string): string =>
  JSON.stringify({ thought, [name]: input });

/** The moves that a server may hold the model to. */
export function schemaOfMoves(tools: readonly ToolDefinition[]): JSONSchema7 {
  const moves = [...tools, { name: ANSWER, schema: { type: 'string' } }].map(
    ({ name, schema }): JSONSchema7 => ({
      type: 'object',
      properties: { thought: { type: 'string' }, [name]: schema as JSONSchema7 },
      required: ['thought', name],
      additionalProperties: false,
    }),
  );
  return { anyOf: moves };
}

/** A longer task is not repeated: that would cost more than it helps. */
const MAX_REPEATED = 400;

/** Without these words around it, a small model takes a result for something that the user pasted, and describes it. */
function resultInText({ parts }: Message, { event, tool, asked }: Item, setup: Setup): Message['parts'] {
  const own = (words: string): Message['parts'][number] => draw(ownWords('marker', words), 'none');
  const result = [own(`Result of ${tool}:`), ...parts];
  if (event.type !== 'result' || !callsInText(setup)) return result;
  const task = asked && asked.text.length <= MAX_REPEATED ? [own('My task, again:'), draw(asked, 'none')] : [];
  return [...result, ...task, own(adviceAfter(event, setup.mode))];
}

/** Small models repeat their last thought, and then its call. So a thought is sent back only once its page was cut. */
function replyInText({ parts }: Message, { isRecalled }: Item, isAnswer: boolean): string {
  const words = parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('');
  if (isAnswer) return moveInText(ANSWER, words);
  const moves = parts
    .filter((part) => part.type === 'call')
    .map(({ tool, input }, index) => moveInText(tool, input, isRecalled && index === 0 ? words : undefined));
  return moves.join('\n') || words;
}

/** For a model without tool calls of its own: a call is text that it wrote, and a result comes as the user's turn. */
export function withCallsInText(message: Message, item: Item, kind: Exchange['kind'], setup: Setup): Message {
  if (message.role === 'tool') return { ...message, role: 'user', parts: resultInText(message, item, setup) };
  if (message.role !== 'assistant') return message;
  const text = replyInText(message, item, kind === 'answer' && callsInText(setup));
  return { ...message, parts: [{ type: 'text', text }] };
}
