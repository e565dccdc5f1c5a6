import { RequestError } from '@agentclientprotocol/sdk';
import { messageOf, Problem } from '../../../../shared/problem.ts';
import { KEPT, lastErrors } from '../../../sandbox/last-errors.ts';
import type { Exit, Running } from '../../../sandbox/supervise.ts';

const TICK_MS = 250;
/** Some adapters print a banner first. A program that prints one and then no message is no agent. */
const BANNER_MS = 10_000;
const MAX_STRAY_LINES = 100;
const QUOTED = 600;
const AUTH_REQUIRED = -32000;

export interface Silence {
  seconds: number;
  /** The silence does not count: the agent waits for us or for the user, or no run is under way. */
  isExcused: boolean;
}

/** Watches an agent's process, and puts into words what went wrong with it. */
export class Health {
  readonly #name: string;
  readonly #redact: (text: string) => string;
  readonly #failed = new AbortController();
  #quietMs = 0;
  #errors = (): string => '';
  #stray = '';
  #strayLines = 0;
  #hasSpoken = false;

  constructor(name: string, redact: (text: string) => string) {
    this.#name = name;
    this.#redact = redact;
  }

  /** Aborts, with a `Problem`, once the agent is of no more use. */
  get signal(): AbortSignal {
    return this.#failed.signal;
  }

  heard(): void {
    this.#quietMs = 0;
  }

  watch(running: Running, silence: () => Silence): void {
    const { stdout, ended } = running;
    let line = '';
    this.#errors = lastErrors(running, this.#redact);
    stdout.on('data', (chunk: Buffer) => {
      const lines = (line + chunk).split('\n');
      line = (lines.pop() ?? '').slice(0, KEPT);
      for (const whole of lines) this.#take(whole.trim());
    });
    const clock = setInterval(() => {
      const { seconds, isExcused } = silence();
      this.#quietMs = isExcused ? 0 : this.#quietMs + TICK_MS;
      if (this.#stray && !this.#hasSpoken && this.#quietMs >= Math.min(BANNER_MS, seconds * 1000))
        this.#failAsNoAgent();
      if (this.#quietMs >= seconds * 1000)
        this.#fail(`said nothing for ${seconds} seconds, and was ended. Settings → Agent sets how long to wait.`);
    }, TICK_MS);
    void ended.then((exit) => {
      clearInterval(clock);
      this.#exited(exit);
    });
  }

  /** An error that the agent answered with, or that its connection ended in. */
  explain(error: unknown, isUnconfined: boolean): Problem {
    if (error instanceof RequestError && error.code === AUTH_REQUIRED) {
      const way = isUnconfined ? 'Sign in with its own command, or' : 'The sandbox hides your own sign-in, so';
      return new Problem(
        `${this.#name} needs a sign-in. ${way} lend it a model or give it a key in Settings → ACP agents.`,
      );
    }
    const details = error instanceof RequestError && error.data ? ` ${JSON.stringify(error.data)}` : '';
    return new Problem(`${this.#name} failed: ${this.#redact(messageOf(error) + details).slice(0, QUOTED)}`);
  }

  #take(line: string): void {
    if (line.startsWith('{') && line.includes('"jsonrpc"')) {
      this.#hasSpoken = true;
      this.heard();
    } else if (line) {
      this.#stray ||= line;
      if (++this.#strayLines > MAX_STRAY_LINES) this.#failAsNoAgent();
    }
  }

  #exited({ status, cause }: Exit): void {
    if (cause === 'output') this.#fail('printed more than an agent may, and was ended.');
    if (status === 0 && this.#stray && !this.#hasSpoken) this.#failAsNoAgent();
    this.#fail(`exited with status ${status}.`);
  }

  #failAsNoAgent(): void {
    const quote = this.#redact(this.#stray).slice(0, 200);
    this.#fail(`does not speak the Agent Client Protocol: it printed “${quote}”. Give the command of its ACP adapter.`);
  }

  #fail(words: string): void {
    const errors = this.#errors();
    const reason = `${this.#name} ${words}${errors && ` Its last errors: ${errors}`}`;
    this.#failed.abort(new Problem(reason.toWellFormed()));
  }
}
