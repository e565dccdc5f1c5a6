import pLimit from 'p-limit';
import type { BodyOf, EventOf, LogEvent } from '../../shared/events/events.ts';
import type { ToolCall } from '../../shared/events/reply.ts';
import { writesIn } from '../../shared/events/writes.ts';
import { messageOf, Problem } from '../../shared/problem.ts';
import { faultOf } from '../../shared/text/parse-input.ts';
import type { Authorizer } from './authorizer.ts';
import { type IngestContext, ingest } from './ingest.ts';
import { ownTime } from './own-time.ts';
import { readArguments } from './read-arguments.ts';
import { withinTime } from './time-limit.ts';
import type { OwnCall, Tool, ToolContext, ToolOutput } from './tool.ts';

const TOOL_SECONDS = 120;
const INTERRUPTED = 'This call was interrupted. It may or may not have had its effect: look before you repeat it.';
export const NOT_RUN = 'This call was not run.';

const NOT_SENT = 'This call was stopped while it waited for approval. Nothing was sent.';
const PARTLY_SENT = 'A write of this step was sent. What followed it was not allowed.';
const EARLIER =
  'This step was not denied, but the page tried a write of its own or of an earlier step, which was not sent.';

const hasSent = (events: readonly LogEvent[]): boolean =>
  writesIn(events).some(({ isSent, effect }) => isSent && effect.method !== undefined);

/** What to say of a call that was cut off, from the events since it began. */
export function interruptionOf(events: readonly LogEvent[]): string {
  const last = events.findLast((event) => event.type === 'verdict');
  const answer = events.findLast((event) => event.type === 'answer' && event.question === last?.seq);
  const wasWaiting = last?.decision === 'ask' && (answer?.type !== 'answer' || answer.choice === 'deny');
  const isAlone = events.filter(({ type }) => type === 'call').length <= 1;
  return wasWaiting && isAlone && !writesIn(events).some(({ isSent }) => isSent) ? NOT_SENT : INTERRUPTED;
}

interface RunnerParts {
  tools(): readonly Tool[];
  authorizer: Authorizer;
  conversation: IngestContext;
  contextFor(signal: AbortSignal): ToolContext;
  /** A JPEG of the page, if the user wants one of each step. */
  picture?(): Promise<Uint8Array | undefined>;
}

type Outcome = ToolOutput & { status: BodyOf<'result'>['status'] };

/** A call made from inside another, which has chosen the tool. */
interface Inner {
  within: string;
  tool: Tool;
  /** Collects denials for the outer call, so that the model hears of those that a script caught. */
  denials: Set<string>;
}

/** The one way to run a tool, whoever calls it: validate, gate, ask, time out, log. */
export class Runner {
  readonly #parts: RunnerParts;
  readonly #inTurn = pLimit(1);

  constructor(parts: RunnerParts) {
    this.#parts = parts;
  }

  /** Calls run one after another. It rejects only if the log cannot be written. */
  run(call: ToolCall, signal: AbortSignal): Promise<EventOf<'result'>> {
    return this.#inTurn(() => this.#runNow(call, signal));
  }

  idle(): Promise<void> {
    return this.#inTurn(async () => {});
  }

  async #runNow(call: ToolCall, signal: AbortSignal, inner?: Inner): Promise<EventOf<'result'>> {
    const { tools, authorizer, conversation } = this.#parts;
    const { log } = conversation;
    const logged = log.append({
      type: 'call',
      call: call.id,
      tool: call.tool,
      input: call.input,
      ...(inner && { within: inner.within }),
    });
    authorizer.enter(call.id, call.tool);
    const tool = inner?.tool ?? tools().find(({ name }) => name === call.tool);
    const denied = new Set<string>();
    const made: Promise<unknown>[] = [];
    const own: OwnCall = {
      id: call.id,
      isHeld: () => authorizer.isHolding,
      within: (chosen, given, until) => {
        until.throwIfAborted();
        const nested = { type: 'call' as const, id: `${call.id}.${made.length + 1}`, tool: chosen.name, input: given };
        const result = this.#runNow(nested, until, { within: call.id, tool: chosen, denials: denied });
        made.push(result);
        return result;
      },
    };
    const outcome = await this.#attempt(call, signal, own, tool).catch((error): Outcome => {
      if (signal.aborted) return { status: 'interrupted', note: interruptionOf(log.events.slice(logged.seq - 1)) };
      if (error instanceof Problem) return { status: 'failed', note: error.message };
      return { status: 'failed', note: 'The tool failed.', pages: [{ url: '', text: messageOf(error) }] };
    });
    await Promise.allSettled(made);
    const others = authorizer.takeOtherDenials().map((reason) => `${EARLIER} ${reason}`);
    for (const reason of authorizer.takeDenials()) denied.add(reason);
    for (const reason of denied) inner?.denials.add(reason);
    const isPartly =
      outcome.status !== 'denied' && denied.size > 0 && made.length === 0 && hasSent(log.events.slice(logged.seq));
    const denials = [...denied].map((reason) => `${isPartly ? PARTLY_SENT : 'Denied.'} ${reason}`);
    const note = [...denials, ...others, outcome.note ?? ''].join('\n').trim();
    const content = await ingest({ ...outcome, note }, call.tool, conversation);
    const status = denials.length > 0 && !isPartly && outcome.status !== 'interrupted' ? 'denied' : outcome.status;
    const ms = ownTime(logged, log.events, tool?.makesCalls);
    const jpeg = outcome.pages?.length && !inner && !signal.aborted ? await this.#parts.picture?.() : undefined;
    const picture = jpeg && { blob: log.blobs.put(jpeg).hash, mediaType: 'image/jpeg' };
    return log.append({ type: 'result', call: call.id, status, ...content, ...(picture && { picture }), ms });
  }

  async #attempt(call: ToolCall, signal: AbortSignal, own: OwnCall, tool?: Tool): Promise<Outcome> {
    const { authorizer, conversation, contextFor } = this.#parts;
    if (signal.aborted) return { status: 'interrupted', note: NOT_RUN };
    if (call.fault) return { status: 'invalid', note: call.fault };
    const offered = conversation.log.progress.setup?.tools.map(({ name }) => name) ?? [];
    if (tool?.writes && conversation.taint.mode === 'read') {
      await authorizer.permit({ kind: 'write' });
      return { status: 'denied' };
    }
    // A tool that was left out only to save tokens may still be called.
    if (!tool || (tool.needsVision && !offered.includes(tool.name))) {
      return { status: 'invalid', note: `There is no such tool. The tools are: ${offered.join(', ') || 'none'}.` };
    }
    const input = readArguments(tool.input, call.input);
    if (!input.success) return { status: 'invalid', note: `The arguments are wrong (${faultOf(input.error)}).` };

    return withinTime(
      async (limited): Promise<Outcome> => {
        const context = { ...contextFor(limited), call: own };
        const effect = await tool.effect(input.data, context);
        limited.throwIfAborted();
        if (!(await authorizer.permit(effect)).allowed) return { status: 'denied' };
        limited.throwIfAborted();
        const output = await tool.run(input.data, context, effect);
        return { ...output, status: output.failed ? 'failed' : 'ok' };
      },
      { seconds: tool.seconds?.(input.data) ?? TOOL_SECONDS, isWaiting: own.isHeld, signal },
    );
  }
}
