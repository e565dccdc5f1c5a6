import { randomUUID } from 'node:crypto';
import type { Mode } from '../../shared/effect.ts';
import type { ModelFacts, ToolCall, ToolDefinition } from '../../shared/events.ts';
import type { MessagePart } from '../../shared/message.ts';
import { resultParts } from '../context/messages.ts';
import { Secrets } from '../guard/secrets.ts';
import type { Log } from '../store/log.ts';
import { endRun } from './end-run.ts';
import { GuardedBrowser, type GuardOptions } from './guarded-browser.ts';
import type { HomeParts } from './home-parts.ts';
import { setupOf, trustIn } from './setup.ts';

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

/** A conversation whose calls come from an MCP client. It is stored from its first call on. */
export class ClientConversation {
  readonly tools: ToolDefinition[];
  readonly instructions: string;
  readonly #parts: HomeParts;
  readonly #options: ClientOptions;
  readonly #closing = new AbortController();
  #started?: { log: Log; guarded: GuardedBrowser };

  constructor(parts: HomeParts, options: ClientOptions) {
    const secrets = new Secrets([...parts.storedSecrets(), ...(options.secrets ?? [])]);
    const { tools, system } = setupOf(options.mode, CLIENT, parts.settings(), secrets);
    this.tools = tools;
    this.instructions = system.map(({ text }) => text).join('\n\n');
    this.#parts = parts;
    this.#options = options;
  }

  async call(tool: string, input: ToolCall['input'], signal: AbortSignal): Promise<ClientResult> {
    this.#started ??= this.#start();
    const { log, guarded } = this.#started;
    guarded.configure(this.#options.mode, CLIENT);
    const call = { type: 'call' as const, id: randomUUID(), tool: guarded.secrets.hide(tool), input };
    const result = await guarded.runner.run(call, AbortSignal.any([signal, this.#closing.signal]));
    return {
      parts: resultParts(result, guarded.settings.fence, true),
      image: result.image && { mediaType: result.image.mediaType, bytes: log.blobs.get(result.image.blob) },
      isError: result.status !== 'ok',
    };
  }

  async close(): Promise<void> {
    if (!this.#started) return;
    const { log, guarded } = this.#started;
    this.#closing.abort();
    await guarded.runner.idle();
    endRun(log, { status: 'done' });
    await guarded.close();
  }

  #start(): { log: Log; guarded: GuardedBrowser } {
    const { store } = this.#parts;
    const log = store.create('mcp', 'MCP client');
    store.claim(log.id);
    const canAsk = (): boolean => store.presence.isAppOpen();
    const guarded = new GuardedBrowser(this.#parts, log, { ...this.#options, canAsk });
    for (const grant of this.#options.allow.flatMap(trustIn)) log.append({ type: 'grant', grant });
    log.append({ type: 'run-started' });
    return { log, guarded };
  }
}
