import { randomBytes } from 'node:crypto';
import { type BodyOf, isEvent } from '../../shared/events/events.ts';
import type { Message } from '../../shared/events/message.ts';
import { callsOf, type ToolCall } from '../../shared/events/reply.ts';
import { messagesOf } from '../context/messages.ts';
import { toPrompt } from '../context/model-messages.ts';
import { callsInText, schemaOfMoves } from '../context/text-tools.ts';
import { tokensByZone, toolsSentIn } from '../context/tokens.ts';
import { ownWords } from '../guard/scan/sanitize.ts';
import { type Ask, askInForm } from '../models/ask-in-form.ts';
import { connect } from '../models/connect.ts';
import { type Heard, listen } from '../models/listen.ts';
import { CACHED } from '../models/tune.ts';
import { usageOf } from '../models/usage.ts';
import type { StoredBlob } from '../store/blobs.ts';
import type { Log } from '../store/log.ts';
import { waitOut } from './helper.ts';
import { isCutAnswer } from './next-move.ts';
import { wordsSoFar } from './read-move.ts';
import { understand } from './repair.ts';
import type { AgentRun } from './run.ts';
import { withValidSignatures } from './signed-reasoning.ts';

const GO_ON = 'Your answer was cut off at the output limit. Go on exactly where it stopped, and repeat nothing.';

/** Asks for the step that follows these messages. A model that calls its tools in text must reply in JSON. */
export const askForStep = (messages: Message[], setup: BodyOf<'setup'>, log: Log, ask: Ask): Promise<Heard> =>
  withValidSignatures(messages, log, (valid) => {
    const options = { prompt: toPrompt(valid, (hash) => log.blobs.get(hash)), providerOptions: CACHED };
    if (callsInText(setup)) return askInForm(setup, { name: 'move', schema: schemaOfMoves(setup.tools) }, options, ask);
    const tools = setup.tools.map(({ schema, ...tool }) => ({
      type: 'function' as const,
      ...tool,
      inputSchema: schema,
    }));
    return ask({ ...options, tools: tools.length > 0 ? tools : undefined, toolChoice: { type: 'auto' } });
  });

/** Some servers give every call the same id, and some give ids that others would refuse. */
function idMaker(log: Log): (given?: string) => string {
  const taken = new Set(log.events.filter(isEvent('reply')).flatMap(({ parts }) => callsOf(parts).map(({ id }) => id)));
  return (given = '') => {
    const id = /^[\w-]{1,64}$/.test(given) && !taken.has(given) ? given : `call_${randomBytes(6).toString('hex')}`;
    taken.add(id);
    return id;
  };
}

/** Each request's body is stored as its difference from the one before. */
const lastBodies = new WeakMap<AgentRun, StoredBlob>();

/** Makes one request from the log, logs it before it is sent, logs the reply, and returns the reply's calls. */
export async function takeStep(run: AgentRun): Promise<ToolCall[]> {
  const { conversation, choice, signal } = run;
  const { log, settings } = conversation;
  const { setup } = log.progress;
  if (!setup) throw new Error('A run needs a setup.');
  const messages = messagesOf(log.events);
  const facts = {
    step: log.events.filter(isEvent('reply')).length + 1,
    upTo: log.events.length,
    tokens: tokensByZone(messages, toolsSentIn(setup)),
  };
  let request = { seq: 0, time: 0 };
  const model = await connect(choice, (url, text) => {
    const body = log.blobs.put(Buffer.from(text), lastBodies.get(run));
    lastBodies.set(run, body);
    request = log.append({ type: 'request', ...facts, url, body: body.hash, rulesVersion: run.rulesVersion() });
  });

  const isInText = callsInText(setup);
  const onText = (soFar: string): void => run.onText(isInText ? wordsSoFar(soFar) : soFar);
  const ask: Ask = (options) =>
    listen(model, { ...options, abortSignal: signal }, { stallSeconds: settings.stallSeconds, onText });
  signal.throwIfAborted();
  const heard = await waitOut(() => askForStep(messages, setup, log, ask), run);
  signal.throwIfAborted();

  const offered = setup.tools.map(({ name }) => name);
  const reply = log.append({
    type: 'reply',
    request: request.seq,
    ...understand(heard, offered, idMaker(log), isInText),
    finish: heard.finish.finishReason.unified,
    ...usageOf(heard.finish.usage, choice),
    ms: Date.now() - request.time,
  });
  if (reply.fault) log.append({ type: 'note', passages: [ownWords('repair', reply.fault)] });
  if (isCutAnswer(reply)) log.append({ type: 'note', passages: [ownWords('repair', GO_ON)] });
  return callsOf(reply.parts);
}
