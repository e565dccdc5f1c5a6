import { inspect } from 'node:util';
import { APICallError } from '@ai-sdk/provider';
import { messageOf, Problem } from '../../shared/problem.ts';
import { PRESETS } from '../../shared/settings/providers.ts';
import { counted } from '../../shared/text/counted.ts';
import type { ModelChoice } from './connect.ts';
import { OVERFLOW } from './overflow.ts';
import { GaveUp } from './patience.ts';
import { isSpent, refusalIn } from './refusal.ts';
import { fieldOf, wordsIn } from './server-words.ts';

function deepestCode(error: unknown): string | undefined {
  const [code, cause] = [fieldOf(error, 'code'), fieldOf(error, 'cause')];
  return (cause ? deepestCode(cause) : undefined) ?? (typeof code === 'string' ? code : undefined);
}

function addressAdvice({ baseUrl }: ModelChoice): string {
  const base = baseUrl.replace(/\/+$/, '');
  if (base.endsWith('/chat/completions')) return 'take /chat/completions off the end of the base URL';
  return /\/v\d\w*$/.test(base) ? 'check the base URL' : `the base URL probably needs /v1, as in ${base}/v1`;
}

function adviceFor(status: number, body: string, choice: ModelChoice): [what: string, fix: string] {
  const keyPlace = ['Settings', ...PRESETS[choice.provider].keyVariables.slice(0, 1)].join(' or ');
  if (OVERFLOW.test(body))
    return ["found the conversation too long for the model's window", 'set the window to its real size'];
  if (isSpent({ status, body }))
    return ['says that the credit or the quota is used up', 'top it up, or wait until it renews'];
  if (status === 429) return ['is limiting requests', 'wait a little and try again'];
  if (status === 503 || status === 529) return ['is overloaded', 'try again later'];
  if (status === 401 || status === 403 || /api[ _-]?key/i.test(body)) {
    return choice.key ? ['refused the key', `correct it in ${keyPlace}`] : ['wants a key', `set one in ${keyPlace}`];
  }
  if (/support.{0,20}tool|tool.{0,40}(support|requires)/i.test(body)) {
    return ['takes no tool calls for this model', 'turn on tool calls in text (--text-tools)'];
  }
  if (
    /model.{0,80}(not.found|not exist|unknown|invalid)|(no such|unknown|invalid) model|not_found_error.*model/i.test(
      body,
    )
  ) {
    return [`does not know the model "${choice.model}"`, 'check its name'];
  }
  if (status === 404 || status === 405) return ['has no chat endpoint there', addressAdvice(choice)];
  if (status === 200) return ['answered with an error or a page instead of a reply', addressAdvice(choice)];
  return status >= 500
    ? [`failed with status ${status}`, 'try again later']
    : ['refused the request', 'check the model and its settings'];
}

/** A few words of our own on a failure that is being waited out. */
export function troubleOf(error: unknown, choice: ModelChoice): string {
  const status = refusalIn(error)?.status;
  const server = choice.provider === 'compatible' ? 'The model server' : PRESETS[choice.provider].label;
  if (status === undefined) return `The connection to the model broke off.`;
  if (status === 429) return `${server} is limiting requests.`;
  return status === 503 || status === 529 ? `${server} is overloaded.` : `${server} failed with status ${status}.`;
}

/** One sentence on why a model gave no reply, and what to do. `redact` runs before the server's words are shortened. */
export function explainFailure(error: unknown, choice: ModelChoice, redact: (text: string) => string): string {
  if (error instanceof GaveUp) {
    const wait = error.delayMs ? ` It asks for a wait of ${counted(Math.ceil(error.delayMs / 1000), 'second')}.` : '';
    return explainFailure(error.cause, choice, redact) + wait;
  }
  if (error instanceof Problem) return redact(error.message);
  const server = choice.file ? 'llama.cpp' : `The model server at ${choice.baseUrl}`;
  const refusal = refusalIn(error);
  if (refusal) {
    const [what, fix] = adviceFor(refusal.status, refusal.body, choice);
    const words = redact(wordsIn(refusal.body)).slice(0, 240);
    return `${server} ${what}${words ? ` (${words})` : ''}: ${fix}.`;
  }
  if (!APICallError.isInstance(error)) return redact(`The run failed: ${messageOf(error)}`);
  if (!error.url || error.statusCode) return `${server} broke off its reply: try again.`;
  const byProxy = /Proxy response \((\d+)\)/.exec(inspect(error.cause, { depth: 4 }))?.[1];
  if (byProxy)
    return `${server} cannot be reached, since the proxy answered ${byProxy}: check the proxy and its password.`;
  const cause = deepestCode(error) ?? redact(messageOf(error.cause ?? error));
  if (choice.file)
    return `${server} ended while it answered (${cause}): try again, or choose a smaller model or window.`;
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(cause))
    return `${server} has a certificate that is not trusted (${cause}): add its issuer in Settings, or to NODE_EXTRA_CA_CERTS.`;
  const isHosted = choice.baseUrl.startsWith('https:');
  return `${server} cannot be reached (${cause}): ${isHosted ? 'check the network and the proxy' : 'start it'}, or correct the base URL.`;
}
