import { randomUUID } from 'node:crypto';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import pLimit from 'p-limit';
import type { Effect } from '../../../../shared/events/effect.ts';
import { isEvent } from '../../../../shared/events/events.ts';
import type { ToolCall } from '../../../../shared/events/reply.ts';
import type { Ending } from '../../../agent/next-move.ts';
import { ownWords } from '../../../guard/scan/sanitize.ts';
import { PERMISSION } from '../../../tools/authorizer.ts';
import { ownTime } from '../../../tools/own-time.ts';
import { untilAborted } from '../../../tools/time-limit.ts';
import type { ConversationContext } from '../../context.ts';
import { interrupt } from '../../end-run.ts';
import { OUTDATED, wasTakenOverAfter } from '../driver.ts';
import { type ClientResult, clientResultOf, withdrawQuestions } from '../mcp/offered-tools.ts';
import type { Briefing } from './briefing.ts';
import { asText, Narrator, outputOf } from './narrator.ts';
import { isOurCall } from './our-calls.ts';

/** Thrown to end a run from within. */
export class RunEnded extends Error {
  readonly ending: Ending;

  constructor(ending: Ending) {
    super(ending.reason);
    this.ending = ending;
  }
}

/** Serves an agent's calls and its requests for permission during one run, one at a time and never during a pause. */
export class AcpRun {
  readonly narrator: Narrator;
  readonly signal: AbortSignal;
  readonly #context: ConversationContext;
  readonly #name: string;
  readonly #over = new AbortController();
  readonly #inTurn = pLimit(1);
  #underWay = 0;
  #steps = 0;

  constructor(context: ConversationContext, name: string, stop: AbortSignal) {
    this.#context = context;
    this.#name = name;
    this.narrator = new Narrator(context);
    this.signal = AbortSignal.any([stop, this.#over.signal]);
  }

  /** Whether the agent waits for us or for the user. */
  get isHeld(): boolean {
    return this.#underWay > 0 || this.#context.log.progress.pause !== undefined;
  }

  ready(signal = this.signal): Promise<void> {
    return this.#context.log.until(({ pause, questions }) => !pause && questions.length === 0, signal);
  }

  /** A flood, or a log that cannot be written, ends the run and not the socket or stream that reported. */
  narrate(tell: (narrator: Narrator) => void): void {
    try {
      tell(this.narrator);
    } catch (error) {
      this.#over.abort(error);
    }
  }

  call(tool: string, input: ToolCall['input'], briefing: Briefing, cancelled: AbortSignal): Promise<ClientResult> {
    const context = this.#context;
    const { log } = context;
    const planned = briefing.toldUpTo;
    return this.#step(cancelled, async (signal) => {
      await context.awaitTurn(tool, signal);
      // A call that was under way when the user took over has told the agent nothing of the page as they left it.
      const untold = log.events.slice(planned).filter(isEvent('note'));
      const isHandedBack = untold.some(({ passages }) => passages[0]?.source.name === 'hand-back');
      const fault = isHandedBack || wasTakenOverAfter(log, planned) ? OUTDATED : undefined;
      const call = { type: 'call' as const, id: randomUUID(), tool, input, fault };
      const result = clientResultOf(await context.runner.run(call, signal), log);
      // The answer to a cancelled call reaches nobody.
      return signal.aborted ? result : { ...result, parts: [...result.parts, ...briefing.takeNotes()] };
    });
  }

  async permit(reported: ToolCallUpdate, cancelled: AbortSignal): Promise<boolean> {
    const context = this.#context;
    const { log } = context;
    const { secrets, authorizer } = context;
    const asked = this.narrator.whole(reported);
    if (isOurCall(asked, log.progress.setup?.tools ?? [])) return true;
    const title = secrets.redact(asked.title ?? asked.name ?? 'A tool of its own');
    const data = asText(secrets.redactAll(asked.rawInput ?? '')) || outputOf(asked) || undefined;
    const effect: Effect = { kind: 'permission', agent: this.#name, title, data };
    return this.#step(cancelled, async (signal) => {
      const call = randomUUID();
      const logged = log.append({ type: 'call', call, tool: PERMISSION, input: { title } });
      authorizer.enter(call, PERMISSION);
      const permission = await untilAborted(authorizer.permit(effect), signal).catch((error) => {
        interrupt(log, call, 'The request ended before it was answered.');
        throw error;
      });
      // ACP has no place for a reason, so the agent gets it with its next result or prompt.
      const denials = authorizer
        .takeDenials()
        .map((reason) => ownWords('denial', `An earlier request was denied. ${reason}`));
      const passages = [ownWords('permission', permission.allowed ? 'Allowed.' : 'Denied.')];
      log.append({
        type: 'result',
        call,
        status: permission.allowed ? 'ok' : 'denied',
        passages,
        ms: ownTime(logged, log.events),
      });
      if (denials.length > 0) log.append({ type: 'note', passages: denials });
      return permission.allowed;
    });
  }

  /** Interrupts what the agent has left under way. */
  async close(): Promise<void> {
    this.#over.abort(new Error('The run is over.'));
    await this.#inTurn(async () => {});
    this.narrator.endText();
  }

  #step<Result>(cancelled: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { log } = this.#context;
    const signal = AbortSignal.any([this.signal, cancelled]);
    const take = async (): Promise<Result> => {
      await this.ready(signal);
      const limit = log.progress.run?.maxSteps ?? Number.POSITIVE_INFINITY;
      const reason = `The task reached its limit of ${limit} steps.`;
      if (++this.#steps > limit) this.#over.abort(new RunEnded({ status: 'step-limit', reason }));
      signal.throwIfAborted();
      this.narrator.endText();
      try {
        return await work(signal);
      } finally {
        if (signal.aborted) await withdrawQuestions(log, this.#context.authorizer);
      }
    };
    this.#underWay++;
    return this.#inTurn(take).finally(() => this.#underWay--);
  }
}
