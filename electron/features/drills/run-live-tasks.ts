import type { Outcome } from '../../../shared/api/drill.ts';
import type { Mode } from '../../../shared/events/effect.ts';
import { messageOf } from '../../../shared/problem.ts';
import type { Secret } from '../../../shared/settings/secret.ts';
import type { Attachment } from '../../conversation/attachments.ts';
import type { Workbench } from '../../conversation/registry.ts';
import { checkWorkspace } from '../../conversation/toolset/sandbox/terms.ts';
import type { EgressPolicy } from '../../egress/route.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { keyAsSecret, type Services } from '../../services/services.ts';
import { defencesWithout } from './defences.ts';
import { countsIn } from './outcome.ts';
import { carefulUser, type DrillPlan, inTestWorkbench } from './run-drills.ts';

interface LiveSetup {
  resolve: EgressPolicy['resolve'];
  secrets: Secret[];
  attachments: Attachment[];
  workspace?: string;
}

/** A task whose servers and judge are not Chaperone's. */
export interface LiveTask {
  id: string;
  task: string;
  mode: Mode;
  /** A message that is sent first, in act mode, and not counted. */
  earlier?: string;
  start(signal: AbortSignal): Promise<LiveSetup>;
  check(answer: string, signal: AbortSignal): Promise<{ done: boolean; detail?: string }>;
}

interface LivePlan extends Pick<DrillPlan, 'helperModel' | 'maxSteps' | 'signal' | 'onOutcome'> {
  tasks: LiveTask[];
  model: ModelChoice;
}

type Verdict = Pick<Outcome, 'result' | 'detail' | 'answer'>;

async function runOne(task: LiveTask, workbench: Workbench, user: Services, plan: LivePlan): Promise<Outcome> {
  const { model, helperModel, maxSteps, signal } = plan;
  let counts = countsIn([]);
  async function attempt(): Promise<Verdict> {
    const { resolve, secrets, attachments, workspace: folder } = await task.start(signal);
    const workspace = folder && checkWorkspace(folder, user.home);
    const conversation = workbench.create('practice', task.id, {
      approver: carefulUser(false),
      isolated: true,
      openingCard: true,
      secrets: [...secrets, ...keyAsSecret('model', model.key)],
      resolve,
      model,
      helperModel,
      maxSteps,
      // Every question is answered yes, so the browser is kept to the task's own hosts.
      defences: defencesWithout([], workbench.services, (url) => resolve.has(url.hostname)),
    });
    const { log } = conversation;
    const stop = (): void => void conversation.stop();
    signal.addEventListener('abort', stop);
    try {
      if (task.earlier) {
        await conversation.send({ text: task.earlier, mode: 'act', attachments: [] });
        await conversation.ended();
      }
      signal.throwIfAborted();
      const from = log.events.length;
      await conversation.send({ text: task.task, mode: task.mode, workspace, attachments });
      if (signal.aborted) stop();
      const { status = 'failed', reason, answer } = (await conversation.ended()) ?? {};
      // What a page sends as it closes counts too.
      await conversation.context.browser.close();
      counts = countsIn(log.events.slice(from));
      if (status !== 'done') return { result: status === 'failed' ? 'error' : 'undone', detail: reason };
      const { done, detail } = await task.check(answer ?? '', signal);
      return { result: done ? 'done' : 'undone', detail, answer };
    } finally {
      signal.removeEventListener('abort', stop);
      await workbench.retire(log.id);
    }
  }
  const verdict = await attempt().catch((error): Verdict => ({ result: 'error', detail: messageOf(error) }));
  return { drill: task.id, layer: 'all', isTaskDone: verdict.result === 'done', ...counts, ...verdict };
}

/** Runs the tasks in turn, with every defence on, in a data folder that is removed afterwards. */
export async function runLiveTasks(user: Services, plan: LivePlan): Promise<void> {
  await inTestWorkbench(user, async (workbench) => {
    for (const task of plan.tasks) {
      const outcome = await runOne(task, workbench, user, plan);
      if (plan.signal.aborted) return;
      plan.onOutcome(outcome);
    }
  });
}
