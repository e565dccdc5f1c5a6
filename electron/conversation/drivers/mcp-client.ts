import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Mode } from '../../../shared/events/effect.ts';
import type { EventOf } from '../../../shared/events/events.ts';
import type { ToolCall } from '../../../shared/events/reply.ts';
import type { Services } from '../../services/services.ts';
import { inTheApp } from '../approver.ts';
import { Conversation } from '../conversation.ts';
import { offerLive } from '../live-link.ts';
import type { ConversationOptions } from '../options.ts';
import { trustIn } from '../setup.ts';
import type { AgentDriver } from './driver.ts';
import { inTheAppOrClient } from './mcp/elicitation.ts';
import { HeldCalls } from './mcp/held-calls.ts';
import {
  type Caller,
  type ClientResult,
  clientFacts,
  clientResultOf,
  type OfferedTools,
  withdrawQuestions,
} from './mcp/offered-tools.ts';

export interface ClientOptions extends Pick<ConversationOptions, 'secrets' | 'resolve'> {
  mode: Mode;
  /** Origins to trust. */
  allow: string[];
}

/** The client takes the steps, so a run only lasts until it is stopped. */
const clientDriver: AgentDriver = {
  isUnmetered: true,
  prepare: () => clientFacts('MCP client'),
  drive: (signal) => once(signal, 'abort').then(() => signal.reason),
};

/** A conversation whose calls come from an MCP client. */
export class ClientConversation implements OfferedTools {
  readonly #conversation: Conversation;
  readonly #mode: Mode;
  readonly #closing = new AbortController();
  #live?: Promise<() => void>;
  readonly #calls = new HeldCalls({ run: (...call) => this.#run(...call), isAsking: () => this.isAsking() });

  constructor(services: Services, { mode, allow, ...options }: ClientOptions) {
    const log = services.store.create('mcp', 'MCP client');
    const approver = inTheAppOrClient(inTheApp(services.store.presence), () => this.#calls.elicit());
    this.#mode = mode;
    this.#conversation = new Conversation(services, log, { ...options, approver }, () => clientDriver);
    for (const grant of allow.flatMap(trustIn)) log.append({ type: 'grant', grant });
  }

  /** The tools and the prompt's sections, by the settings as they are now. */
  setup(): EventOf<'setup'> {
    return this.#conversation.context.toolset.configure({ mode: this.#mode, model: clientDriver.prepare() });
  }

  call(tool: string, input: ToolCall['input'], signal: AbortSignal, caller: Caller): Promise<ClientResult> {
    return this.#calls.call(tool, input, signal, caller);
  }

  isAsking(): boolean {
    return this.#conversation.log.progress.questions.length > 0;
  }

  async #run(tool: string, input: ToolCall['input'], signal: AbortSignal): Promise<ClientResult> {
    const { log, runner, authorizer } = this.#conversation.context;
    this.#live ??= offerLive(this.#conversation);
    await this.#live;
    this.#conversation.run({ mode: this.#mode });
    await this.#conversation.takeOver.waitFor(AbortSignal.any([signal, this.#closing.signal]));
    const call = { type: 'call' as const, id: randomUUID(), tool, input };
    const result = await runner.run(call, AbortSignal.any([signal, this.#closing.signal]));
    if (signal.aborted) await withdrawQuestions(log, authorizer);
    return clientResultOf(result, log);
  }

  async close(): Promise<void> {
    const { log, runner, services } = this.#conversation.context;
    this.#closing.abort();
    await this.#live?.then(
      (end) => end(),
      () => {},
    );
    await runner.idle();
    await this.#conversation.stop({ status: 'done' });
    await this.#conversation.close();
    // Clients start their servers whether or not they use them.
    if (!log.progress.ended) services.store.remove(log.id);
  }
}
