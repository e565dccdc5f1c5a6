import type { Definition, ToolServer } from '../../../../shared/settings/mcp-servers.ts';
import type { Secrets } from '../../../guard/secrets/secrets.ts';
import type { Services } from '../../../services/services.ts';
import type { Connection } from '../../../tools/mcp/connection.ts';
import type { Surroundings } from '../../../tools/mcp/local-server.ts';
import { credentialsFor } from './servers.ts';

/** The connections of one conversation. No other shares them, so no server process carries data between two. */
export class Sessions {
  /** Only the vault's secrets, so that a tool's redacted definition is the same in every conversation. */
  readonly secrets: Secrets;
  readonly #services: Services;
  readonly #surroundings: Surroundings;
  /** By server. `terms` is all that the connection was made from. */
  readonly #open = new Map<string, { terms: string; connection: Connection }>();
  readonly #closing = new Set<Promise<void>>();
  #isClosed = false;

  constructor(services: Services, surroundings: Omit<Surroundings, 'dataFolder' | 'redact'>) {
    this.#services = services;
    this.secrets = services.secrets();
    this.#surroundings = { ...surroundings, dataFolder: services.home, redact: (text) => this.secrets.redact(text) };
  }

  /** A connection that has just listed its tools. One that has died since its last use is made anew. */
  async reach(
    server: ToolServer,
    signal: AbortSignal,
  ): Promise<{ connection: Connection; listing: Map<string, Definition> }> {
    // Loaded only now, so that start-up does not pay for the MCP client.
    const { Connection } = await import('../../../tools/mcp/connection.ts');
    signal.throwIfAborted();
    if (this.#isClosed) throw new Error('The conversation is closed.');
    this.secrets.use(this.#services.allSecrets());
    const credentials = credentialsFor(this.#services, server);
    const terms = JSON.stringify([server.link, credentials]);
    const kept = this.#open.get(server.name);
    const isReused = kept?.terms === terms;
    if (!isReused) this.drop(server.name);
    const connection = isReused ? kept.connection : new Connection(server.link, credentials, this.#surroundings);
    this.#open.set(server.name, { terms, connection });
    try {
      return { connection, listing: await connection.list(signal) };
    } catch (error) {
      this.drop(server.name);
      if (isReused) return this.reach(server, signal);
      throw error;
    }
  }

  drop(name: string): void {
    const connection = this.#open.get(name)?.connection;
    if (!connection) return;
    this.#open.delete(name);
    const closing = connection
      .close()
      .catch(() => {})
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const name of this.#open.keys()) this.drop(name);
    await Promise.all(this.#closing);
  }
}
