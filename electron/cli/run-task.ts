import { denialsIn } from '../../shared/events/denials.ts';
import { DROPPED_TOOLS, wereToolsDropped } from '../../shared/events/dropped-tools.ts';
import { BadInput } from '../../shared/problem.ts';
import { Workbench } from '../conversation/registry.ts';
import { trustIn } from '../conversation/setup.ts';
import { checkWorkspace } from '../conversation/toolset/sandbox/terms.ts';
import type { GuardFlags, ModelFlags } from './flags.ts';
import { interruption } from './interruption.ts';
import { printable } from './printable.ts';
import { guardOptionsOf, modelOf, readAttachments } from './read-flags.ts';
import { onTheTerminal, reportChanges, reportProgress } from './terminal.ts';

export interface RunFlags extends GuardFlags, ModelFlags {
  acceptGrants?: boolean;
  attach?: string[];
  workspace?: string;
  helperModel?: string;
  maxSteps?: number;
  maxCost?: number;
  headed?: boolean;
  json?: boolean;
}

export async function runTask(text: string, flags: RunFlags): Promise<void> {
  if (!text.trim()) throw new BadInput('The task is empty: say what the agent should do.');
  const { allow, mode, ...guard } = guardOptionsOf(flags);
  const attachments = readAttachments(flags.attach);

  const workbench = new Workbench('command');
  try {
    const model = modelOf(flags, workbench.services);
    const workspace = flags.workspace && checkWorkspace(flags.workspace, workbench.services.home);
    const { helperModel, maxSteps, maxCost: spendingCap } = flags;
    if (spendingCap && !model.price) throw new BadInput('--max-cost needs a price: set one for the model in Settings.');
    for (const problem of workbench.services.ruleBook.state().problems) {
      console.error(`chaperone: ${printable(problem)} The last good rules stay in force.`);
    }
    const options = {
      ...guard,
      headed: flags.headed,
      model,
      helperModel,
      maxSteps,
      spendingCap,
      approver: onTheTerminal,
      openingCard: flags.acceptGrants ? ('accept' as const) : undefined,
    };
    const conversation = workbench.create('task', text, options);
    const { log } = conversation;
    reportProgress(log);
    for (const grant of allow.flatMap(trustIn)) log.append({ type: 'grant', grant });
    await conversation.send({ text, mode, workspace, attachments });
    void interruption().then(() => conversation.stop());

    const { status = 'failed', answer = '', reason } = (await conversation.ended()) ?? {};
    if (reason) console.error(`chaperone: ${printable(reason)}`);
    if (status === 'done' && wereToolsDropped(log.events)) console.error(`chaperone: ${DROPPED_TOOLS}`);
    reportChanges(log.events);
    if (flags.json) console.log(JSON.stringify({ id: log.id, status, answer, denied: denialsIn(log.events), reason }));
    else if (answer) console.log(printable(answer));
    process.exitCode = status === 'done' ? 0 : 1;
  } finally {
    await workbench.close();
  }
}
