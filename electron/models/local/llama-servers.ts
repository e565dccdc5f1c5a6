import { EventEmitter } from 'node:events';
import { BadInput, messageOf } from '../../../shared/problem.ts';
import { type LocalState, modelNameOf } from '../../../shared/settings/local-models.ts';
import { readAt } from '../../store/read-file.ts';
import type { Offer } from './ask-server.ts';
import { findLlama } from './find-llama.ts';
import { propertiesOf } from './llama-cpp.ts';
import { LlamaProcess, type Serving } from './llama-process.ts';

/** Enough for every tool. llama.cpp lowers it to what the model was trained for. */
const FIRST_TOKENS = 32_768;

function checkGguf(file: string): void {
  let start: Buffer;
  try {
    start = readAt(file, 0, 4);
  } catch (error) {
    throw new BadInput(`The model ${file} cannot be read (${messageOf(error).split(',')[0]}): choose a GGUF file.`);
  }
  if (start.toString() !== 'GGUF') throw new BadInput(`${file} is not in the GGUF format: choose a file that is.`);
}

/** Runs GGUF files through llama.cpp, each from the first request that needs it. */
export class LlamaServers extends EventEmitter<{ changed: []; loading: [file: string] }> {
  readonly #chosenProgram: () => string;
  readonly #servers = new Map<string, { server: LlamaProcess; contextTokens: number }>();

  constructor(chosenProgram: () => string) {
    super();
    this.setMaxListeners(0);
    this.#chosenProgram = chosenProgram;
  }

  list(): LocalState['servers'] {
    return [...this.#servers.values()].flatMap(({ server: { file, status } }) =>
      status === 'ended' ? [] : { file, status },
    );
  }

  async reach(serving: Serving, signal?: AbortSignal): Promise<{ baseUrl: string; key: string }> {
    const server = this.#serverFor(serving);
    await server.ready(signal);
    return { baseUrl: `${server.root}/v1`, key: server.key };
  }

  /** Loads a file, to learn whether it runs and what it can do. */
  async examine(file: string): Promise<Offer> {
    const server = this.#serverFor({ file, contextTokens: FIRST_TOKENS });
    await server.ready();
    return propertiesOf(server.root, modelNameOf(file), { key: server.key });
  }

  async unload(file: string): Promise<void> {
    await this.#servers.get(file)?.server.end();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#servers.keys()].map((file) => this.unload(file)));
  }

  #serverFor(serving: Serving): LlamaProcess {
    const { file, contextTokens } = serving;
    const last = this.#servers.get(file);
    if (last && last.server.status !== 'ended' && last.contextTokens >= contextTokens) return last.server;
    checkGguf(file);
    const program = findLlama(this.#chosenProgram());
    void last?.server.end();
    const server = new LlamaProcess(program, serving).on('changed', () => this.emit('changed'));
    this.#servers.set(file, { server, contextTokens });
    this.emit('loading', file);
    this.emit('changed');
    return server;
  }
}
