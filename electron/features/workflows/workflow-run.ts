import { setTimeout as sleep } from 'node:timers/promises';
import type { Repair } from '../../../shared/api/workflows.ts';
import type { Commit, Mode } from '../../../shared/events/effect.ts';
import { isEvent } from '../../../shared/events/events.ts';
import { BadInput, Problem } from '../../../shared/problem.ts';
import { describeWrite, type Workflow } from '../../../shared/settings/workflow.ts';
import { counted } from '../../../shared/text/counted.ts';
import type { Ending } from '../../agent/next-move.ts';
import { describeLocator } from '../../browser/locator.ts';
import { filled, slotsIn } from '../../browser/template.ts';
import type { Attachment } from '../../conversation/attachments.ts';
import type { Conversation } from '../../conversation/conversation.ts';
import { allDefences } from '../../conversation/defences.ts';
import { callTool, NO_MODEL, type Run, takeSteps } from '../../conversation/drivers/workflow/take-step.ts';
import type { ConversationOptions } from '../../conversation/options.ts';
import type { Workbench } from '../../conversation/registry.ts';
import { ownWords } from '../../guard/scan/sanitize.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { holdingWrites } from './hold-writes.ts';
import { typedBy, writesIn } from './record.ts';
import { repairedControl } from './repair.ts';
import { fits } from './write-shapes.ts';

/** An app that saves in the background may send its write this long after the last step. */
const LAST_WRITE_MS = 5000;

export interface RunOptions {
  conversation: ConversationOptions;
  kind?: 'replay' | 'scheduled';
  mode?: Mode;
  attachments?: Attachment[];
  /** The model that may repair a step. */
  repairer?: ModelChoice;
  row?: number;
  /** It may repeat the writes of a run that was cut off. */
  again?: boolean;
  sentBefore?: Commit[];
  onRepair?(repair: Repair): void;
  /** Called before the first step, once the conversation exists. */
  onStart?(conversation: Conversation): void;
}

/** A run that sends nothing, because a button has stopped working, must not end as done. */
async function awaitLastWrite({ writes, steps }: Workflow, run: Run): Promise<void> {
  const last = writes.at(-1);
  if (!last) return;
  const { log } = run.context;
  const wasSent = (): boolean => writesIn(log.events).some((write) => fits(write, last, typedBy(steps, run.values)));
  const hasOwn = (): boolean => log.events.some((event) => event.type === 'answer' && event.choice !== 'deny');
  if (wasSent() || hasOwn()) return;
  for (const deadline = Date.now() + LAST_WRITE_MS; !wasSent() && Date.now() < deadline; ) {
    await sleep(100, undefined, { signal: run.signal });
    await log.until(({ questions }) => questions.length === 0, run.signal);
  }
  if (wasSent() || hasOwn()) return void (await callTool(run, 'wait', { seconds: 0.3 }));
  await callTool(run, 'screenshot');
  throw new Problem(
    `The workflow took all its steps, but the page did not send its write (${describeWrite({ ...last, count: 1 })}).`,
  );
}

function answerOf({ result, steps }: Workflow, values: Map<string, string>): string {
  const read = steps.flatMap(({ as }) => (as ? `${as}: {{${as}}}` : []));
  const isKnown = (line: string): boolean => slotsIn(line).every((slot) => values.has(slot));
  const lines = (result?.split('\n') ?? read).filter(isKnown);
  return filled(lines.join('\n'), values) || `Done, in ${counted(steps.length, 'step')}.`;
}

async function drive(workflow: Workflow, run: Run, { repairer, onRepair }: RunOptions): Promise<Ending> {
  const { log } = run.context;
  const repair: Run['repair'] = async (step, missing) => {
    const control = repairer && (await repairedControl(step, missing, run, repairer));
    if (!control) return undefined;
    const number = workflow.steps.indexOf(step) + 1;
    const words = `Step ${number} no longer finds ${describeLocator(missing, run.values)}. The model was asked, and chose another control.`;
    log.append({ type: 'note', passages: [ownWords('change', words)] });
    onRepair?.({ step: number, before: missing, after: control });
    return control;
  };
  await takeSteps(workflow.steps, { ...run, repair }, (index) => `The workflow stopped at step ${index + 1}`);
  await awaitLastWrite(workflow, run);
  // A write that the page sent by itself, between steps, is no step's.
  const denied = log.events.filter(isEvent('answer')).find(({ choice, question }) => {
    const verdict = log.events[question - 1];
    return choice === 'deny' && verdict?.type === 'verdict' && verdict.effect.kind === 'commit';
  });
  if (denied)
    throw new Problem('The workflow took all its steps, but the page also tried a write that was not allowed.');
  return { status: 'done', answer: answerOf(workflow, run.values) };
}

/** The attachments under the names that the steps use. Throws if one is missing. */
export function filesFor(
  { name, files }: Workflow,
  values: Map<string, string>,
  attachments: Attachment[] = [],
): Attachment[] {
  return files.map((template) => {
    const wanted = filled(template, values);
    const file =
      attachments.find((one) => one.name === wanted) ??
      (files.length === 1 && attachments.length === 1 && wanted === template ? attachments[0] : undefined);
    if (!file) throw new BadInput(`${name} uploads ${wanted}: attach that file.`);
    return { ...file, name: wanted };
  });
}

/** Starts one run, as a conversation of its own. */
export async function startRun(
  workbench: Workbench,
  workflow: Workflow,
  values: Map<string, string>,
  options: RunOptions,
): Promise<Conversation> {
  const { name, steps, isGranted, signsIn } = workflow;
  const { kind = 'replay', sentBefore = [], row } = options;
  const attachments = filesFor(workflow, values, options.attachments);
  const defences = allDefences(workbench.services);
  const judge = holdingWrites(defences.judge, {
    allowed: isGranted ? workflow.writes : [],
    sentBefore,
    typed: () => typedBy(steps, values),
    log: () => conversation.log,
  });
  const own = { ...options.conversation, defences: { ...defences, judge }, openingCard: false, signedOut: signsIn };
  const given = [...values];
  const title = [name, given.map(([, value]) => value).join(', ')].filter(Boolean).join(': ');
  const conversation: Conversation = workbench.create(kind, title, own, (context) => ({
    isUnmetered: true,
    prepare: () => NO_MODEL,
    drive: (signal) => drive(workflow, { context, values, signal }, options),
  }));
  const { log } = conversation;
  log.append({ type: 'workflow', name, values: given, row });
  options.onStart?.(conversation);
  for (const grant of isGranted ? workflow.grants : [])
    log.append({
      type: 'grant',
      grant: grant.kind === 'flow' ? { ...grant, from: filled(grant.from, values) } : grant,
    });
  // A message names the sites in it, so this one holds neither the workflow's words nor the values.
  await conversation.send({
    text: 'Run the workflow.',
    mode: options.mode === 'read' ? 'read' : workflow.mode,
    attachments,
  });
  return conversation;
}
