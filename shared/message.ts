import { z } from 'zod';
import { Stage } from './events.ts';
import type { Zone } from './passage.ts';
import { Passage, sentText } from './passage.ts';
import { ReplyPart, StoredImage } from './reply.ts';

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
  /** What compaction did to it. A dropped message is not sent; a shortened one has `cut` marks, or fewer images. */
  cut: z.object({ stage: Stage, isDropped: z.boolean(), saved: z.number(), compaction: z.number() }).optional(),
  /** For a summary, the messages that it stands for. */
  replaces: z.array(z.number()).optional(),
});
export type Message = z.infer<typeof Message>;

export const drawnText = (parts: readonly MessagePart[]): string =>
  parts
    .flatMap((part) => (part.type === 'passage' ? part.before + sentText(part.passage) + part.after : []))
    .join('\n\n');

export function zoneOf(part: MessagePart): Zone {
  if (part.type === 'passage') return part.passage.zone;
  return part.type === 'image' ? 'untrusted' : 'model';
}
