import { isEvent } from '../../shared/events/events.ts';
import { drawnText } from '../../shared/events/message.ts';
import type { Passage } from '../../shared/events/passage.ts';
import { draw } from '../context/fences.ts';
import type { Form } from '../guard/reply-form.ts';
import type { Secrets } from '../guard/secrets/secrets.ts';
import { type Ask, askInForm } from '../models/ask-in-form.ts';
import { connect, type ModelChoice } from '../models/connect.ts';
import { explainFailure, troubleOf } from '../models/explain-failure.ts';
import { type Heard, listen } from '../models/listen.ts';
import { patiently } from '../models/patience.ts';
import { leastEffort } from '../models/tune.ts';
import { usageOf } from '../models/usage.ts';
import type { StoredBlob } from '../store/blobs.ts';
import type { Log } from '../store/log.ts';

export interface Question {
  /** Shown in the inspector, such as 'plan'. */
  purpose: string;
  instructions: string;
  passages: Passage[];
  /** The JSON that the instructions ask for, if they do. */
  form?: Form;
  signal: AbortSignal;
  /** Hears why there is no reply. */
  onFailure?(reason: string): void;
}

/** The model for side work. It has no tools, sees outside text only in fences, and is logged like any other. */
export interface Helper {
  /** How many tokens of passages a question may hold. */
  room: number;
  /** Gives nothing if the model fails or is cut off: side work never ends a task. */
  ask(question: Question): Promise<string | undefined>;
}

/** The part of a conversation's context that a side request needs. */
export interface SideContext {
  log: Log;
  secrets: Secrets;
  settings: { stallSeconds: number; patienceSeconds: number };
}

/** The task's own step may have to wait next, so side work gets only this share of the patience. */
const PATIENCE = 0.25;

export const textIn = ({ parts }: Heard): string =>
  parts
    .map((part) => (part.type === 'text' ? part.text : ''))
    .join('')
    .trim();

/** A server that Chaperone runs itself is not busy with others: if it keeps failing, waiting will not mend it. */
const OWN_SERVER_SECONDS = 3;

/** Waits out a model's passing failures, and logs each wait so that the user sees it. */
export function waitOut<Result>(
  ask: () => Promise<Result>,
  { conversation, choice, signal }: { conversation: SideContext; choice: ModelChoice; signal: AbortSignal },
  share = 1,
): Promise<Result> {
  const { log, settings } = conversation;
  const seconds = settings.patienceSeconds * share;
  const { run, setup } = log.progress;
  const hasReplied = (log.events.findLast(isEvent('reply'))?.seq ?? 0) > (run?.seq ?? Number.POSITIVE_INFINITY);
  return patiently(ask, {
    seconds: choice.file ? Math.min(seconds, OWN_SERVER_SECONDS) : seconds,
    wasReached: !!choice.file || (hasReplied && setup?.model.name === choice.model),
    signal,
    onWait: (error, ms) => log.append({ type: 'model-wait', reason: troubleOf(error, choice), ms }),
  });
}

/** Connects for a request that is no step of the task. The request and its reply are logged. */
export async function sideCall(purpose: string, choice: ModelChoice, { log, settings }: SideContext): Promise<Ask> {
  let request = { seq: 0, time: 0 };
  let body: StoredBlob | undefined;
  const model = await connect(choice, (url, sent) => {
    body = log.blobs.put(Buffer.from(sent), body);
    request = log.append({ type: 'side-request', purpose, model: choice.model, url, body: body.hash });
  });
  return async (options) => {
    const heard = await listen(model, options, { stallSeconds: settings.stallSeconds });
    const calls = heard.parts.flatMap((part) => (part.type === 'tool-call' ? `${part.toolName}(${part.input})` : []));
    log.append({
      type: 'side-reply',
      request: request.seq,
      text: [textIn(heard), ...calls].join('\n').trim(),
      ...usageOf(heard.finish.usage, choice),
      ms: Date.now() - request.time,
    });
    return heard;
  };
}

/** A model that cannot call tools is too small to keep to a form by itself. Thinking would use up the short reply. */
export const heldTo =
  (form: Form | undefined, choice: ModelChoice, ask: Ask): Ask =>
  (options) =>
    askInForm(choice, choice.textTools ? form : undefined, { reasoning: leastEffort(choice), ...options }, ask);

const FAULTS: Record<string, string> = {
  length: 'Its reply was cut off at the output limit.',
  'content-filter': 'The model or its provider refused.',
};

export function helperOf(choice: ModelChoice, conversation: SideContext): Helper {
  const { log, secrets } = conversation;
  return {
    room: Math.floor(choice.contextTokens * 0.5),
    async ask({ purpose, instructions, passages, form, signal, onFailure }) {
      const style = log.progress.setup?.fence === 'loud' ? 'loud' : 'plain';
      const text = drawnText(passages.map((passage) => draw(passage, style)));
      try {
        const ask = heldTo(form, choice, await sideCall(purpose, choice, conversation));
        const options: Parameters<Ask>[0] = {
          prompt: [
            { role: 'system', content: instructions },
            { role: 'user', content: [{ type: 'text', text }] },
          ],
          maxOutputTokens: Math.min(4096, Math.floor(choice.contextTokens / 8)),
          abortSignal: signal,
        };
        const heard = await waitOut(() => ask(options), { conversation, choice, signal }, PATIENCE);
        const reply = secrets.redact(textIn(heard));
        const fault = FAULTS[heard.finish.finishReason.unified] ?? (reply ? undefined : 'Its reply was empty.');
        if (!fault) return reply;
        onFailure?.(fault);
      } catch (error) {
        signal.throwIfAborted();
        onFailure?.(explainFailure(error, choice, (words) => secrets.redact(words)));
      }
      return undefined;
    },
  };
}
