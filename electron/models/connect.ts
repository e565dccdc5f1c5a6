import type { LanguageModelV4, LanguageModelV4CallOptions as Options } from '@ai-sdk/provider';
import { Problem } from '../../shared/problem.ts';
import { PRESETS, type Provider } from '../../shared/settings/providers.ts';
import type { ModelSettings } from '../../shared/settings/settings.ts';
import { asStream } from './as-stream.ts';
import { tune } from './tune.ts';

export type Fetch = (url: string, init?: RequestInit) => Promise<Response>;

export interface ModelChoice extends ModelSettings {
  key?: string;
  /** With the user's proxy and certificates. */
  fetch?: Fetch;
  /** A script answers, not a model. */
  scripted?: boolean;
  /** For a model that Chaperone runs itself: starts its server if need be, and gives that server's address and key. */
  reach?(signal?: AbortSignal): Promise<{ baseUrl: string; key: string }>;
}

export const keyVariableOf = (provider: Provider): string | undefined =>
  PRESETS[provider].keyVariables.find((name) => process.env[name]);

export const environmentKey = (provider: Provider): string | undefined =>
  process.env[keyVariableOf(provider) ?? '']?.trim();

export { CACHED as PROVIDER_OPTIONS } from './tune.ts';

/** Ollama takes earlier reasoning back under another name than most servers. */
const forOllama = (body: Record<string, unknown>): Record<string, unknown> => ({
  ...body,
  messages: (body.messages as Record<string, unknown>[]).map(({ reasoning_content, ...message }) => ({
    ...message,
    reasoning: reasoning_content,
  })),
});

async function open({ provider, baseUrl, model, key }: ModelChoice, send: typeof fetch): Promise<LanguageModelV4> {
  const options = { baseURL: baseUrl, apiKey: key, fetch: send };
  switch (provider) {
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(options)(model);
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(options)(model);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogle(options)(model);
    case 'deepseek':
      return (await import('@ai-sdk/deepseek')).createDeepSeek(options)(model);
    case 'openrouter': {
      const { createOpenRouter } = await import('@openrouter/ai-sdk-provider');
      return createOpenRouter({ ...options, compatibility: 'strict' }).chat(model);
    }
    default: {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({
        ...options,
        name: provider,
        includeUsage: true,
        supportsStructuredOutputs: true,
        transformRequestBody: provider === 'ollama' ? forOllama : undefined,
      })(model);
    }
  }
}

export interface Connection extends LanguageModelV4 {
  /** `onBytes` hears of all that arrives, also of pings and comments, which the SDKs drop. */
  doStream(options: Options, onBytes?: () => void): ReturnType<LanguageModelV4['doStream']>;
}

/** `beforeSending` gets each request as it goes on the wire. If it throws, nothing is sent. */
export async function connect(
  choice: ModelChoice,
  beforeSending: (url: string, body: string) => void = () => {},
): Promise<Connection> {
  const { provider, baseUrl, key, reach, fetch: send = fetch } = choice;
  const { label, needsKey, keyVariables } = PRESETS[provider];
  if (needsKey && !key) throw new Problem(`${label} needs a key: add it in Settings, or set ${keyVariables[0]}.`);
  const opened = (onBytes?: () => void): Promise<LanguageModelV4> =>
    open(choice, async (url, init) => {
      // Reached anew for each request, since an idle server is ended.
      const own = await reach?.(init?.signal ?? undefined);
      const address = own ? String(url).replace(baseUrl, own.baseUrl) : String(url);
      const headers = new Headers(init?.headers);
      if (own) headers.set('authorization', `Bearer ${own.key}`);
      beforeSending(address, String(init?.body));
      return asStream(watched(await send(address, { ...init, headers }), onBytes));
    });
  return {
    specificationVersion: 'v4',
    provider,
    modelId: choice.model,
    supportedUrls: {},
    doGenerate: async (options) => (await opened()).doGenerate(tune(choice, options)),
    doStream: async (options, onBytes) => (await opened(onBytes)).doStream(tune(choice, options)),
  };
}

function watched(response: Response, onBytes?: () => void): Response {
  if (!onBytes || !response.body) return response;
  const watcher = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      onBytes();
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(watcher), response);
}
