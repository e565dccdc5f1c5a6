import type {
  LanguageModelV4CallOptions as Options,
  LanguageModelV4Prompt as Prompt,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { Effort, ModelSettings } from '../../shared/settings/settings.ts';

/** Given with a request whose prompt the next one will repeat. */
export const CACHED: SharedV4ProviderOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** The makers' real windows are large, so their replies keep `LEAST_OUTPUT` however small the user's setting is. */
const MAKERS = ['anthropic', 'openai', 'google', 'deepseek'];
const LEAST_OUTPUT = 16_384;

/** Compaction leaves a fifth of the window for the reply. */
function outputLimit({ provider, outputTokens, contextTokens }: ModelSettings, wanted?: number): number | undefined {
  if (!outputTokens) return wanted;
  const room = Math.max(Math.floor(contextTokens / 5), MAKERS.includes(provider) ? LEAST_OUTPUT : 0);
  return Math.min(outputTokens, wanted ?? room);
}

/** The least thinking that a model's server is known to accept. On Claude, any other effort would turn it on. */
export function leastEffort({ provider, model, reasoning }: ModelSettings): Effort | undefined {
  if (provider === 'ollama') return 'none';
  if (!reasoning || model.startsWith('anthropic/')) return undefined;
  if (provider === 'anthropic' || provider === 'deepseek') return 'none';
  return MAKERS.includes(provider) || provider === 'openrouter' ? 'low' : undefined;
}

const withoutReasoning = (prompt: Prompt): Prompt =>
  prompt.flatMap((message): Prompt => {
    if (message.role !== 'assistant') return [message];
    const content = message.content.filter(({ type }) => type !== 'reasoning');
    return content.length > 0 ? [{ ...message, content }] : [];
  });

/** Claude, and GPT from 5.6 on, read their caches only where a request was marked. So the system prompt needs a mark to outlast a compaction. */
const withSystemCached = (prompt: Prompt, providerOptions = CACHED): Prompt =>
  prompt.map((message) => (message.role === 'system' ? { ...message, providerOptions } : message));

/**
 * From version 5, Claude thinks unless told not to, binds its thinking to all that came before, and refuses it after a
 * compaction unless told to drop it. That option needs a `type` beside it, and is refused with thinking off.
 */
function forClaude({ model, reasoning }: ModelSettings, options: Options): Options {
  const binds = /claude-[a-z]+-([5-9]|\d\d)(\D|$)/.test(model) && reasoning !== false && options.reasoning !== 'none';
  const thinks = options.reasoning !== 'none' || !model.includes('claude');
  const blockBinding = { prefixMismatchBehavior: 'drop_block' };
  const thinking = binds ? { type: 'adaptive', display: 'summarized', blockBinding } : undefined;
  return {
    ...options,
    prompt: thinks ? options.prompt : withoutReasoning(options.prompt),
    providerOptions: { anthropic: { ...options.providerOptions?.anthropic, thinking } },
  };
}

/** Turns a request into what this model's provider takes. */
export function tune(model: ModelSettings, given: Options): Options {
  const isCached = given.providerOptions?.anthropic?.cacheControl !== undefined;
  const effort = model.reasoning === false ? undefined : (given.reasoning ?? model.effort);
  const options: Options = { ...given, reasoning: effort, maxOutputTokens: outputLimit(model, given.maxOutputTokens) };
  switch (model.provider) {
    case 'anthropic':
      return forClaude(model, isCached ? { ...options, prompt: withSystemCached(options.prompt) } : options);
    case 'openai': {
      const marks = isCached && Number(/^gpt-(\d+(\.\d)?)/.exec(model.model)?.[1]) >= 5.6;
      const mark = { openai: { promptCacheBreakpoint: { mode: 'explicit' } } };
      const prompt = marks ? withSystemCached(options.prompt, mark) : options.prompt;
      // With `store`, earlier replies go as references to OpenAI's copies, and the log would not hold what the model
      // saw. Summaries of reasoning are refused to an organisation that is not verified.
      return { ...options, prompt, providerOptions: { openai: { store: false, reasoningSummary: null } } };
    }
    case 'google': {
      // Without its thoughts, Gemini sends nothing at all while it thinks.
      const google = model.reasoning ? { thinkingConfig: { includeThoughts: true } } : {};
      return { ...options, providerOptions: { google } };
    }
    case 'openrouter': {
      const marks = isCached && /^~?anthropic\//.test(model.model);
      const openrouter = { ...(effort && { reasoning: { effort } }), ...(marks && CACHED.anthropic) };
      const prompt = marks ? withSystemCached(options.prompt) : options.prompt;
      return { ...options, prompt, providerOptions: { openrouter } };
    }
    default:
      return options;
  }
}
