import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider';
import { Problem } from '../../shared/problem.ts';
import { PRESETS, type Provider } from '../../shared/providers.ts';
import type { ModelSettings } from '../../shared/settings.ts';
import { asStream } from './as-stream.ts';

export interface ModelChoice extends ModelSettings {
  key?: string;
  /** A script answers, not a model. */
  scripted?: boolean;
}

export const keyVariableOf = (provider: Provider): string | undefined =>
  PRESETS[provider].keyVariables.find((name) => process.env[name]);

export const environmentKey = (provider: Provider): string | undefined =>
  process.env[keyVariableOf(provider) ?? '']?.trim();

export const PROVIDER_OPTIONS: SharedV4ProviderOptions = {
  anthropic: { cacheControl: { type: 'ephemeral' } },
  // Otherwise earlier replies go as references to OpenAI's copies, and the log would not hold what the model saw.
  openai: { store: false },
};

/** `beforeSending` gets each request as it goes on the wire. If it throws, nothing is sent. */
export async function connect(
  { provider, baseUrl, model, key }: ModelChoice,
  beforeSending: (url: string, body: string) => void = () => {},
): Promise<LanguageModelV4> {
  const { label, needsKey, keyVariables } = PRESETS[provider];
  if (needsKey && !key) throw new Problem(`${label} needs a key: add it in Settings, or set ${keyVariables[0]}.`);
  const options = {
    baseURL: baseUrl,
    apiKey: key,
    fetch: async (...[url, init]: Parameters<typeof fetch>): Promise<Response> => {
      beforeSending(String(url), String(init?.body));
      return asStream(await fetch(url, init));
    },
  };
  switch (provider) {
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(options)(model);
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(options)(model);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogle(options)(model);
    default: {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...options, name: provider, includeUsage: true })(model);
    }
  }
}
