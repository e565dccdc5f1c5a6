import type { LanguageModelV4CallOptions as Options } from '@ai-sdk/provider';
import type { BodyOf } from '../../shared/events.ts';
import { callsInText, schemaOfMoves } from '../context/text-tools.ts';
import type { Heard } from '../models/listen.ts';
import { overflowOf } from '../models/overflow.ts';
import { refusalIn } from '../models/refusal.ts';

/** The setups whose schema the server refused, only to answer without it. */
const withoutSchemas = new WeakSet<object>();

function refusesSchema(error: unknown): boolean {
  const { status = 0, body = '' } = refusalIn(error) ?? {};
  if (overflowOf(error)) return false;
  return status === 400 || status === 422 || (status >= 500 && /response_format|schema|grammar/i.test(body));
}

/** Asks for a step. A model that calls its tools in text is held to the form of a move, if its server can do that. */
export async function askForStep(
  options: Options,
  setup: BodyOf<'setup'> | undefined,
  ask: (options: Options) => Promise<Heard>,
): Promise<Heard> {
  if (!setup || !callsInText(setup)) return ask(options);
  const free = { ...options, tools: undefined, toolChoice: undefined };
  if (withoutSchemas.has(setup)) return ask(free);
  try {
    return await ask({ ...free, responseFormat: { type: 'json', name: 'move', schema: schemaOfMoves(setup.tools) } });
  } catch (error) {
    if (!refusesSchema(error)) throw error;
    const heard = await ask(free);
    withoutSchemas.add(setup);
    return heard;
  }
}
