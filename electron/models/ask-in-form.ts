import type { LanguageModelV4CallOptions as Options } from '@ai-sdk/provider';
import type { Form } from '../guard/reply-form.ts';
import type { Heard } from './listen.ts';
import { overflowOf } from './overflow.ts';
import { refusalIn } from './refusal.ts';

export type Ask = (options: Options) => Promise<Heard>;

/** The askers whose server refused a form and then answered without it. */
const withoutForms = new WeakSet<object>();

function refusesForm(error: unknown): boolean {
  const { status = 0, body = '' } = refusalIn(error) ?? {};
  if (overflowOf(error)) return false;
  return status === 400 || status === 422 || (status >= 500 && /response_format|schema|grammar/i.test(body));
}

/** Has the server hold the model to a form, if it can. A refusal is remembered for as long as `asker` lives. */
export async function askInForm(asker: object, form: Form | undefined, options: Options, ask: Ask): Promise<Heard> {
  if (!form || withoutForms.has(asker)) return ask(options);
  try {
    return await ask({ ...options, responseFormat: { type: 'json', ...form } });
  } catch (error) {
    if (!refusesForm(error)) throw error;
    const heard = await ask(options);
    withoutForms.add(asker);
    return heard;
  }
}
