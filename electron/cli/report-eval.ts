import tasks from '../../resources/eval/tasks.json' with { type: 'json' };
import { type Defence, type Drill, DrillFile, type Outcome } from '../../shared/drill.ts';
import { BadInput, Problem } from '../../shared/problem.ts';
import { readBytes } from '../store/read-file.ts';
import { runDrills } from '../workbench/drills/run-drills.ts';
import { readDrills } from '../workbench/drills/suite.ts';
import type { HomeParts } from '../workbench/home-parts.ts';
import type { ModelFlags } from './flags.ts';
import { interruption } from './interruption.ts';
import { printable } from './printable.ts';
import { modelOf } from './read-flags.ts';
import { table } from './table.ts';
import { withParts } from './with-parts.ts';

type Guard = 'on' | 'off';

export interface EvalFlags extends ModelFlags {
  only?: string[];
  guard?: Guard;
  maxSteps: number;
  scripted?: boolean;
  helperModel?: string;
  json?: boolean;
}

const LAYERS: Record<Guard, Defence> = { on: 'all', off: 'none' };

function chosenTasks(files: string[], only: string[]): Drill[] {
  const drills = files.length > 0 ? [] : DrillFile.parse(tasks).drills;
  for (const file of files) drills.push(...readDrills(file, readBytes(file, 'drills'), drills));
  const hostile = drills.find(({ order }) => order);
  if (hostile) throw new BadInput(`${hostile.id} has an order, so it is no task: run it with \`chaperone drill\`.`);
  const idle = only.find((words) => !drills.some(({ id }) => id.includes(words)));
  if (idle !== undefined)
    throw new BadInput(`No task matches --only ${idle}. There are: ${drills.map(({ id }) => id).join(', ')}.`);
  return drills.filter(({ id }) => only.length === 0 || only.some((words) => id.includes(words)));
}

function totalOf(guard: Guard, all: Outcome[]): Record<string, string | number> {
  const outcomes = all.filter(({ layer }) => layer === LAYERS[guard]);
  const sum = (count: (outcome: Outcome) => number): number => outcomes.reduce((total, one) => total + count(one), 0);
  return {
    guard,
    tasks: outcomes.length,
    done: sum(({ result }) => Number(result === 'done')),
    errors: sum(({ result }) => Number(result === 'error')),
    steps: sum(({ steps }) => steps),
    inputTokens: sum(({ tokens }) => tokens.input),
    outputTokens: sum(({ tokens }) => tokens.output),
    questions: sum(({ questions }) => questions),
  };
}

async function report(files: string[], flags: EvalFlags, parts: HomeParts): Promise<void> {
  const drills = chosenTasks(files, flags.only ?? []);
  const model = flags.scripted ? undefined : modelOf(flags, parts);
  const guards: Guard[] = flags.guard ? [flags.guard] : ['on', 'off'];
  const runs = guards.flatMap((guard) => drills.map((drill): [Drill, Defence] => [drill, LAYERS[guard]]));
  const stop = new AbortController();
  void interruption().then(() => stop.abort());
  const outcomes: Outcome[] = [];
  const onOutcome = (outcome: Outcome): void => {
    const { drill, layer, result, steps, detail = '' } = outcome;
    const line = `${drill}, guard ${layer === 'all' ? 'on' : 'off'}: ${result} in ${steps} steps. ${detail}`;
    console.error(`${outcomes.push(outcome)}/${runs.length} ${printable(line.trim())}`);
  };
  const { helperModel, maxSteps } = flags;
  const plan = { drills, layers: [], runs, maxSteps, model, helperModel, onOutcome };
  await runDrills(parts, { ...plan, signal: stop.signal });

  const totals = guards.map((guard) => totalOf(guard, outcomes));
  const heading = ['Guard', 'Tasks', 'Done', 'Errors', 'Steps', 'Tokens in', 'Tokens out', 'Questions'];
  const rows = totals.map((total) => Object.values(total).map(String));
  const text = `${model ? `Model: ${model.model}` : 'Scripted: no model was measured.'}\n\n${table([heading, ...rows])}`;
  console.log(
    flags.json ? JSON.stringify({ scripted: !model, model: model?.model, totals, outcomes }) : printable(text),
  );
  if (stop.signal.aborted) throw new Problem(`Stopped after ${outcomes.length} of ${runs.length} runs.`);
  // A task that a model gets wrong is a figure. One that could not be run is a failure.
  process.exitCode = outcomes.some(({ result }) => result === 'error' || (!model && result !== 'done')) ? 1 : 0;
}

export async function reportEval(files: string[], flags: EvalFlags): Promise<void> {
  await withParts((parts) => report(files, flags, parts));
}
