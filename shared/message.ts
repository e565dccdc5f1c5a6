import { z } from 'zod';
import { ReplyPart, StoredImage } from './events.ts';
import { Passage, sentText } from './passage.ts';

/** A passage with the fence or tags that were drawn around it. */
export const DrawnPassage = z.object({
  type: z.literal('passage'),
  passage: Passage,
  before: z.string(),
  after: z.string(),
});
export type DrawnPassage = z.infer<typeof DrawnPassage>;

export const MessagePart = z.union([DrawnPassage, StoredImage.extend({ type: z.literal('image') }), ReplyPart]);
export type MessagePart = z.infer<typeof MessagePart>;

/** One message of a request. The inspector shows these, and the model is sent their conversion. */
export const Message = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  /** The event that it comes from. */
  seq: z.number(),
  parts: z.array(MessagePart),
  /** For a tool message, the call that it answers. */
  call: z.object({ id: z.string(), tool: z.string() }).optional(),
});
export type Message = z.infer<typeof Message>;

export const drawnText = (parts: readonly MessagePart[]): string =>
  parts
    .flatMap((part) => (part.type === 'passage' ? part.before + sentText(part.passage) + part.after : []))
    .join('\n\n');
