import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { BadInput, messageOf } from '../../../shared/problem.ts';
import type { Link } from '../../../shared/settings/mcp-servers.ts';
import { findOnPath } from '../../sandbox/find-program.ts';
import { guardsOf } from '../../sandbox/guards.ts';
import { lastErrors } from '../../sandbox/last-errors.ts';
import { launch } from '../../sandbox/launch.ts';
import type { Network } from '../../sandbox/network.ts';
import { startUnconfined } from '../../sandbox/on-host.ts';
import { absolutePath, kindOf, realPath } from '../../sandbox/paths.ts';
import { type Running, supervise } from '../../sandbox/supervise.ts';

/** How long a server has to finish its writing once its input is closed. */
const GRACE_MS = 500;

export interface Surroundings extends Pick<Network, 'policy' | 'onRefused'> {
  dataFolder: string;
  redact(text: string): string;
}

/** In the sandbox or not, a server gets only basic environment variables, and ends with us even if we are killed. */
export async function startServer(
  { command, folder, sandbox, readable, origins }: Extract<Link, { kind: 'stdio' }>,
  variables: Record<string, string>,
  { dataFolder, policy, onRefused }: Surroundings,
): Promise<Running> {
  const workspace = folder && absolutePath(folder);
  if (workspace && kindOf(realPath(workspace)) !== 'folder') throw new BadInput(`There is no folder ${folder}.`);
  const [name = '', ...args] = command.map((word) => (/^~[/\\]/.test(word) ? absolutePath(word) : word));
  if (sandbox) {
    const network = { policy, onRefused, origins: () => origins };
    // The sandbox shows folders where they really are, and none of the links that lead there.
    const real = args.map((word) => (isAbsolute(word) && kindOf(word) ? realPath(word) : word));
    return launch({ command: [name, ...real], dataFolder, workspace, readable, variables, network });
  }
  const start = workspace ?? homedir();
  const program = findOnPath(/[/\\]/.test(name) ? resolve(start, name) : name) ?? (variables.PATH && name);
  if (!program) throw new BadInput(`There is no program ${name}: install it, or give its full path.`);
  const { child, release } = startUnconfined({
    policy: {
      command: [program, ...args],
      workspace: start,
      variables: { ...getDefaultEnvironment(), ...variables },
      writable: [],
      readable: [],
      guards: guardsOf([]),
    },
    stdio: ['pipe', 'pipe', 'pipe'],
    files: {},
    doors: new Map(),
  });
  return supervise(child, {}, release);
}

/** MCP over the standard input and output of a program that was started already. */
export class ProgramTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Once it has ended: how, and the last that it wrote to standard error. */
  ending?: string;
  readonly #running: Running;
  readonly #buffer = new ReadBuffer();
  readonly #errors: () => string;

  constructor(running: Running, redact: Surroundings['redact']) {
    this.#running = running;
    this.#errors = lastErrors(running, redact);
  }

  async start(): Promise<void> {
    const { stdout, ended } = this.#running;
    stdout.on('data', (chunk: Buffer) => this.#take(chunk));
    void ended.then(({ status }) => {
      this.ending ??= `It ended with status ${status}.\n${this.#errors()}`.trim();
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#running.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.#running.stdin.end();
    await Promise.race([this.#running.ended, sleep(GRACE_MS, undefined, { ref: false })]);
    await this.#running.stop();
  }

  #take(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch (error) {
      this.ending = `Its answer is too large (${messageOf(error)}).`;
      void this.#running.stop();
    }
    for (let hasMore = true; hasMore; ) {
      try {
        const message = this.#buffer.readMessage();
        hasMore = message !== null;
        if (message) this.onmessage?.(message);
      } catch {
        // Many servers also log to standard output.
      }
    }
  }
}
