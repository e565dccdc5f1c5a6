import { isEvent, type ModelFacts } from '../../../shared/events/events.ts';
import type { ToolCall } from '../../../shared/events/reply.ts';
import { helperOf } from '../../agent/helper.ts';
import { runLoop } from '../../agent/loop.ts';
import type { Ending } from '../../agent/next-move.ts';
import type { AgentRun } from '../../agent/run.ts';
import { awaitLateWrites } from '../../browser/late-writes.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { explainFailure } from '../../models/explain-failure.ts';
import { untilAborted } from '../../tools/time-limit.ts';
import type { ConversationContext } from '../context.ts';
import { checkAnswer, diagnosisFor } from '../diagnose-run.ts';
import { interrupt } from '../end-run.ts';
import { factsOf } from '../setup.ts';
import { type AgentDriver, OUTDATED, wasTakenOverAfter } from './driver.ts';

/** Chaperone's own loop, with its planner and diagnosis. */
export class BuiltInDriver implements AgentDriver {
  readonly #context: ConversationContext;
  /** By model, the windows that were found to be smaller than the settings say. */
  readonly #windows = new Map<string, number>();
  #prepared?: ModelChoice;
  #running?: ModelChoice;

  constructor(context: ConversationContext) {
    this.#context = context;
  }

  prepare(): ModelFacts {
    return factsOf(this.#choose());
  }

  model(): ModelChoice | undefined {
    return this.#running;
  }

  async drive(signal: AbortSignal): Promise<Ending> {
    const choice = this.#prepared ?? this.#choose();
    this.#running = choice;
    try {
      return await untilAborted(this.#loop(choice, signal), signal);
    } finally {
      this.#running = undefined;
    }
  }

  explain(error: unknown): string {
    return explainFailure(error, this.#prepared ?? this.#choose(), (text) => this.#context.secrets.redact(text));
  }

  #choose(): ModelChoice {
    const chosen = this.#running ?? this.#context.options.model ?? this.#context.services.activeModel();
    this.#prepared = { ...chosen, contextTokens: this.#windows.get(chosen.model) ?? chosen.contextTokens };
    return this.#prepared;
  }

  #loop(choice: ModelChoice, signal: AbortSignal): Promise<Ending> {
    const context = this.#context;
    const { hasWindow = false, helperModel } = context.options;
    const { services, log, authorizer } = context;
    const helper = services.helperModel(choice, helperModel);
    const run: AgentRun = {
      conversation: context,
      choice,
      signal,
      helper: helper && helperOf(helper, context),
      checkAnswer: async (ending) => {
        if (context.taint.mode === 'act') await awaitLateWrites(context.browser.running, signal);
        return checkAnswer(ending, authorizer, context);
      },
      learnWindow: (contextTokens) => {
        this.#windows.set(choice.model, contextTokens);
        context.toolset.configure({ ...(log.progress.setup ?? { mode: 'act' }), model: this.prepare() });
      },
      rulesVersion: () => services.ruleBook.version(),
      onText: context.hooks.onText,
      ready: async () => {
        await context.toolset.prepare();
        await log.until(({ pause, questions }) => !pause && questions.length === 0, signal);
      },
      runCall: (call) => this.#runCall(call, signal),
      pause: (cause, reason) => {
        if (hasWindow && !log.progress.pause) log.append({ type: 'paused', cause, reason });
        return hasWindow;
      },
    };
    authorizer.diagnose = helper && diagnosisFor(run, helper, services.home);
    return runLoop(run);
  }

  async #runCall(call: ToolCall, signal: AbortSignal): Promise<void> {
    const context = this.#context;
    const { log } = context;
    await log.until(({ pause }) => !pause, signal);
    await context.awaitTurn(call.tool, signal);
    signal.throwIfAborted();
    if (wasTakenOverAfter(log, log.events.findLast(isEvent('request'))?.upTo)) interrupt(log, call.id, OUTDATED);
    else await context.runner.run(call, signal);
  }
}
