import { z } from 'zod';
import { Mode } from '../events/effect.ts';
import { LogEvent } from '../events/events.ts';
import { ConversationSummary, ListPlace } from '../events/progress.ts';
import { Choice } from '../events/verdict.ts';
import { MAX_ATTACHMENTS } from '../limits.ts';
import { call, Id } from './call.ts';
import { LiveFrame, LiveInput } from './live-page.ts';

export const Draft = z.object({
  text: z.string().trim().min(1, 'write a message').max(200_000),
  mode: Mode,
  /** The ACP agent that is to drive a new conversation. */
  agent: z.string().optional(),
  workspace: z.string().optional(),
  attachments: z.array(z.object({ name: z.string().min(1), base64: z.base64() })).max(MAX_ATTACHMENTS),
});
export type Draft = z.infer<typeof Draft>;

export const Trouble = z.object({
  /** What keeps the store from being written, or nothing once it works again. */
  message: z.string(),
  /** The conversations whose run it ended, and whose log cannot say so yet. */
  halted: z.array(z.string()),
});
export type Trouble = z.infer<typeof Trouble>;
export const NO_TROUBLE: Trouble = { message: '', halted: [] };

export const taskCalls = {
  /** A page of the list, newest first. The first also has `active`: those that run or wait, however old they are. */
  'tasks.page': call(
    z.object({ after: ListPlace.optional() }),
    z.object({
      conversations: z.array(ConversationSummary),
      active: z.array(ConversationSummary),
      next: ListPlace.optional(),
    }),
  ),
  /** Nothing for one that is not in the list. */
  'tasks.summary': call(Id, ConversationSummary.optional()),
  /** The newest whose title holds each of the words. */
  'tasks.titled': call(z.object({ text: z.string().max(500) }), z.array(ConversationSummary)),
  /** The whole list, which from then on also comes as the event `conversations`. The window uses pages. */
  'tasks.list': call(z.void(), z.array(ConversationSummary)),
  'tasks.toolActivity': call(z.object({ tool: z.string() }), z.string().optional()),
  'tasks.toolTitle': call(z.object({ tool: z.string() }), z.string().optional()),
  /** The practice run on the shop. */
  'tasks.practice': call(z.void(), Id),
  'tasks.practiceOn': call(z.object({ run: z.enum(['forum', 'shop']) }), Id),
  /** Returns the log so far. From then on this window gets that conversation's events, text and page. */
  'tasks.follow': call(z.object({ id: z.string().optional() }), z.array(LogEvent)),
  /** Goes on after a run that did not get done. */
  'tasks.retry': call(Id, z.void()),
  'tasks.pause': call(Id, z.void()),
  /** Also hands the browser back. */
  'tasks.resume': call(Id, z.void()),
  'tasks.stop': call(Id, z.void()),
  'tasks.takeOver': call(Id, z.void()),
  'tasks.input': call(Id.extend({ input: LiveInput }), z.string().optional()),
  'tasks.answer': call(
    Id.extend({
      question: z.number(),
      choice: Choice,
      reason: z.string().trim().max(2000).optional(),
      /** Which of the question's grants to give, by index. Without it, all. */
      only: z.array(z.number()).optional(),
    }),
    z.void(),
  ),
  'tasks.revoke': call(Id.extend({ grant: z.number() }), z.void()),
};

export const taskEvents = {
  conversations: z.array(ConversationSummary),
  logged: Id.extend({ event: LogEvent }),
  /** All that the model has written so far in the step under way. */
  writing: Id.extend({ text: z.string() }),
  frame: Id.extend({ frame: LiveFrame }),
  /** One conversation that is new or has changed. */
  conversation: ConversationSummary,
  /** Something in the data folder has changed. It follows the `conversation` events, and names those that have gone. */
  changed: z.object({ gone: z.array(z.string()) }),
  trouble: Trouble,
};
