import { setTimeout as sleep } from 'node:timers/promises';
import { APICallError } from '@ai-sdk/provider';
import { overflowOf } from './overflow.ts';
import { isSpent, type Refusal, refusalIn } from './refusal.ts';

const LONGEST_BACKOFF_MS = 30_000;

/** A failure that could have passed, and did not in the time allowed. Its cause is the last one. */
export class GaveUp extends Error {
  /** How much longer the server asked to wait, if it said. */
  readonly delayMs?: number;

  constructor(cause: unknown, delayMs?: number) {
    super('The model stayed unavailable.', { cause });
    this.delayMs = delayMs;
  }
}

/** The wait that a server asks for: in a header, in Google's `RetryInfo`, or in OpenAI's words within a stream. */
function delayIn({ headers = {}, body }: Refusal): number | undefined {
  const after = headers['retry-after'] ?? '';
  const [, count, unit] = /"retryDelay":\s*"([\d.]+)s"/.exec(body) ?? /try again in ([\d.]+) ?(ms|s)/i.exec(body) ?? [];
  const delay = [
    Number(headers['retry-after-ms'] || Number.NaN),
    Number(after || Number.NaN) * 1000,
    Date.parse(after) - Date.now(),
    Number(count) * (unit === 'ms' ? 1 : 1000),
  ].find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, delay);
}

/** Whether the same request may well succeed later. A server that has never answered is more likely a wrong address. */
function mayPass(error: unknown, wasReached: boolean): boolean {
  const refusal = refusalIn(error);
  if (!refusal) return APICallError.isInstance(error) && (wasReached || !error.url || error.statusCode !== undefined);
  if (isSpent(refusal) || overflowOf(error)) return false;
  return [408, 409, 429].includes(refusal.status) || (refusal.status >= 500 && refusal.status !== 501);
}

export interface Patience {
  seconds: number;
  /** Whether this server has answered before. */
  wasReached?: boolean;
  signal?: AbortSignal;
  onWait?(error: unknown, ms: number): void;
}

/** Asks again while the failure is one that passes. Nothing of a failed reply has been used, so that is safe. */
export async function patiently<Result>(ask: () => Promise<Result>, patience: Patience): Promise<Result> {
  const { seconds, wasReached, signal, onWait } = patience;
  let deadline: number | undefined;
  for (let tries = 0; ; tries++) {
    try {
      return await ask();
    } catch (error) {
      if (signal?.aborted || !mayPass(error, wasReached || tries > 0)) throw error;
      deadline ??= Date.now() + seconds * 1000;
      const left = deadline - Date.now();
      const refusal = refusalIn(error);
      const asked = refusal && delayIn(refusal);
      if (left <= 0 || (asked ?? 0) > left) throw new GaveUp(error, asked);
      // A server that keeps asking for no wait at all is not hammered.
      const backoff = Math.min((asked === undefined ? 1000 : 50) * 2 ** tries, LONGEST_BACKOFF_MS, left);
      const ms = Math.ceil(Math.max(asked ?? 0, backoff));
      onWait?.(error, ms);
      await sleep(ms, undefined, { signal });
    }
  }
}
