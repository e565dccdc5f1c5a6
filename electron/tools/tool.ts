import type { z } from 'zod';
import type { Effect } from '../../shared/events/effect.ts';
import type { EventOf } from '../../shared/events/events.ts';
import type { Source, Span } from '../../shared/events/passage.ts';
import type { ToolCall, ToolDefinition } from '../../shared/events/reply.ts';
import type { AgentBrowser } from '../browser/agent-browser.ts';
import type { ConversationFiles } from './files/conversation-files.ts';

/** Text that came from a site: a snapshot, a title, a dialog's question, a file name, an error. */
export interface PageText {
  /** The page that it came from. */
  url: string;
  /** Already redacted, so that the offsets in `hidden` stay valid. */
  text: string;
  /** Stretches that a person cannot see. The inspector shows them and the model does not get them. */
  hidden?: (Span & { reason: string })[];
  /** The origins of other frames that the text came from. */
  frames?: string[];
  /** URLs that the page itself offers. Never the content of an editable field, nor the result of the model's code. */
  links?: string[];
  /** A picture of the page at one moment, which later steps outdate. */
  isState?: boolean;
}

export interface ToolOutput {
  /** Chaperone's own words, which the model gets unfenced. No text of a page belongs here. */
  note?: string;
  pages?: PageText[];
  /** Untrusted text that is no page's: a file's content, or what a program printed. */
  texts?: { source: Source; text: string; isPrivate?: boolean }[];
  image?: { mediaType: 'image/jpeg' | 'image/png'; bytes: Uint8Array };
  /** The call ran, and did not have its effect. */
  failed?: boolean;
}

/** The call that a tool is running for. */
export interface OwnCall {
  id: string;
  /** Whether it waits for the user or for diagnosis. */
  isHeld(): boolean;
  /** Makes a call from inside this one, through the same gate. One at a time. */
  within(tool: Tool, input: ToolCall['input'], signal: AbortSignal): Promise<EventOf<'result'>>;
}

export interface ToolContext {
  /** The runner sets it. */
  call?: OwnCall;
  browser: AgentBrowser;
  signal: AbortSignal;
  /** How many characters of a page one result may hold, from the model's window. */
  pageBudget: number;
  /** The chosen engine's URL for a query. */
  searchUrl(query: string): string;
  files: ConversationFiles;
  /** Puts secrets in place of their placeholders, for typing into a frame of this origin. Throws if one is not bound to it. */
  reveal(text: string, origin: string, inSecretField?: boolean): Promise<string>;
  /** Gives the user the browser, and resolves when they hand it back. Throws if nobody is there. */
  handOver(reason: string): Promise<void>;
}

/**
 * A tool is a declaration: validation, the gate, the time limit, logging and fences belong to the runner. A thrown
 * `Problem` reaches the model as Chaperone's own words; the message of any other error is treated as page text.
 */
export interface Tool<Input = unknown> {
  name: string;
  /** Completes "The agent wants to …" for a `read` or `point` effect. Other effects describe themselves. */
  title?: string;
  description: string;
  /** Flat in our own tools: strings, numbers, booleans and enums. */
  input: z.ZodType<Input>;
  /** What the model is told of the input, where that is not drawn from `input`. */
  schema?: ToolDefinition['schema'];
  /** It types, runs code or writes, so read mode does not have it. A tool without this only reads. */
  writes?: boolean;
  /** False if it changes nothing in the browser, so that the replay of a task skips it. */
  replays?: boolean;
  /**
   * How it moves about without changing anything, so that a recorded workflow can drop it as a detour: to `any-page`,
   * also an earlier one; `by-link`, when it aims at one; only `onward`; or it `waits` for the page to move.
   */
  moves?: 'any-page' | 'by-link' | 'onward' | 'waits';
  /** What its `text` argument is: `typed` into the page, or the `aim`, as the words that an element shows. */
  text?: 'typed' | 'aim';
  /** What a script gets in place of the whole result: only its `data`, or that parsed as `json`. */
  inScript?: 'data' | 'json';
  /** It calls browser tools from within, so it needs a browser, and a pause holds it. */
  makesCalls?: boolean;
  /** The window's heading for what it does while it runs. */
  activity?: string;
  /** It waits for a person, so scripts and scheduled tasks do not have it. */
  needsUser?: boolean;
  /** Models with a small window get only these. */
  essential?: boolean;
  /** What such a model is told instead, where an argument would confuse it. */
  brief?: Pick<Tool, 'description' | 'input'>;
  /** Only models that take images get it. */
  needsVision?: boolean;
  /** Its own time limit, in place of the runner's. */
  seconds?(input: Input): number;
  effect(input: Input, context: ToolContext): Effect | Promise<Effect>;
  /** `judged` is what the gate allowed. If the page has changed so that it no longer holds, the tool must not act. */
  run(input: Input, context: ToolContext, judged: Effect): Promise<ToolOutput>;
}

export const tool = <Input>(declaration: Tool<Input>): Tool<Input> => declaration;
