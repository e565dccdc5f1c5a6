import { denialOf } from '../../shared/denials.ts';
import type { Effect } from '../../shared/effect.ts';
import { type EventOf, isEvent } from '../../shared/events.ts';
import { messageOf, Problem } from '../../shared/problem.ts';
import type { Choice, Verdict } from '../../shared/verdict.ts';
import type { Permission } from '../browser/host.ts';
import { type Circumstances, judge } from '../guard/gate.ts';
import type { Log } from '../store/log.ts';

const NOBODY = 'That needs approval, and nobody is there to give it.';
const NO_RUN: Verdict = { decision: 'deny', promise: 'P4', reason: 'No task is running.' };

/** Logs the user's answer to an open question. `only` picks among its grants. Any process that shares the log may do so. */
export function answerQuestion(log: Log, question: number, choice: Choice, reason?: string, only?: number[]): void {
  log.sync();
  const verdict = log.progress.questions.find(({ seq }) => seq === question);
  if (!verdict) throw new Problem('That question is no longer open.');
  const grants = (verdict.grants ?? []).filter((_grant, index) => choice === 'task' && (only?.includes(index) ?? true));
  for (const grant of grants) log.append({ type: 'grant', grant });
  log.append({ type: 'answer', question, choice, by: 'user', reason: reason || undefined });
}

export function denyOpenQuestions(log: Log, reason: string): void {
  for (const { seq } of log.progress.questions) {
    log.append({ type: 'answer', question: seq, choice: 'deny', by: 'app', reason });
  }
}

/** Puts every effect to the gate, logs the verdict, and waits for the user where it asks. */
export class Checkpoint {
  readonly #log: Log;
  readonly #circumstances: () => Circumstances;
  readonly #canAsk: () => boolean;
  #call = { id: '', tool: 'page', wasDenied: false };
  #queue: Promise<unknown> = Promise.resolve();
  #denials: string[] = [];

  constructor(log: Log, circumstances: () => Circumstances, canAsk: () => boolean) {
    this.#log = log;
    this.#circumstances = circumstances;
    this.#canAsk = canAsk;
  }

  /** Effects count as this call's until the next, also those that a page sets off after it has returned. */
  enter(id: string, tool: string): void {
    this.#call = { id, tool, wasDenied: false };
  }

  /** One at a time, so that a grant given for one effect already holds for the next. */
  permit(effect: Effect): Promise<Permission> {
    const permission = this.#queue
      .then(() => this.#denial(effect))
      .catch((error) => `The guard failed, so this was denied (${messageOf(error)}).`)
      .then((reason): Permission => {
        if (reason === undefined) return { allowed: true };
        this.#denials.push(reason);
        return { allowed: false, reason };
      });
    this.#queue = permission;
    return permission;
  }

  /** The denials that the model has not been told of yet. */
  takeDenials(): string[] {
    return [...new Set(this.#denials.splice(0))];
  }

  async #denial(effect: Effect): Promise<string | undefined> {
    const call = this.#call;
    const circumstances = this.#circumstances();
    const { secrets } = circumstances;
    const { grants, ...judged } = this.#log.progress.run ? judge(effect, circumstances) : NO_RUN;
    const verdict = this.#log.append({
      type: 'verdict',
      call: call.id,
      tool: call.tool,
      effect: secrets.hideAll(effect, ['kind', 'by', 'action']),
      ...judged,
      grants: grants && secrets.hideAll(grants, ['kind', 'site', 'from', 'to']),
    });
    if (verdict.decision !== 'ask') return denialOf(verdict, undefined);
    // A page that tries again and again must not wear the user down.
    if (call.wasDenied && this.#canAsk()) denyOpenQuestions(this.#log, 'The user has just denied this step.');
    const answer = await this.#answerTo(verdict);
    call.wasDenied ||= answer?.choice === 'deny';
    return answer ? denialOf(verdict, answer) : 'The task ended before this was approved.';
  }

  async #answerTo({ seq }: EventOf<'verdict'>): Promise<EventOf<'answer'> | undefined> {
    const isOpen = (): boolean => this.#log.progress.questions.some((question) => question.seq === seq);
    while (isOpen()) {
      if (!this.#canAsk()) denyOpenQuestions(this.#log, NOBODY);
      // Looks again each second, since the app that could answer may close.
      await this.#log.until(() => !isOpen(), AbortSignal.timeout(1000)).catch(() => {});
    }
    return this.#log.events
      .slice(seq)
      .filter(isEvent('answer'))
      .find(({ question }) => question === seq);
  }
}
