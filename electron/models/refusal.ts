import { APICallError } from '@ai-sdk/provider';
import { NotAStream } from './as-stream.ts';
import { ErrorInStream } from './listen.ts';
import { fieldOf } from './server-words.ts';

export interface Refusal {
  status: number;
  body: string;
  headers?: Record<string, string>;
}

/** An error within a stream has no status of its own. Unless it blames the request, it is the server's. */
function refusalInStream(cause: unknown): Refusal {
  const body = cause instanceof Error ? cause.message : (JSON.stringify(cause) ?? '');
  const stated = ['statusCode', 'code'].map((name) => Number(fieldOf(cause, name))).find((n) => n >= 400 && n < 600);
  return { status: stated ?? (/invalid_request|invalid_prompt/.test(body) ? 400 : 500), body };
}

/** What a server answered instead of a reply, if it answered. */
export function refusalIn(error: unknown): Refusal | undefined {
  if (error instanceof NotAStream) {
    // OpenRouter reports a failure upstream with 200, and the real status as its code.
    const code = /^\s*\{.*?"code":\s*([45]\d\d)\b/s.exec(error.body)?.[1];
    return { status: Number(code ?? 200), body: error.body };
  }
  if (error instanceof ErrorInStream) return refusalInStream(error.cause);
  if (!APICallError.isInstance(error) || (error.statusCode ?? 0) < 300) return undefined;
  return { status: error.statusCode ?? 0, body: error.responseBody ?? '', headers: error.responseHeaders };
}

/** Credit, a spending limit or a day's quota. Google words every 429 as a spent quota, and only its details tell. */
export const isSpent = ({ status, body }: Refusal): boolean =>
  status === 402 ||
  /insufficient_quota|credit balance|API usage limits|spend(ing)?[ _](limit|cap)|"quotaId":\s*"[^"]*PerDay|models-per-day/i.test(
    body,
  );

/** Whether a server refused the signed reasoning that was sent back to it. */
export function refusesReasoning(error: unknown): boolean {
  const { status, body = '' } = refusalIn(error) ?? {};
  return (
    status === 400 &&
    /signature|bound to a different|encrypted.content|thinking.{1,3}block|thinking is disabled/i.test(body)
  );
}
