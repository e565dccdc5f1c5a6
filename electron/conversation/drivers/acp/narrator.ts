import type { SessionUpdate, ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Doing } from '../../../../shared/events/acp-events.ts';
import { Problem } from '../../../../shared/problem.ts';
import { Refusals } from '../../../egress/refusals.ts';
import type { ConversationContext } from '../../context.ts';
import { isOurCall } from './our-calls.ts';

const MAX_EVENTS = 5000;
const MAX_TEXT = 500_000;
const MAX_DETAIL = 4000;
const MAX_PLAN_ITEMS = 100;

export const asText = (value: unknown): string =>
  typeof value === 'string' ? value : value ? JSON.stringify(value, null, 2) : '';

function textOf(content: ToolCallContent): string {
  if (content.type === 'diff') return `${content.path}\n${content.newText}`;
  return content.type === 'content' && content.content.type === 'text' ? content.content.text : '';
}

export const outputOf = ({ content, rawOutput }: ToolCallUpdate): string =>
  content?.map(textOf).join('\n').trim() || asText(rawOutput);

/** Logs what an agent reports during one run. */
export class Narrator {
  /** What it last wrote to the user. */
  answer = '';
  readonly #context: ConversationContext;
  /** By the agent's id, with the `seq` of their updates. */
  readonly #calls = new Map<string, { call: ToolCallUpdate; seq?: number; shown?: string }>();
  readonly #refused = new Refusals((text) => this.#context.secrets.redact(text));
  /** Logged only when it is whole, since a secret can be split between chunks. */
  #writing?: { kind: 'text' | 'thought'; text: string; seq: number };
  #plan?: number;
  #events = 0;

  constructor(context: ConversationContext) {
    this.#context = context;
  }

  /** Throws when the agent floods the log. */
  take(update: SessionUpdate): void {
    if (this.#events > MAX_EVENTS || (this.#writing?.text.length ?? 0) > MAX_TEXT)
      throw new Problem('The agent reported more than one run can hold, and was ended.');
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk': {
        const { content } = update;
        const kind = update.sessionUpdate === 'agent_message_chunk' ? 'text' : 'thought';
        this.#write(kind, content.type === 'text' ? content.text : `[${content.type} left out]`);
        break;
      }
      case 'tool_call':
      case 'tool_call_update':
        this.#report(update);
        break;
      case 'plan': {
        const items = update.entries
          .slice(0, MAX_PLAN_ITEMS)
          .map(({ content, status }) => ({ text: this.#detail(content), status }));
        if (this.#plan === undefined) this.endText();
        this.#plan = this.#log({ kind: 'plan', items }, this.#plan);
        break;
      }
    }
  }

  /** A call with all that was reported of it before. Later reports carry only what has changed. */
  whole(update: ToolCallUpdate): ToolCallUpdate {
    const known = this.#calls.get(update.toolCallId)?.call;
    const given = Object.fromEntries(
      Object.entries(update).filter(([, value]) => value !== null && value !== undefined),
    );
    return { ...known, ...given, toolCallId: update.toolCallId, _meta: { ...known?._meta, ...update._meta } };
  }

  refused(tried: string, reason: string): void {
    const target = this.#refused.add(tried);
    if (target) this.#log({ kind: 'refused', target, reason });
  }

  endText(): void {
    if (!this.#writing) return;
    const { kind, seq } = this.#writing;
    const text = this.#context.secrets.redact(this.#writing.text.trim().toWellFormed());
    this.#writing = undefined;
    if (kind === 'text') this.answer = text;
    this.#log({ kind, text }, seq);
    this.#context.hooks.onText('');
  }

  #write(kind: 'text' | 'thought', text: string): void {
    if (this.#writing?.kind !== kind) {
      if (!text.trim()) return;
      this.endText();
    }
    this.#writing ??= { kind, text: '', seq: this.#log({ kind, text: '' }) };
    this.#writing.text += text;
    this.#context.hooks.onText(this.#writing.text);
  }

  #report(update: ToolCallUpdate): void {
    const call = this.whole(update);
    const known = this.#calls.get(call.toolCallId);
    if (!known) this.endText();
    this.#calls.set(call.toolCallId, { ...known, call });
    // The runner logs calls of our own tools, with their verdicts.
    if (known?.seq === undefined && isOurCall(call, this.#context.log.progress.setup?.tools ?? [])) return;
    const doing: Doing = {
      kind: 'tool',
      title: this.#detail(call.title ?? call.name ?? 'A tool'),
      status: call.status ?? 'pending',
      input: this.#detail(asText(this.#context.secrets.redactAll(call.rawInput ?? ''))),
      output: this.#detail(outputOf(call)),
    };
    const shown = JSON.stringify(doing);
    if (shown !== known?.shown) this.#calls.set(call.toolCallId, { call, shown, seq: this.#log(doing, known?.seq) });
  }

  #detail(text: string): string {
    const hidden = this.#context.secrets.redactIncoming(text, { kind: 'tool', name: 'agent' });
    return (hidden.length > MAX_DETAIL ? `${hidden.slice(0, MAX_DETAIL)}…` : hidden).toWellFormed();
  }

  /** Gives the `seq` of the update. */
  #log(doing: Doing, of?: number): number {
    this.#events++;
    const { seq } = this.#context.log.append(
      of ? { type: 'agent-revision', of, doing } : { type: 'agent-update', doing },
    );
    return of ?? seq;
  }
}
