import { isEvent, type LogEvent } from '../../shared/events/events.ts';
import { budgetOf } from '../context/budget.ts';
import { fitContext } from '../context/fit.ts';
import { correctionIn } from '../context/tokens.ts';
import { explainFailure } from '../models/explain-failure.ts';
import { Stalled } from '../models/listen.ts';
import { overflowOf } from '../models/overflow.ts';
import { GaveUp } from '../models/patience.ts';
import { type Ending, hasNews, nextMove } from './next-move.ts';
import type { AgentRun } from './run.ts';
import { plannerOf, summariser } from './side-work.ts';
import { takeStep } from './step.ts';

const MAX_OVERFLOWS = 3;

/** A context window too small for the refused request, even if the limit that the provider stated is not. */
function smallerWindow(events: readonly LogEvent[], stated = Number.POSITIVE_INFINITY): number {
  const { size, opening, setup } = budgetOf(events);
  const refused = Math.max(size, opening * 2) * correctionIn(events);
  return Math.round(Math.min(stated, refused, setup.model.contextTokens));
}

/** A model that is silent or unavailable may come back, so the run waits for a user who could resume it. */
function pausesFor(error: unknown, run: AgentRun): boolean {
  if (error instanceof Stalled) return run.pause('stall', error.message);
  if (!(error instanceof GaveUp) || run.choice.file) return false;
  return run.pause(
    'unavailable',
    explainFailure(error, run.choice, (text) => run.conversation.secrets.redact(text)),
  );
}

/** Runs the agent until the task ends. Rejects when it is stopped, or when the model or the log fails. */
export async function runLoop(run: AgentRun): Promise<Ending> {
  const { helper, conversation, signal } = run;
  const { log } = conversation;
  const { expiry, planEvery } = conversation.settings;
  const planner = helper && planEvery > 0 && !log.progress.setup?.chat ? plannerOf(helper, run) : undefined;

  for (let overflows = { afterReply: 0, count: 0 }; ; ) {
    await run.ready();
    signal.throwIfAborted();
    const move = nextMove(log.events);
    if (move.kind === 'pause' && !run.pause('loop', move.reason)) return { status: 'stopped', reason: move.reason };
    if (move.kind === 'end') {
      if (move.ending.status !== 'done') return move.ending;
      // The planner or diagnosis may object, or the user may write meanwhile.
      await planner?.checkAnswer();
      const ending = !hasNews(log.events) && (await run.checkAnswer(move.ending));
      if (ending && !hasNews(log.events)) return ending;
    }
    if (move.kind !== 'step') continue;
    try {
      await planner?.beforeStep();
      await fitContext({ log, expiry, summarise: helper && summariser(helper, run) });
      await run.ready();
      for (const call of await takeStep(run)) await run.runCall(call);
    } catch (error) {
      const overflow = overflowOf(error);
      const afterReply = log.events.findLast(isEvent('reply'))?.seq ?? 0;
      if (overflow) overflows = { afterReply, count: overflows.afterReply === afterReply ? overflows.count + 1 : 1 };
      if (overflow && overflows.count <= MAX_OVERFLOWS) run.learnWindow(smallerWindow(log.events, overflow.limit));
      else if (!pausesFor(error, run)) throw error;
    }
  }
}
