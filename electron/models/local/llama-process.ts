import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf, Problem } from '../../../shared/problem.ts';
import { modelNameOf } from '../../../shared/settings/local-models.ts';
import { askServer, LOAD_SECONDS } from './ask-server.ts';

const IDLE_MS = 10 * 60_000;

/**
 * Becomes the server, and leaves a watcher that kills their process group when our end of the pipe closes, which the
 * system sees to however we end. Windows needs none: there Node's children are in a job that ends with it.
 */
const TETHER = 'exec 3<&0; (read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

export interface Serving {
  file: string;
  contextTokens: number;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function spawnTethered(program: string, args: string[], key: string): ChildProcessWithoutNullStreams {
  const kept = Object.entries(process.env).filter(([name]) => !/_(KEY|TOKEN)$/.test(name));
  // Its cache of prompts would grow to 8 GB. The key is no argument, since other users can read those.
  const env = { LLAMA_ARG_CACHE_RAM: '1024', ...Object.fromEntries(kept), LLAMA_API_KEY: key };
  return process.platform === 'win32'
    ? spawn(program, args, { env, windowsHide: true })
    : spawn('/bin/sh', ['-c', TETHER, 'sh', program, ...args], { env, detached: true });
}

/** The first error is the cause, and the rest follow from it. */
function causeIn(output: string): string {
  const lines = output.trim().split('\n');
  return (lines.find((line) => /error/i.test(line)) ?? lines.at(-1) ?? '').replace(/^[\d.]+ \w /, '').slice(0, 240);
}

/** One llama-server with one model, on loopback and behind a key. It ends when it has been idle, or with us. */
export class LlamaProcess extends EventEmitter<{ changed: [] }> {
  readonly key = randomBytes(24).toString('hex');
  readonly file: string;
  status: 'loading' | 'running' | 'ended' = 'loading';
  root = '';
  #failure?: Problem;
  #child?: ChildProcessWithoutNullStreams;
  readonly #idle = setTimeout(() => void this.#endIfIdle(), IDLE_MS).unref();

  constructor(program: string, serving: Serving) {
    super();
    this.setMaxListeners(0);
    this.file = serving.file;
    this.#load(program, serving).catch((error) => this.#fail(messageOf(error)));
  }

  /** Waits until the model has loaded. Giving up leaves it loading. */
  async ready(signal?: AbortSignal): Promise<void> {
    if (this.status === 'loading') await once(this, 'changed', { signal });
    if (this.#failure) throw this.#failure;
    this.#idle.refresh();
  }

  async end(failure = new Problem(`${modelNameOf(this.file)} was unloaded: try again.`)): Promise<void> {
    if (this.status === 'ended') return;
    this.status = 'ended';
    this.#failure = failure;
    clearTimeout(this.#idle);
    this.emit('changed');
    const child = this.#child;
    child?.stdin.destroy();
    // The server has nothing to save, and ignores SIGTERM while it loads.
    if (!child?.kill('SIGKILL')) return;
    child.ref();
    await once(child, 'exit');
  }

  #fail(cause: string): void {
    const advice = 'update llama.cpp, or choose a smaller model or window';
    void this.end(new Problem(`llama.cpp could not load ${modelNameOf(this.file)} (${cause}): ${advice}.`));
  }

  async #load(program: string, { file, contextTokens }: Serving): Promise<void> {
    const port = await freePort();
    if (this.#failure) return;
    this.root = `http://127.0.0.1:${port}`;
    // With one slot a request has the whole window, and others wait their turn.
    const options = { model: file, host: '127.0.0.1', port, 'ctx-size': contextTokens, parallel: 1 };
    const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const child = spawnTethered(program, [...args, '--jinja', '--no-webui'], this.key);
    this.#child = child;
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (chunk) => {
        output = (output + chunk).slice(-8000);
      });
    }
    child.on('error', (error) => this.#fail(error.message));
    child.on('close', (code, signal) =>
      this.#fail(signal ? `ended by ${signal}` : causeIn(output) || `status ${code}`),
    );
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket).unref();

    const deadline = Date.now() + LOAD_SECONDS * 1000;
    while (!(await askServer(`${this.root}/health`, z.object({ status: z.literal('ok') })).catch(() => false))) {
      if (this.#failure) return;
      if (Date.now() > deadline) throw new Problem(`it took over ${LOAD_SECONDS / 60} minutes`);
      await sleep(100);
    }
    if (this.#failure) return;
    this.status = 'running';
    this.emit('changed');
  }

  /** On a slow machine one reply can outlast the idle time. */
  async #endIfIdle(): Promise<void> {
    const Slots = z.array(z.object({ is_processing: z.boolean() }));
    const slots = await askServer(`${this.root}/slots`, Slots, { key: this.key, seconds: 120 }).catch(() => []);
    if (slots.some((slot) => slot.is_processing)) this.#idle.refresh();
    else await this.end();
  }
}
