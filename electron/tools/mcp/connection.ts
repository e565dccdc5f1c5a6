import {
  Client,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { version } from '../../../package.json';
import type { ToolCall } from '../../../shared/events/reply.ts';
import { messageOf } from '../../../shared/problem.ts';
import type { Definition, Link } from '../../../shared/settings/mcp-servers.ts';
import { untilAborted } from '../time-limit.ts';
import { definitionOf } from './definition.ts';
import { ProgramTransport, type Surroundings, startServer } from './local-server.ts';
import { CallResult, ServerFailure } from './result.ts';
import { routedFetch } from './routed-fetch.ts';

const MAX_TOOLS = 500;
const MAX_PAGES = 50;
const GOODBYE_MS = 500;
/** The signal is the only limit; the SDK's own would end a call after a minute. */
const NO_TIMEOUT = 2 ** 31 - 1;
const UNAUTHORIZED = 'It wants a sign-in. Give a token in a header such as Authorization; OAuth is not supported.';

const ToolList = z.object({
  tools: z.array(z.looseObject({ name: z.string().max(256) })),
  nextCursor: z.string().nullish(),
});

/** What the vault holds for a server. */
interface Credentials {
  /** Variables, or headers. */
  values: Record<string, string>;
  /** Of its address, with the question mark. */
  query?: string;
}

/** One session with an MCP server. We declare no capability, so it can ask for no model, no file and no input. */
export class Connection {
  /** It runs here, is on a private address or knows the user, so what it gives is private data. */
  isPrivate: boolean;
  readonly #link: Link;
  readonly #credentials: Credentials;
  readonly #surroundings: Surroundings;
  readonly #closed = new AbortController();
  #transport?: Transport;
  #client?: Promise<Client>;
  /** Until the server is reached, an error cannot quote it, and so is not private. */
  #wasReached = false;
  #starting?: Promise<unknown>;

  constructor(link: Link, credentials: Credentials, surroundings: Surroundings) {
    this.#link = link;
    this.#credentials = credentials;
    this.#surroundings = surroundings;
    this.isPrivate = link.kind === 'stdio' || !!credentials.query || Object.keys(credentials.values).length > 0;
  }

  /** By the server's own names. The first call connects. */
  list(signal: AbortSignal): Promise<Map<string, Definition>> {
    return this.#using(signal, async (client) => {
      const tools = new Map<string, Definition>();
      let cursor: string | null | undefined;
      for (let page = 0; page < MAX_PAGES && (page === 0 || cursor); page++) {
        const request = { method: 'tools/list', params: cursor ? { cursor } : {} };
        const listed = await client.request(request, ToolList, { signal, timeout: NO_TIMEOUT });
        for (const { name, description, inputSchema } of listed.tools) {
          if (tools.size < MAX_TOOLS && !tools.has(name))
            tools.set(name, definitionOf({ description, inputSchema }, this.#surroundings.redact));
        }
        cursor = listed.nextCursor;
      }
      return tools;
    });
  }

  call(name: string, input: ToolCall['input'], signal: AbortSignal): Promise<CallResult> {
    const request = { method: 'tools/call', params: { name, arguments: input } };
    return this.#using(signal, (client) => client.request(request, CallResult, { signal, timeout: NO_TIMEOUT }));
  }

  /** Resolves when its process, if it has one, is gone. */
  async close(): Promise<void> {
    if (this.#transport instanceof StreamableHTTPClientTransport)
      await untilAborted(this.#transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
    this.#closed.abort();
    await this.#starting?.catch(() => {});
    await this.#transport?.close();
  }

  async #using<Result>(signal: AbortSignal, work: (client: Client) => Promise<Result>): Promise<Result> {
    try {
      this.#client ??= this.#connect();
      return await untilAborted(this.#client.then(work), signal);
    } catch (error) {
      signal.throwIfAborted();
      const message = this.#surroundings.redact(this.#explain(error)).slice(0, 2000).toWellFormed();
      throw new ServerFailure(message, this.isPrivate && this.#wasReached);
    }
  }

  #explain(error: unknown): string {
    if (this.#transport instanceof ProgramTransport && this.#transport.ending) return this.#transport.ending;
    if (error instanceof SdkHttpError && error.status === 401) return UNAUTHORIZED;
    // Node tries each address of a host, and gives their errors together under no message.
    return messageOf(error instanceof AggregateError ? error.errors[0] : error);
  }

  async #connect(): Promise<Client> {
    const [link, surroundings, { values, query = '' }] = [this.#link, this.#surroundings, this.#credentials];
    if (link.kind === 'stdio') {
      const starting = startServer(link, values, surroundings).then((running) => {
        this.#wasReached = true;
        this.#transport = new ProgramTransport(running, surroundings.redact);
        return this.#transport;
      });
      this.#starting = starting;
      return this.#greet(await starting);
    }
    const url = new URL(link.url + query);
    const onPrivate = (): void => {
      this.isPrivate = true;
    };
    const routed = routedFetch(url.origin, surroundings.policy, { closed: this.#closed.signal, onPrivate });
    const fetch: typeof routed = async (...request) => {
      const response = await routed(...request);
      this.#wasReached = true;
      return response;
    };
    const options = { fetch, requestInit: { headers: values } };
    return this.#greet(new StreamableHTTPClientTransport(url, options)).catch((error) => {
      // This is how a server of the older kind, with server-sent events, shows itself.
      if (!(error instanceof SdkHttpError && [400, 404, 405].includes(error.status))) throw error;
      return this.#greet(new SSEClientTransport(url, options)).catch(() => Promise.reject(error));
    });
  }

  async #greet(transport: Transport): Promise<Client> {
    this.#closed.signal.throwIfAborted();
    this.#transport = transport;
    const client = new Client({ name: 'chaperone', version });
    await client.connect(transport, { signal: this.#closed.signal, timeout: NO_TIMEOUT });
    return client;
  }
}
