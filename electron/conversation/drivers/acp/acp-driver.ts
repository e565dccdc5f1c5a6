import { isDeepStrictEqual } from 'node:util';
import type { StopReason } from '@agentclientprotocol/sdk';
import type { BodyOf, ModelFacts } from '../../../../shared/events/events.ts';
import { agentOf } from '../../../../shared/events/progress.ts';
import { messageOf, Problem } from '../../../../shared/problem.ts';
import type { Ending } from '../../../agent/next-move.ts';
import { awaitLateWrites } from '../../../browser/late-writes.ts';
import type { ModelChoice } from '../../../models/connect.ts';
import type { Log } from '../../../store/log.ts';
import type { ConversationContext } from '../../context.ts';
import type { AgentDriver } from '../driver.ts';
import { clientFacts } from '../mcp/offered-tools.ts';
import { AcpRun, RunEnded } from './agent-run.ts';
import { Briefing } from './briefing.ts';
import { type Terms, termsOf } from './saved-agents.ts';
import type { Host, Session } from './session.ts';

const CUT_SHORT: Partial<Record<StopReason, [Ending['status'], string]>> = {
  max_tokens: ['failed', "stopped at its model's limit of tokens."],
  max_turn_requests: ['step-limit', 'stopped at its own limit of steps.'],
  refusal: ['failed', 'refused to go on.'],
  cancelled: ['stopped', 'cancelled its turn.'],
};

interface Living {
  session: Session;
  briefing: Briefing;
  /** What it was started with. An agent lists its tools once, so a change of tools needs a new process. */
  basis: unknown;
}

/** Makes an agent the conversation's driver, unless the log has it so on these terms. */
export function logChoice(log: Log, { agent, keys, lent }: Terms): void {
  const { id, name, origins, unconfined } = agent;
  const facts = { id, name, origins, unconfined, keys: Object.keys(keys), ...(lent && { model: lent.model }) };
  const chosen: BodyOf<'agent-chosen'> = { type: 'agent-chosen', ...facts };
  const last = agentOf(log.events);
  if (!isDeepStrictEqual(last, { ...chosen, seq: last?.seq, time: last?.time })) log.append(chosen);
}

/** An agent that speaks ACP, as a conversation's driver. Its process waits for follow-ups, unless a run was cut off. */
export class AcpDriver implements AgentDriver {
  readonly #context: ConversationContext;
  readonly #id: string;
  #terms?: Terms;
  #living?: Living;
  #run?: AcpRun;

  constructor(context: ConversationContext, id: string) {
    this.#context = context;
    this.#id = id;
  }

  prepare(): ModelFacts {
    const { agent, lent } = this.#settle();
    return { ...clientFacts(agent.name), ...(lent && { contextTokens: lent.contextTokens, vision: lent.vision }) };
  }

  model(): ModelChoice | undefined {
    return this.#run && this.#terms?.lent;
  }

  async drive(signal: AbortSignal): Promise<Ending> {
    const terms = this.#terms ?? this.#settle();
    const run = new AcpRun(this.#context, terms.agent.name, signal);
    this.#run = run;
    try {
      return await this.#converse(terms, run);
    } catch (error) {
      await Promise.all([this.close(), run.close()]);
      if (error instanceof RunEnded && !signal.aborted) return error.ending;
      throw error;
    } finally {
      this.#run = undefined;
      await run.close();
    }
  }

  explain(error: unknown): string {
    return this.#context.secrets.redact(messageOf(error));
  }

  async close(): Promise<void> {
    const living = this.#living;
    this.#living = undefined;
    await living?.session.close();
  }

  /** Reads the agent's settings, which a run keeps, and logs them if they have changed. */
  #settle(): Terms {
    if (this.#run && this.#terms) return this.#terms;
    const terms = termsOf(this.#context.services, this.#id);
    logChoice(this.#context.log, terms);
    this.#terms = terms;
    return terms;
  }

  /** ACP takes no message during a turn, so one that comes meanwhile starts the next. */
  async #converse(terms: Terms, run: AcpRun): Promise<Ending> {
    await run.ready();
    for (;;) {
      const { session, briefing } = await this.#alive(terms, run.signal);
      await run.ready();
      const stopReason = await session.prompt(await briefing.nextPrompt(), run.signal);
      if (this.#context.taint.mode === 'act') await awaitLateWrites(this.#context.browser.running, run.signal);
      // A run must not end while the user has the browser.
      await this.#context.log.until(({ pause }) => !pause, run.signal);
      run.narrator.endText();
      const { answer } = run.narrator;
      const [status, words] = CUT_SHORT[stopReason] ?? [];
      if (status) return { status, answer, reason: `${terms.agent.name} ${words}` };
      if (briefing.unsent().length === 0) return { status: 'done', answer };
    }
  }

  async #alive(terms: Terms, signal: AbortSignal): Promise<Living> {
    const context = this.#context;
    const { log } = context;
    const basis = [terms, log.progress.setup?.tools, log.progress.setup?.blockedSites];
    const old = this.#living;
    if (old && !old.session.failed.aborted && isDeepStrictEqual(old.basis, basis)) return old;
    await this.close();
    const { Session } = await import('./session.ts');
    const briefing = new Briefing(context);
    const living = { session: new Session(terms, this.#host(briefing)), briefing, basis };
    this.#living = living;
    await living.session.open(signal);
    return living;
  }

  /** The process lives on between runs, but its calls and model requests are then refused. */
  #host(briefing: Briefing): Host {
    const context = this.#context;
    const { services, log } = context;
    const run = (): AcpRun => {
      if (!this.#run || this.#run.signal.aborted) throw new Problem('No task is running.');
      return this.#run;
    };
    return {
      services,
      secrets: context.secrets,
      conversation: log.id,
      tools: {
        setup: () => log.progress.setup ?? { system: [], tools: [] },
        call: async (tool, input, signal) => run().call(tool, input, briefing, signal),
      },
      mayCallModel: async () => log.until(({ pause }) => !pause, run().signal),
      onRefused: (target, reason) => this.#run?.narrate((narrator) => narrator.refused(target, reason)),
      onUpdate: (update) => this.#run?.narrate((narrator) => narrator.take(update)),
      permit: async (call, signal) => run().permit(call, signal),
      silence: () => ({ seconds: context.settings.stallSeconds, isExcused: this.#run?.isHeld ?? true }),
    };
  }
}
