import { z } from 'zod';
import { Message } from '../message.ts';
import { ToolDefinition } from '../reply.ts';
import { call } from './call.ts';

export const CountedMessage = Message.extend({ tokens: z.number() });
export type CountedMessage = z.infer<typeof CountedMessage>;

export const Inspection = z.object({
  messages: z.array(CountedMessage),
  /** The reply and its results, which the next request will hold. */
  following: z.array(CountedMessage),
  tools: z.array(ToolDefinition),
  toolTokens: z.number(),
  contextTokens: z.number(),
});
export type Inspection = z.infer<typeof Inspection>;

export const inspectorCalls = {
  /** The messages that the log gives up to the event `upTo`, and those that the events until `until` add. */
  'inspector.messages': call(z.object({ id: z.string(), upTo: z.number(), until: z.number() }), Inspection),
  'inspector.blob': call(z.object({ id: z.string(), blob: z.string(), as: z.enum(['utf8', 'base64']) }), z.string()),
};
