import { drawnText } from '../../shared/message.ts';
import type { Passage } from '../../shared/passage.ts';
import { draw } from '../context/fences.ts';
import type { Secrets } from '../guard/secrets.ts';
import { connect, type ModelChoice, PROVIDER_OPTIONS } from '../models/connect.ts';
import { listen } from '../models/listen.ts';
import { usageOf } from '../models/usage.ts';
import type { Log } from '../store/log.ts';

export interface Question {
  /** Shown in the inspector, such as 'plan'. */
  purpose: string;
  instructions: string;
  passages: Passage[];
  signal: AbortSignal;
}

/** The model for side work. It has no tools, sees outside text only in fences, and is logged like any other. */
export interface Helper {
  /** How many tokens of passages a question may hold. */
  room: number;
  /** Gives nothing if the model fails or is cut off: side work never ends a task. */
  ask(question: Question): Promise<string | undefined>;
}

export function helperOf(choice: ModelChoice, parts: { log: Log; secrets: Secrets; stallSeconds: number }): Helper {
  const { log, secrets, stallSeconds } = parts;
  return {
    room: Math.floor(choice.contextTokens * 0.5),
    async ask({ purpose, instructions, passages, signal }) {
      let request = { seq: 0, time: 0 };
      const text = drawnText(passages.map((passage) => draw(passage, log.progress.setup?.fence ?? 'plain')));
      try {
        const model = await connect(choice, (url, sent) => {
          const body = log.blobs.put(Buffer.from(sent)).hash;
          request = log.append({ type: 'side-request', purpose, model: choice.model, url: secrets.hide(url), body });
        });
        const { parts: heard, finish } = await listen(
          model,
          {
            prompt: [
              { role: 'system', content: instructions },
              { role: 'user', content: [{ type: 'text', text }] },
            ],
            maxOutputTokens: Math.min(4096, Math.floor(choice.contextTokens / 8)),
            providerOptions: { openai: { ...PROVIDER_OPTIONS.openai } },
            abortSignal: signal,
          },
          { stallSeconds },
        );
        const reply = secrets.hide(
          heard
            .map((part) => (part.type === 'text' ? part.text : ''))
            .join('')
            .trim(),
        );
        log.append({
          type: 'side-reply',
          request: request.seq,
          text: reply,
          ...usageOf(finish.usage, choice),
          ms: Date.now() - request.time,
        });
        return finish.finishReason.unified === 'length' || !reply ? undefined : reply;
      } catch {
        signal.throwIfAborted();
        return undefined;
      }
    },
  };
}
