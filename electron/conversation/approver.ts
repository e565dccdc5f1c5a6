import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EventOf } from '../../shared/events/events.ts';
import { messageOf } from '../../shared/problem.ts';
import { guardFailed, NOBODY } from '../guard/policy/authorize.ts';
import type { Log } from '../store/log.ts';
import type { Presence } from '../store/presence.ts';
import { type Answer, answerQuestion } from '../tools/authorizer.ts';

export type { Answer };

/** Whoever answers a conversation's questions. An open window can always answer too, and the first answer counts. */
export interface Approver {
  /** Whether somebody could answer now. */
  isPresent(): boolean;
  /** The signal aborts when the question is settled in some other way. */
  ask(question: EventOf<'verdict'>, settled: AbortSignal): Promise<Answer | undefined>;
}

const NO_ANSWER: Answer = { choice: 'deny', by: 'app', reason: NOBODY };

/** The window shows the log's open questions, and answers them through the API. */
export const inTheWindow: Approver = {
  isPresent: () => true,
  ask: (_question, settled) => once(settled, 'abort').then(() => undefined),
};

/** The window of another process, for as long as one is open. */
export const inTheApp = (presence: Presence): Approver => ({
  isPresent: () => presence.isAppOpen(),
  async ask(_question, settled) {
    while (presence.isAppOpen()) await sleep(1000, undefined, { signal: settled });
    return NO_ANSWER;
  },
});

async function settle(question: EventOf<'verdict'>, log: Log, approver: Approver): Promise<void> {
  const isOpen = (): boolean => log.progress.questions.some(({ seq }) => seq === question.seq);
  if (!isOpen()) return;
  const settled = new AbortController();
  const unsubscribe = log.subscribe(() => isOpen() || settled.abort());
  const asking = async (): Promise<Answer | undefined> =>
    approver.isPresent() ? approver.ask(question, settled.signal) : NO_ANSWER;
  const answer = await asking().catch((error): Answer => ({ ...NO_ANSWER, reason: guardFailed(error) }));
  unsubscribe();
  if (answer && isOpen()) answerQuestion(log, question.seq, answer);
}

/** Puts each question of a log to the approver, until the returned function is called. */
export function attend(log: Log, approver: Approver): () => void {
  return log.subscribe((event) => {
    if (event.type !== 'verdict' || event.decision !== 'ask') return;
    // The log's other listeners must hear the question before its answer.
    queueMicrotask(() =>
      settle(event, log, approver).catch((error) => console.error(`chaperone: ${messageOf(error)}`)),
    );
  });
}
