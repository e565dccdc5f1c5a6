import { denialsIn } from '../../../shared/denials.ts';
import { messageOf } from '../../../shared/problem.ts';
import { counted } from '../../../shared/rules/counted.ts';
import { type Schedule, timeIn } from '../../../shared/schedule.ts';
import type { Ending } from '../../agent/next-move.ts';
import { denyOpenQuestions } from '../../tools/checkpoint.ts';
import type { Conversation } from '../conversation.ts';
import type { Workbench } from '../workbench.ts';

const sectionFor = ({ zone, waitMinutes }: Schedule): string =>
  `This is a scheduled run, started on ${timeIn(zone, Date.now(), 'en')}. Nobody is watching, and nobody can reply or take over the browser.
An action that needs approval ${waitMinutes > 0 ? `notifies the user, and is denied after ${counted(waitMinutes, 'minute')} without an answer` : 'is denied'}.
At a human check, or a sign-in that you have no secret for, stop and say so.
Your answer will be read later, by itself: put the result first, then whatever you could not do.`;

/** One run of a schedule, whose claim this process holds. */
export class ScheduledRun {
  /** Never rejects. */
  readonly ended: Promise<Ending & { denials: number; isLogged: boolean }>;
  readonly #waitMinutes: number;
  #conversation?: Conversation;
  #isStopped?: Ending;
  #asked?: { seq: number; since: number };

  constructor(workbench: Workbench, schedule: Schedule, result: number) {
    this.#waitMinutes = schedule.waitMinutes;
    this.ended = this.#drive(workbench, schedule, result)
      .catch((error): Ending => ({ status: 'failed', reason: messageOf(error) }))
      .then(async (ending) => {
        const log = this.#conversation?.log;
        // No follow-up will want its browser, and the next run must not overlap with its pages.
        if (log) await workbench.retire(log.id);
        return { ...ending, denials: denialsIn(log?.events ?? []).length, isLogged: Boolean(log?.progress.ended) };
      });
  }

  stop(ending: Ending): void {
    this.#isStopped ??= ending;
    void this.#conversation?.stop(ending);
  }

  /** Denies a question that has waited long enough. The clock may be set back, and a timer stands still in sleep, so both count. */
  expireQuestions(): void {
    const log = this.#conversation?.log;
    const [question] = log?.progress.questions ?? [];
    if (!log || !question) return;
    if (this.#asked?.seq !== question.seq) this.#asked = { seq: question.seq, since: performance.now() };
    const waited = Math.max(Date.now() - question.time, performance.now() - this.#asked.since);
    if (waited < this.#waitMinutes * 60_000) return;
    log.sync();
    const why =
      this.#waitMinutes > 0
        ? `nobody answered within ${counted(this.#waitMinutes, 'minute')}`
        : 'it is set not to wait for one';
    denyOpenQuestions(log, `That needs approval. This is a scheduled run, and ${why}.`);
  }

  async #drive(workbench: Workbench, schedule: Schedule, result: number): Promise<Ending> {
    const { text, mode, terms, grants } = schedule;
    // Throws before an empty conversation is made.
    workbench.parts.activeModel();
    const conversation = workbench.create('scheduled', text, {
      hasWindow: false,
      openingCard: false,
      canAsk: () => true,
      scheduled: { terms, section: sectionFor(schedule) },
    });
    this.#conversation = conversation;
    workbench.parts.store.results.link(result, conversation.log.id);
    for (const grant of grants) conversation.log.append({ type: 'grant', grant });
    await conversation.send({ text, mode, attachments: [] });
    if (this.#isStopped) await conversation.stop(this.#isStopped);
    return (await conversation.ended()) ?? { status: 'stopped' };
  }
}
