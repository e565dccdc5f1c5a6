import { APICallError } from '@ai-sdk/provider';
import { Problem } from '../../../shared/problem.ts';
import type { Fetch } from '../connect.ts';
import { GaveUp, patiently } from '../patience.ts';
import { type Refusal, refusalIn } from '../refusal.ts';
import { causeOf } from '../server-words.ts';

export class HubProblem extends Problem {}

/** The repository may be there, but the file is not. */
export class NotOnHub extends HubProblem {}

/** For a hub that is busy. A look-up has a user waiting, and a download can be resumed. */
const PATIENCE_SECONDS = 20;

const hubUrl = (): string => (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

export const hubToken = (): string | undefined => process.env.HF_TOKEN?.trim() || undefined;

function refusalOf({ status, headers }: Refusal, repo: string): HubProblem {
  if (headers?.['x-error-code'] === 'GatedRepo') {
    const token = hubToken() ? 'with the account of HF_TOKEN' : 'and start Chaperone with your token in HF_TOKEN';
    return new HubProblem(`${repo} is gated: accept its terms at ${hubUrl()}/${repo} ${token}.`);
  }
  if (status === 404) return new NotOnHub(`The hub has no ${repo}, or no such file in it: check the name.`);
  // The hub does not tell a private repository from a missing one.
  if (status === 401 || status === 403)
    return new HubProblem(`The hub has no public ${repo}: check the name, or set HF_TOKEN if it is private.`);
  return new HubProblem(`The hub answered ${status} for ${repo}: try again later.`);
}

/** A request to Hugging Face. `fetch` leaves the token out once a redirect leads to another origin. */
export async function askHub(
  repo: string,
  path: string,
  { fetch, headers, signal }: { fetch: Fetch; headers?: Record<string, string>; signal?: AbortSignal },
): Promise<Response> {
  const url = `${hubUrl()}/${path}`;
  const authorization = hubToken() && { authorization: `Bearer ${hubToken()}` };
  async function ask(): Promise<Response> {
    const response = await fetch(url, { headers: { ...headers, ...authorization }, signal });
    if (response.ok) return response;
    await response.body?.cancel();
    const [statusCode, responseHeaders] = [response.status, Object.fromEntries(response.headers)];
    throw new APICallError({ message: 'The hub refused', url, requestBodyValues: {}, statusCode, responseHeaders });
  }
  try {
    return await patiently(ask, { seconds: PATIENCE_SECONDS, signal });
  } catch (error) {
    const refusal = refusalIn(error instanceof GaveUp ? error.cause : error);
    if (refusal) throw refusalOf(refusal, repo);
    throw new HubProblem(`${hubUrl()} cannot be reached (${causeOf(error)}): check the connection and the proxy.`);
  }
}
