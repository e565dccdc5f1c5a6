import { setTimeout as sleep } from 'node:timers/promises';
import { denialsIn } from '../../../shared/events/denials.ts';
import { messageOf } from '../../../shared/problem.ts';
import { type Schedule, timeIn } from '../../../shared/settings/schedule.ts';
import { isRunCommand } from '../../../shared/settings/workflow.ts';
import { counted } from '../../../shared/text/counted.ts';
import type { Ending } from '../../agent/next-move.ts';
import type { Approver } from '../../conversation/approver.ts';
import type { Conversation } from '../../conversation/conversation.ts';
import type { ConversationOptions } from '../../conversation/options.ts';
import type { Workbench } from '../../conversation/registry.ts';

const sectionFor = ({ zone, waitMinutes }: Schedule): string =>
  `This is a scheduled run, started on ${timeIn(zone, Date.now(), 'en')}. Nobody is watching, and nobody can reply or take over the browser.
An action that needs approval ${waitMinutes > 0 ? `notifies the user, and is denied after ${counted(waitMinutes, 'minute')} without an answer` : 'is denied'}.
At a human check, or a sign-in that you have no secret for, stop and say so.
Your answer will be read later, by itself: put the result first, then whatever you could not do.`;

/** Leaves a question to the window for a time. The clock may be set back, and a timer stands still in sleep, so both count. */
const inTheWindowFor = (minutes: number): Approver => ({
  isPresent: () => true,
  async ask({ time }, settled) {
    const since = performance.now();
    while (Math.max(Date.now() - time, performance.now() - since) < minutes * 60_000)
      await sleep(250, undefined, { signal: settled });
    const why = minutes > 0 ? `nobody answered within ${counted(minutes, 'minute')}` : 'it is set not to wait for one';
    return { choice: 'deny', by: 'app', reason: `That needs approval. This is a scheduled run, and ${why}.` };
  },
});

/** Starts the workflow that a `/run` message names. */
export type RunWorkflow = (
  command: string,
  options: { conversation: ConversationOptions; mode: Schedule['mode']; onStart(conversation: Conversation): void },
) => Promise<Conversation>;

/** One run of a schedule, whose claim this process holds. */
export class ScheduledRun {
  /** Never rejects. */
  readonly ended: Promise<Ending & { denials: number; isLogged: boolean }>;
  #conversation?: Conversation;
  #stoppedWith?: Ending;

  constructor(workbench: Workbench, schedule: Schedule, result: number, runWorkflow: RunWorkflow) {
    this.ended = this.#drive(workbench, schedule, result, runWorkflow)
      .catch((error): Ending => ({ status: 'failed', reason: messageOf(error) }))
      .then(async (ending) => {
        const log = this.#conversation?.log;
        // No follow-up will want its browser, and the next run must not overlap with its pages.
        if (log) await workbench.retire(log.id);
        return { ...ending, denials: denialsIn(log?.events ?? []).length, isLogged: Boolean(log?.progress.ended) };
      });
  }

  stop(ending: Ending): void {
    this.#stoppedWith ??= ending;
    void this.#conversation?.stop(ending);
  }

  async #drive(workbench: Workbench, schedule: Schedule, result: number, runWorkflow: RunWorkflow): Promise<Ending> {
    const { text, mode, terms, grants } = schedule;
    const options = {
      openingCard: false,
      approver: inTheWindowFor(schedule.waitMinutes),
      scheduled: { terms, section: sectionFor(schedule) },
    };
    const onStart = (started: Conversation): void => {
      this.#conversation = started;
      workbench.services.store.results.link(result, started.log.id);
    };
    const runTask = async (): Promise<Conversation> => {
      // Throws before an empty conversation is made.
      workbench.services.activeModel();
      const task = workbench.create('scheduled', text, options);
      onStart(task);
      for (const grant of grants) task.log.append({ type: 'grant', grant });
      await task.send({ text, mode, attachments: [] });
      return task;
    };
    const conversation = await (isRunCommand(text)
      ? runWorkflow(text, { conversation: options, mode, onStart })
      : runTask());
    if (this.#stoppedWith) await conversation.stop(this.#stoppedWith);
    return (await conversation.ended()) ?? { status: 'stopped' };
  }
}
