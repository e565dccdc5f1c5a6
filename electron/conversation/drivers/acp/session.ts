import { Readable, Writable } from 'node:stream';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import {
  type ClientConnection,
  client,
  type InitializeResponse,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type PromptResponse,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
  type StopReason,
  type ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { version } from '../../../../package.json';
import { Problem } from '../../../../shared/problem.ts';
import { untilAborted } from '../../../tools/time-limit.ts';
import { Health, type Silence } from './health.ts';
import type { Terms } from './saved-agents.ts';
import { type AgentProcess, startAgent, type Wiring } from './start-agent.ts';

/** How long an agent has to wind up after `session/cancel`, and to exit after its output has ended. */
const GRACE_MS = 2000;
const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

export interface Host extends Wiring {
  onUpdate(update: SessionUpdate): void;
  /** Whether the agent may make this call. It rejects if the turn ends first. */
  permit(call: ToolCallUpdate, signal: AbortSignal): Promise<boolean>;
  silence(): Silence;
}

const grace = (): Promise<void> => sleep(GRACE_MS, undefined, { ref: false });

/** One process of an ACP agent, and the one ACP session in it. */
export class Session {
  readonly #terms: Terms;
  readonly #host: Host;
  readonly #health: Health;
  #process?: Promise<AgentProcess>;
  #connection?: ClientConnection;
  #id = '';
  #turn?: Promise<unknown>;

  constructor(terms: Terms, host: Host) {
    this.#terms = terms;
    this.#host = host;
    this.#health = new Health(terms.agent.name, (text) => host.secrets.redact(text));
  }

  /** Aborts once the agent has exited or failed. */
  get failed(): AbortSignal {
    return this.#health.signal;
  }

  async open(signal: AbortSignal): Promise<InitializeResponse> {
    signal.throwIfAborted();
    const host = this.#host;
    this.#process = startAgent(this.#terms, host, () => this.#health.heard());
    const running = await this.#process;
    const output = Readable.toWeb(running.stdout) as ReadableStream<Uint8Array>;
    this.#health.watch(running, host.silence);
    this.#connection = client({ name: 'chaperone' })
      .onNotification(methods.client.session.update, ({ params }) => host.onUpdate(params.update))
      .onRequest(methods.client.session.requestPermission, (request) => this.#answer(request.params, request.signal))
      .connect(ndJsonStream(Writable.toWeb(running.stdin), output));
    const { agent } = this.#connection;
    const greeting = agent.request(methods.agent.initialize, {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: 'chaperone', version },
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
    });
    const greeted = await this.#await(greeting, signal);
    if (greeted.protocolVersion !== PROTOCOL_VERSION)
      throw new Problem(`${this.#terms.agent.name} does not speak version ${PROTOCOL_VERSION} of the protocol.`);
    const mcpServers = [running.server(greeted.agentCapabilities?.mcpCapabilities?.http === true)];
    const opening = agent.request(methods.agent.session.new, { cwd: running.home, mcpServers });
    this.#id = (await this.#await(opening, signal)).sessionId;
    return greeted;
  }

  async prompt(text: string, signal: AbortSignal): Promise<StopReason> {
    if (!this.#connection) throw new Error('The session is not open.');
    const prompt = [{ type: 'text' as const, text }];
    const turn: Promise<PromptResponse> = this.#connection.agent.request(methods.agent.session.prompt, {
      sessionId: this.#id,
      prompt,
    });
    this.#turn = turn;
    const { stopReason } = await this.#await(turn, signal);
    this.#turn = undefined;
    // An update that came just before the response may still be on its way to its handler.
    await setImmediate();
    return stopReason;
  }

  /** Cancels the turn under way, then ends the process and all that it started. */
  async close(): Promise<void> {
    if (this.#turn && !this.failed.aborted) {
      const cancel = this.#connection?.agent.notify(methods.agent.session.cancel, { sessionId: this.#id });
      await Promise.race([Promise.allSettled([cancel, this.#turn]), grace()]);
    }
    await (await this.#process?.catch(() => undefined))?.stop();
    this.#connection?.close();
  }

  async #await<Result>(request: Promise<Result>, signal: AbortSignal): Promise<Result> {
    const either = AbortSignal.any([signal, this.failed]);
    try {
      return await untilAborted(request, either);
    } catch (error) {
      // The connection ends a moment before the exit that says why.
      if (!(error instanceof RequestError)) await untilAborted(grace(), either);
      throw this.#health.explain(error, this.#terms.agent.unconfined);
    }
  }

  /** Permission is given for one call: "always" would be a grant that we can neither show nor take back. */
  async #answer(
    { toolCall, options }: RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const offered = (kind: string): string | undefined => options.find((option) => option.kind === kind)?.optionId;
    try {
      const isAllowed = offered('allow_once') !== undefined && (await this.#host.permit(toolCall, signal));
      const optionId = offered(isAllowed ? 'allow_once' : 'reject_once');
      return optionId === undefined ? CANCELLED : { outcome: { outcome: 'selected', optionId } };
    } catch {
      return CANCELLED;
    }
  }
}
