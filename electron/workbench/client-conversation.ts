import { randomUUID } from 'node:crypto';
import type { Mode } from '../../shared/effect.ts';
import type { EventOf, ModelFacts } from '../../shared/events.ts';
import type { MessagePart } from '../../shared/message.ts';
import type { ToolCall } from '../../shared/reply.ts';
import { resultParts } from '../context/messages.ts';
import type { Log } from '../store/log.ts';
import { endRun } from './end-run.ts';
import { GuardedBrowser, type GuardOptions } from './guarded-browser.ts';
import type { HomeParts } from './home-parts.ts';
import { trustIn } from './setup.ts';

const CLIENT: ModelFacts = {
  name: 'MCP client',
  contextTokens: 128_000,
  vision: true,
  textTools: false,
  scripted: false,
  isClient: true,
};

export interface ClientOptions extends Pick<GuardOptions, 'secrets' | 'resolve'> {
  mode: Mode;
  /** Origins to trust. */
  allow: string[];
}

interface ClientResult {
  parts: MessagePart[];
  image?: { mediaType: string; bytes: Buffer };
  isError: boolean;
}

/** A conversation whose calls come from an MCP client. */
export class ClientConversation {
  readonly #parts: HomeParts;
  readonly #log: Log;
  readonly #guarded: GuardedBrowser;
  readonly #mode: Mode;
  readonly #closing = new AbortController();

  constructor(parts: HomeParts, { mode, allow, ...options }: ClientOptions) {
    const { store } = parts;
    this.#parts = parts;
    this.#mode = mode;
    this.#log = store.create('mcp', 'MCP client');
    this.#guarded = new GuardedBrowser(parts, this.#log, { ...options, canAsk: () => store.presence.isAppOpen() });
    for (const grant of allow.flatMap(trustIn)) this.#log.append({ type: 'grant', grant });
  }

  /** The tools and the prompt's sections, by the settings as they are now. */
  setup(): EventOf<'setup'> {
    return this.#guarded.configure({ mode: this.#mode, model: CLIENT });
  }

  async call(tool: string, input: ToolCall['input'], signal: AbortSignal): Promise<ClientResult> {
    const [log, { runner, secrets }] = [this.#log, this.#guarded];
    const { fence } = this.setup();
    if (!log.progress.run) {
      this.#parts.store.claim(log.id);
      log.append({ type: 'run-started' });
    }
    const call = { type: 'call' as const, id: randomUUID(), tool: secrets.hide(tool), input };
    const result = await runner.run(call, AbortSignal.any([signal, this.#closing.signal]));
    return {
      parts: resultParts(result, fence, true),
      image: result.image && { mediaType: result.image.mediaType, bytes: log.blobs.get(result.image.blob) },
      isError: result.status !== 'ok',
    };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#guarded.runner.idle();
    endRun(this.#log, { status: 'done' });
    await this.#guarded.close();
    // Clients start their servers whether or not they use them.
    if (!this.#log.progress.ended) this.#parts.store.remove(this.#log.id);
  }
}
