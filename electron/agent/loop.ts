import { jsonSchema, ToolLoopAgent, tool } from 'ai';
import { isEvent } from '../../shared/events.ts';
import { callsOf, type ToolCall } from '../../shared/reply.ts';
import { messagesOf } from '../context/messages.ts';
import { toModelMessages } from '../context/model-messages.ts';
import { tokensByZone } from '../context/tokens.ts';
import { PROVIDER_OPTIONS } from '../models/connect.ts';
import { Stalled } from '../models/listen.ts';
import { loggedModel, type ModelParts } from './logged-model.ts';
import { type Ending, nextMove } from './next-move.ts';

export interface LoopParts extends ModelParts {
  signal: AbortSignal;
  /** Resolves when the run is not paused and no question is open. */
  ready(): Promise<void>;
  runCall(call: ToolCall): Promise<unknown>;
  /** Pauses for the user. Returns false if nobody could resume it. */
  pause(cause: 'loop' | 'stall', reason: string): boolean;
}

/** Takes steps for as long as the log calls for them. Each request is made afresh from the log. */
async function takeSteps(parts: LoopParts): Promise<void> {
  const { log, signal, runCall } = parts;
  let prepared = { upTo: 0, tokens: tokensByZone([], []) };
  const execute = async (_input: unknown, { toolCallId }: { toolCallId: string }): Promise<string> => {
    const call = callsOf(log.events.findLast(isEvent('reply'))?.parts ?? []).find(({ id }) => id === toolCallId);
    if (call) await runCall(call);
    return 'The result is in the log.';
  };
  const { setup } = log.progress;
  const tools = (setup?.tools ?? []).map(({ name, description, schema }) => [
    name,
    tool({ description, inputSchema: jsonSchema(schema), execute }),
  ]);
  const agent = new ToolLoopAgent({
    model: await loggedModel(parts, { prepared: () => prepared, runUnoffered: runCall }),
    tools: Object.fromEntries(tools),
    toolCallConcurrency: 1,
    providerOptions: PROVIDER_OPTIONS,
    stopWhen: async () => {
      await parts.ready();
      return nextMove(log.events).kind !== 'step' || log.progress.setup !== setup;
    },
    prepareStep: () => {
      const messages = messagesOf(log.events);
      prepared = { upTo: log.events.length, tokens: tokensByZone(messages, setup?.tools ?? []) };
      return toModelMessages(messages, (hash) => log.blobs.get(hash));
    },
    // Errors also come in the stream, where they are thrown; by default they would be printed too.
    onError: () => {},
    onWarning: () => {},
  });
  // `prepareStep` replaces the prompt.
  const { stream } = await agent.stream({ prompt: '-', abortSignal: signal });
  for await (const part of stream) if (part.type === 'error' || part.type === 'tool-error') throw part.error;
}

/** Runs the agent until the task ends. Rejects when it is stopped, or when the model or the log fails. */
export async function runLoop(parts: LoopParts): Promise<Ending> {
  for (;;) {
    await parts.ready();
    parts.signal.throwIfAborted();
    const move = nextMove(parts.log.events);
    if (move.kind === 'end') return move.ending;
    if (move.kind === 'pause') {
      if (!parts.pause('loop', move.reason)) return { status: 'stopped', reason: move.reason };
      continue;
    }
    try {
      await takeSteps(parts);
    } catch (error) {
      if (!(error instanceof Stalled && parts.pause('stall', error.message))) throw error;
    }
  }
}
