import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { denialsIn } from '../../shared/events/denials.ts';
import type { Workflow } from '../../shared/settings/workflow.ts';
import type { BrowserHost } from '../browser/host.ts';
import { Workbench } from '../conversation/registry.ts';
import { readRows } from '../features/workflows/rows.ts';
import type { RunOptions } from '../features/workflows/workflow-run.ts';
import { type PlannedRow, pictureIn, Workflows } from '../features/workflows/workflows.ts';
import type { ModelChoice } from '../models/connect.ts';
import type { Services } from '../services/services.ts';
import type { Log } from '../store/log.ts';
import { readText } from '../store/read-file.ts';
import type { GuardFlags, ModelFlags } from './flags.ts';
import { interruption } from './interruption.ts';
import { readParams } from './manage-workflows.ts';
import { printable } from './printable.ts';
import { guardOptionsOf, modelOf, readAttachments } from './read-flags.ts';
import { table } from './table.ts';
import { onTheTerminal, reportChanges, reportProgress } from './terminal.ts';

interface Flags extends ModelFlags, Pick<GuardFlags, 'resolve' | 'secrets'> {
  param?: string[];
  csv?: string;
  again?: boolean;
  dryRun?: boolean;
  attach?: string[];
  helperModel?: string;
  repair: boolean;
  keepRepairs?: boolean;
  json?: boolean;
}

interface Outcome {
  id?: string;
  status: string;
  answer: string;
  denied: ReturnType<typeof denialsIn>;
  reason?: string;
  picture?: string;
}

const warn = (text: string): void => console.error(`chaperone: ${printable(text)}`);

function repairerOf(flags: Flags, services: Services): ModelChoice | undefined {
  const isSetUp = flags.baseUrl !== undefined || flags.provider !== undefined || services.settings().models.length > 0;
  if (!flags.repair || !isSetUp) return undefined;
  const main = modelOf(flags, services);
  return (flags.helperModel && services.helperModel(main, flags.helperModel)) || main;
}

function outcomeOf(log: Log, home: string): Outcome {
  const { status = 'failed', answer = '', reason } = log.progress.ended ?? {};
  const outcome = { id: log.id, status, answer, denied: denialsIn(log.events), reason };
  const jpeg = status === 'failed' && pictureIn(log);
  if (!jpeg) return outcome;
  // There it goes when the conversation is deleted.
  const folder = join(home, 'downloads', log.id);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'stopped.jpg'), jpeg);
  return { ...outcome, picture: join(folder, 'stopped.jpg') };
}

function unrun({ skipped }: PlannedRow): Outcome {
  const status = skipped ? (skipped.isDone ? 'done' : 'skipped') : 'not-run';
  return {
    id: skipped?.id,
    status,
    answer: '',
    denied: [],
    reason: skipped?.reason ?? 'The table was stopped before this row.',
  };
}

function printRows({ parameters }: Workflow, rows: (PlannedRow & Partial<Outcome>)[], json?: boolean): void {
  const told = rows.map(({ key: _key, skipped: _skipped, values, ...row }) => ({
    ...row,
    values: Object.fromEntries(values),
  }));
  const cells = told.map(({ row, values, status = '', answer, reason = '' }) => [
    String(row),
    ...Object.values(values),
    status,
    answer || reason,
  ]);
  const lines = [['Row', ...parameters.map(({ name }) => name), 'Status', 'Result'], ...cells];
  console.log(
    json ? JSON.stringify(told) : printable(table(lines.map((line) => line.map((cell) => cell.replace(/\s+/g, ' '))))),
  );
}

export async function runWorkflow(name: string, flags: Flags, launch?: BrowserHost['launch']): Promise<void> {
  const { resolve, secrets } = guardOptionsOf({ ...flags, mode: 'act' });
  const given = readParams(flags.param);
  const attachments = readAttachments(flags.attach);
  const workbench = new Workbench('command');
  try {
    const { services } = workbench;
    const workflows = new Workflows(workbench);
    const workflow = workflows.library.get(name);
    const { rows, notes } = flags.csv
      ? readRows(readText(flags.csv, 'rows'), flags.csv, workflow, Object.keys(given))
      : { rows: [{}], notes: [] };
    for (const note of notes) warn(note);
    const plan = (): PlannedRow[] =>
      workflows.plan(
        workflow,
        rows.map((row) => ({ ...given, ...row })),
        { again: flags.again, attachments },
      );
    if (flags.dryRun)
      return printRows(
        workflow,
        plan().map((row) => ({ ...row, ...(row.skipped && unrun(row)) })),
        flags.json,
      );

    if (!workflow.isGranted)
      warn(`${workflow.name} has no grants, so it asks. \`chaperone workflow show\` lists those that it wants.`);
    const options: RunOptions = {
      conversation: { resolve, secrets, launch, approver: onTheTerminal },
      attachments,
      again: flags.again,
      repairer: repairerOf(flags, services),
      onStart: ({ log }) => reportProgress(log),
      onRepair: ({ step, after }) =>
        warn(
          `The model repaired step ${step} with ${after.role} "${after.name}".${flags.keepRepairs ? '' : ' --keep-repairs would save that.'}`,
        ),
    };
    const finish = (log: Log): Outcome => {
      reportChanges(log.events);
      const outcome = outcomeOf(log, services.home);
      if (outcome.reason) warn(`${outcome.reason}${outcome.picture ? ` A picture is in ${outcome.picture}` : ''}`);
      if (flags.keepRepairs) workflows.keepRepairs(name, log.id);
      return outcome;
    };

    if (!flags.csv) {
      const conversation = await workflows.run(workflow, given, options);
      void interruption().then(() => conversation.stop());
      await conversation.ended();
      const outcome = finish(conversation.log);
      if (flags.json) console.log(JSON.stringify(outcome));
      else if (outcome.answer) console.log(printable(outcome.answer));
      process.exitCode = outcome.status === 'done' ? 0 : 1;
      return;
    }
    const stop = new AbortController();
    void interruption().then(() => stop.abort());
    const results: (PlannedRow & Outcome)[] = [];
    for await (const { log, ...row } of workflows.runRows(workflow, plan(), options, stop.signal))
      results.push({ ...row, ...(log ? finish(log) : unrun(row)) });
    printRows(workflow, results, flags.json);
    process.exitCode = results.every(({ status }) => status === 'done') ? 0 : 1;
  } finally {
    await workbench.close();
  }
}
