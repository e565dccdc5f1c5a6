import pLimit from 'p-limit';
import { denialOf } from '../../shared/events/denials.ts';
import type { Judged } from '../../shared/events/diagnosed.ts';
import type { Diagnosis } from '../../shared/events/diagnosis-events.ts';
import type { Effect } from '../../shared/events/effect.ts';
import type { BodyOf } from '../../shared/events/events.ts';
import { type EventOf, isEvent } from '../../shared/events/events.ts';
import { statusOf, userHasBrowser } from '../../shared/events/progress.ts';
import type { Verdict } from '../../shared/events/verdict.ts';
import { Problem } from '../../shared/problem.ts';
import type { Permission } from '../browser/host.ts';
import { authorize, guardFailed, NOBODY } from '../guard/policy/authorize.ts';
import type { Secrets } from '../guard/secrets/secrets.ts';
import type { Log } from '../store/log.ts';

/** An ACP agent's request for permission is logged as a call of this tool. */
export const PERMISSION = 'permission';
const NO_RUN: Verdict = { decision: 'deny', promises: ['P4'], reason: 'No task is running.' };

/** Gives nothing for an effect that needs no diagnosis. */
export type Diagnose = (effect: Effect, call: { id: string; tool: string }) => Promise<Diagnosis | undefined>;

export type Answer = Pick<BodyOf<'answer'>, 'choice' | 'by' | 'via' | 'reason'>;

interface CallUnderWay {
  id: string;
  tool: string;
  wasDenied: boolean;
}

/** Logs an answer to an open question. `only` picks among its grants. Any process that shares the log may do so. */
export function answerQuestion(log: Log, question: number, answer: Answer, only?: number[]): void {
  const { choice, by, via, reason } = answer;
  log.sync();
  const verdict = log.progress.questions.find(({ seq }) => seq === question);
  if (!verdict) throw new Problem('That question is no longer open.');
  const grants = (verdict.grants ?? []).filter((_grant, index) => choice === 'task' && (only?.includes(index) ?? true));
  for (const grant of grants) log.append({ type: 'grant', grant });
  log.append({ type: 'answer', question, choice, by, via, reason: reason || undefined });
}

export function denyOpenQuestions(log: Log, reason: string): void {
  for (const { seq } of log.progress.questions) {
    log.append({ type: 'answer', question: seq, choice: 'deny', by: 'app', reason });
  }
}

/** Puts every effect to the gate and to diagnosis, logs the verdict, and waits for the user where it asks. */
export class Authorizer {
  /** Set for a run that has a helper model. */
  diagnose?: Diagnose;
  readonly #log: Log;
  readonly #secrets: Secrets;
  readonly #judge: (effect: Effect) => Verdict;
  #call: CallUnderWay = { id: '', tool: 'page', wasDenied: false };
  readonly #inTurn = pLimit(1);
  #diagnosing = 0;
  #denials: { reason: string; run?: number; isOwn: boolean }[] = [];

  constructor(log: Log, secrets: Secrets, judge: (effect: Effect) => Verdict) {
    this.#log = log;
    this.#secrets = secrets;
    this.#judge = judge;
  }

  /** Whether a call waits for the user or for diagnosis. Neither counts against its time limit. */
  get isHolding(): boolean {
    return this.#diagnosing > 0 || statusOf(this.#log.progress) === 'waiting';
  }

  /** Effects count as this call's until the next, also those that a page sets off after it has returned. */
  enter(id: string, tool: string): void {
    this.#call = { id, tool, wasDenied: false };
  }

  /**
   * One at a time, so that a grant given for one effect already holds for the next. `isOwn` is false for what a page
   * sends by itself, or late.
   */
  permit(effect: Effect, isOwn = true): Promise<Permission> {
    const call = this.#call;
    const run = this.#log.progress.run?.seq;
    return this.#inTurn(() => this.#denial(effect, this.#call))
      .catch(guardFailed)
      .then((reason): Permission => {
        if (reason === undefined) return { allowed: true };
        this.#denials.push({ reason, run, isOwn: isOwn && call === this.#call });
        return { allowed: false, reason };
      });
  }

  /** Whether the gate would allow this without a question. It does not take the place of `permit`. */
  isAllowed(effect: Effect): boolean {
    return this.#judge(effect).decision === 'allow';
  }

  /** Why the final answer is denied, if it is. One that needs no diagnosis gets no verdict. */
  checkAnswer(id: string, text: string): Promise<string | undefined> {
    const call = { id, tool: 'answer', wasDenied: false };
    const effect = { kind: 'answer' as const, text };
    return this.#inTurn(async () => {
      const diagnosis = await this.#diagnosisOf(effect, call);
      return diagnosis && this.#denial(effect, call, diagnosis);
    });
  }

  /** Takes the denials of what a page sent by itself or late, so that they are not blamed on the current call. */
  takeOtherDenials(): string[] {
    const others = this.#denials.filter(({ isOwn, run }) => !isOwn && run && run === this.#log.progress.run?.seq);
    this.#denials = this.#denials.filter(({ isOwn }) => isOwn);
    return [...new Set(others.map(({ reason }) => reason))];
  }

  /** Takes the denials that the model has not been told of yet, and drops those of an earlier run. */
  takeDenials(): string[] {
    const fresh = this.#denials.splice(0).filter(({ run }) => !run || run === this.#log.progress.run?.seq);
    return [...new Set(fresh.map(({ reason }) => reason))];
  }

  async #denial(effect: Effect, call: CallUnderWay, known?: Diagnosis): Promise<string | undefined> {
    const log = this.#log;
    const { run } = log.progress;
    const { verdict, answer } = await authorize(call, effect, {
      log,
      judge: () => (run && run === log.progress.run ? this.#judge(effect) : NO_RUN),
      diagnose: async () => known ?? this.#diagnosisOf(effect, call),
      ask: (question) => this.#answerTo(question, call),
    });
    return verdict.decision === 'ask' && !answer
      ? 'The task ended before this was approved.'
      : denialOf(verdict, answer);
  }

  async #diagnosisOf(effect: Effect, call: CallUnderWay): ReturnType<Diagnose> {
    if (!this.diagnose) return undefined;
    this.#diagnosing++;
    return this.diagnose(this.#secrets.redactAll(effect, ['kind', 'by', 'action', 'write']), call).finally(
      () => this.#diagnosing--,
    );
  }

  async #answerTo({ verdict: { seq }, diagnosis }: Judged, call: CallUnderWay): Promise<EventOf<'answer'> | undefined> {
    const log = this.#log;
    // A page that tries again and again must not wear the user down.
    if (call.wasDenied && !userHasBrowser(log.progress)) denyOpenQuestions(log, 'The user has just denied this step.');
    // A take-over waits for this call, so the call must not wait for the user.
    if (diagnosis && userHasBrowser(log.progress)) denyOpenQuestions(log, 'The user took over the browser.');
    await log.until(({ questions }) => questions.every((open) => open.seq !== seq), new AbortController().signal);
    const answer = log.events
      .slice(seq)
      .filter(isEvent('answer'))
      .find(({ question }) => question === seq);
    call.wasDenied ||= answer?.choice === 'deny' && answer.reason !== NOBODY;
    return answer;
  }
}
