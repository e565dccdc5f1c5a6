import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../../../shared/problem.ts';
import type { Classified } from '../../../../shared/rules/classifier.ts';
import type { RuleSet, RuleSettings } from '../../../../shared/rules/rule.ts';
import type { ScanResult, Where } from '../../../../shared/rules/scan-result.ts';
import { type Analysis, adoptAnalyses } from './compile.ts';
import type { ScanRequest } from './scan-worker.ts';
import workerCode from './scan-worker.ts?worker-script';
import { createScanner, type Scanner } from './scanner.ts';
import { hasOnlyShippedPatterns } from './shipped.ts';
import shippedAnalyses from './shipped-analyses.ts?computed';
import { limitedWork, TooMuchWork } from './work-limit.ts';

adoptAnalyses(shippedAnalyses as Record<string, Analysis>);

/** Rules with their settings. It is compiled once for each object, so keep the object. */
export interface Policy {
  set: RuleSet;
  settings: RuleSettings;
}

/** Up to here the shipped rules take less time than the trip to a worker saves. */
const SHORT_TEXT = 200_000;

function notChecked(text: string, cause: unknown): ScanResult {
  const whole = { start: 0, end: text.length };
  const reason = `The rules could not check this text: ${messageOf(cause)}`;
  const marks = [{ ...whole, kind: 'unchecked' as const, reason }];
  return { text, safe: false, findings: [], unchecked: [{ ...whole, rule: '*' }], marks };
}

interface Thread {
  worker: Worker;
  policy?: Policy;
  waiting: { resolve(result: ScanResult): void; reject(error: unknown): void }[];
}

/** Scans without ever freezing its caller: a user's pattern, or a long or dense text, goes to a worker. */
export class Engine {
  #thread: Thread | undefined;
  readonly #scanners = new WeakMap<Policy, Scanner | undefined>();

  /** Never rejects: a text that could not be scanned comes back marked as unchecked. */
  async scan(policy: Policy, text: string, where: Where, classified?: Classified): Promise<ScanResult> {
    try {
      if (text.length <= SHORT_TEXT && !this.#scanners.has(policy) && hasOnlyShippedPatterns(policy.set))
        await this.#compile(policy);
      return (
        this.#scanHere(policy, text, where, classified) ?? (await this.#scanInWorker(policy, text, where, classified))
      );
    } catch (error) {
      return notChecked(text, error);
    }
  }

  async close(): Promise<void> {
    const worker = this.#thread?.worker;
    this.#thread = undefined;
    await worker?.terminate();
  }

  /** In a turn of its own: the work before it and the first scan are slow too, and together they would stall the app. */
  async #compile(policy: Policy): Promise<void> {
    // After an I/O callback, the first of these comes before any other I/O.
    await nextTurn();
    await nextTurn();
    this.#scannerFor(policy);
    await nextTurn();
  }

  #scanHere(policy: Policy, text: string, where: Where, classified?: Classified): ScanResult | undefined {
    if (text.length > SHORT_TEXT) return undefined;
    try {
      return this.#scannerFor(policy)?.(text, where, undefined, classified, limitedWork());
    } catch (error) {
      if (error instanceof TooMuchWork) return undefined;
      throw error;
    }
  }

  #scannerFor(policy: Policy): Scanner | undefined {
    if (!this.#scanners.has(policy)) {
      const { set, settings } = policy;
      this.#scanners.set(policy, hasOnlyShippedPatterns(set) ? createScanner(set, settings) : undefined);
    }
    return this.#scanners.get(policy);
  }

  #scanInWorker(policy: Policy, text: string, { zone, source }: Where, classified?: Classified): Promise<ScanResult> {
    this.#thread ??= this.#start();
    const thread = this.#thread;
    thread.worker.postMessage({
      text,
      where: { zone, source },
      classified,
      ...(policy !== thread.policy && { policy }),
    } satisfies ScanRequest);
    thread.policy = policy;
    thread.worker.ref();
    return new Promise((resolve, reject) => thread.waiting.push({ resolve, reject }));
  }

  #start(): Thread {
    // The caller's flags, such as --input-type=module, are not meant for this script.
    const worker = new Worker(workerCode, { eval: true, execArgv: [] });
    const thread: Thread = { worker, waiting: [] };
    const fail = (error: unknown): void => {
      if (this.#thread === thread) this.#thread = undefined;
      for (const { reject } of thread.waiting.splice(0)) reject(error);
    };
    worker.on('message', (result: ScanResult) => {
      thread.waiting.shift()?.resolve(result);
      if (thread.waiting.length === 0) worker.unref();
    });
    worker.on('error', fail).on('exit', () => fail(new Error('the scan was stopped')));
    return thread;
  }
}
