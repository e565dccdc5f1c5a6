import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Mode } from '../../shared/events/effect.ts';
import type { Effort } from '../../shared/settings/settings.ts';

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^\d+$/.test(text) && value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function amount(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give an amount such as 0.50.');
}

export const portNumber = wholeNumber(0, 65_535);

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export interface GuardFlags {
  allow?: string[];
  resolve?: string[];
  secrets?: string;
  mode: Mode;
}

export const RESOLVE_HELP = 'send a host name to a local port, as a public site (repeatable)';

export const withGuardFlags = (command: Command): Command =>
  command
    .option('--allow <origin>', 'name a site, and grant writes on it and flows to it (repeatable)', repeated)
    .option('--resolve <host=127.0.0.1:port>', RESOLVE_HELP, repeated)
    .option('--secrets <file>', 'JSON [{name, value, origins}], for this task only')
    .addOption(
      new Option('--mode <mode>', 'read does no typing, code or writes').choices(['act', 'read']).default('act'),
    );

export interface ModelFlags {
  provider?: string;
  baseUrl?: string;
  model?: string;
  contextTokens?: number;
  outputTokens?: number;
  effort?: Effort;
  vision?: boolean;
  textTools?: boolean;
}

export const PROVIDER_NAMES = 'openai, anthropic, google, ollama, lmstudio, llamacpp, openrouter or deepseek';

export const withModelFlags = (command: Command): Command =>
  command
    .option('--base-url <url>', 'an OpenAI-compatible endpoint (default: the model in the settings)')
    .option('--model <id>', "the model's name")
    .option('--provider <name>', PROVIDER_NAMES)
    .option('--context-tokens <n>', "the model's window", wholeNumber(1))
    .option('--output-tokens <n>', 'the most that one reply may have', wholeNumber(1))
    .addOption(new Option('--effort <level>', 'how much the model reasons').choices(['none', 'low', 'medium', 'high']))
    .option('--vision', 'the model takes images')
    .option('--text-tools', 'describe the tools in the prompt, for a model without tool calls');
