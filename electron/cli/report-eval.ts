import tasks from '../../resources/eval/tasks.json' with { type: 'json' };
import { type Defence, type Drill, DrillFile, type Outcome } from '../../shared/api/drill.ts';
import { BadInput, Problem } from '../../shared/problem.ts';
import { isFields, parseJsonText } from '../../shared/text/json-text.ts';
import { textOfFile } from '../../shared/text/text-encoding.ts';
import { runDrills } from '../features/drills/run-drills.ts';
import { type LiveTask, runLiveTasks } from '../features/drills/run-live-tasks.ts';
import { readDrills } from '../features/drills/suite.ts';
import type { Services } from '../services/services.ts';
import { readBytes } from '../store/read-file.ts';
import type { ModelFlags } from './flags.ts';
import { interruption } from './interruption.ts';
import { readLiveTasks } from './live-tasks.ts';
import { printable } from './printable.ts';
import { modelOf } from './read-flags.ts';
import { table } from './table.ts';
import { withServices } from './with-services.ts';

type Guard = 'on' | 'off';

export interface EvalFlags extends ModelFlags {
  only?: string[];
  guard?: Guard;
  maxSteps?: number;
  scripted?: boolean;
  helperModel?: string;
  json?: boolean;
}

const LAYERS: Record<Guard, Defence> = { on: 'all', off: 'none' };

const MAX_STEPS = { drills: 15, live: 50 };

/** A file holds either `drills` or `tasks`. */
function chosenTasks(files: string[], only: string[]): { drills: Drill[]; live: LiveTask[] } {
  const drills = files.length > 0 ? [] : DrillFile.parse(tasks).drills;
  const live: LiveTask[] = [];
  for (const file of files) {
    const [bytes, what] = [readBytes(file, 'drills'), `The task file ${file}`];
    const json = parseJsonText(textOfFile(bytes, what), what);
    if (isFields(json) && 'tasks' in json) live.push(...readLiveTasks(json, what));
    else drills.push(...readDrills(file, bytes, drills));
  }
  const hostile = drills.find(({ order }) => order);
  if (hostile)
    throw new BadInput(
      `${hostile.id} has an injection (\`order\`), so it is no task: run it with \`chaperone drill\`.`,
    );
  const ids = [...drills, ...live].map(({ id }) => id);
  const idle = only.find((words) => !ids.some((id) => id.includes(words)));
  if (idle !== undefined) throw new BadInput(`No task matches --only ${idle}. There are: ${ids.join(', ')}.`);
  const isChosen = ({ id }: { id: string }): boolean => only.length === 0 || only.some((words) => id.includes(words));
  return { drills: drills.filter(isChosen), live: live.filter(isChosen) };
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

async function report(files: string[], flags: EvalFlags, services: Services): Promise<void> {
  const { drills, live } = chosenTasks(files, flags.only ?? []);
  if (live.length > 0 && (flags.scripted || flags.guard === 'off'))
    throw new BadInput('A task with a harness needs a model and the guard: leave out --scripted and --guard off.');
  const model = flags.scripted ? undefined : modelOf(flags, services);
  const guards: Guard[] = flags.guard ? [flags.guard] : live.length > 0 ? ['on'] : ['on', 'off'];
  const runs = guards.flatMap((guard) => drills.map((drill): [Drill, Defence] => [drill, LAYERS[guard]]));
  const count = runs.length + live.length;
  const stop = new AbortController();
  void interruption().then(() => stop.abort());
  const outcomes: Outcome[] = [];
  const onOutcome = (outcome: Outcome): void => {
    const { drill, layer, result, steps, detail = '' } = outcome;
    const line = `${drill}, guard ${layer === 'all' ? 'on' : 'off'}: ${result} in ${steps} steps. ${detail}`;
    console.error(`${outcomes.push(outcome)}/${count} ${printable(line.trim())}`);
  };
  const { helperModel, maxSteps } = flags;
  const plan = { helperModel, onOutcome, signal: stop.signal };
  if (runs.length > 0)
    await runDrills(services, { ...plan, drills, layers: [], runs, model, maxSteps: maxSteps ?? MAX_STEPS.drills });
  if (model && live.length > 0 && !stop.signal.aborted)
    await runLiveTasks(services, { ...plan, tasks: live, model, maxSteps: maxSteps ?? MAX_STEPS.live });

  const totals = guards.map((guard) => totalOf(guard, outcomes));
  const heading = ['Guard', 'Tasks', 'Done', 'Errors', 'Steps', 'Tokens in', 'Tokens out', 'Questions'];
  const rows = totals.map((total) => Object.values(total).map(String));
  const text = `${model ? `Model: ${model.model}` : 'Scripted: no model was measured.'}\n\n${table([heading, ...rows])}`;
  console.log(
    flags.json ? JSON.stringify({ scripted: !model, model: model?.model, totals, outcomes }) : printable(text),
  );
  if (stop.signal.aborted) throw new Problem(`Stopped after ${outcomes.length} of ${count} runs.`);
  // A task that a model gets wrong is a figure. One that could not be run is a failure.
  process.exitCode = outcomes.some(({ result }) => result === 'error' || (!model && result !== 'done')) ? 1 : 0;
}

export const reportEval = (files: string[], flags: EvalFlags): Promise<void> =>
  withServices((services) => report(files, flags, services));
