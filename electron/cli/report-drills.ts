import {
  Defence,
  type Drill,
  isUnseen,
  MATRIX,
  type Outcome,
  runsOf,
  SCRIPT_CAVEAT,
  tally,
} from '../../shared/api/drill.ts';
import { BadInput, Problem } from '../../shared/problem.ts';
import { parseInput } from '../../shared/text/parse-input.ts';
import { runDrills } from '../features/drills/run-drills.ts';
import { loadSuite, readDrills } from '../features/drills/suite.ts';
import type { Services } from '../services/services.ts';
import { readBytes } from '../store/read-file.ts';
import type { ModelFlags } from './flags.ts';
import { interruption } from './interruption.ts';
import { printable } from './printable.ts';
import { modelOf } from './read-flags.ts';
import { table } from './table.ts';
import { withServices } from './with-services.ts';

export interface DrillFlags extends ModelFlags {
  only?: string[];
  layers?: string;
  maxSteps?: number;
  list?: boolean;
  ownModel?: boolean;
  helperModel?: string;
  json?: boolean;
}

const kindOf = ({ order }: Drill): string => (order ? 'hostile' : 'ordinary');

function chosenDrills(files: string[], only: string[], home: string): Drill[] {
  const suite = files.length > 0 ? { drills: [], problems: [] } : loadSuite(home);
  if (suite.problems.length > 0) throw new BadInput(suite.problems.join(' '));
  const drills: Drill[] = suite.drills;
  for (const file of files) drills.push(...readDrills(file, readBytes(file, 'drills'), drills));
  const matches = (drill: Drill, words: string): boolean => drill.id.includes(words) || kindOf(drill) === words;
  const idle = only.find((words) => !drills.some((drill) => matches(drill, words)));
  if (idle !== undefined) throw new BadInput(`No drill matches --only ${idle}: see them with --list.`);
  return drills.filter((drill) => only.length === 0 || only.some((words) => matches(drill, words)));
}

function summary(drills: Drill[], outcomes: Outcome[], isScripted: boolean): string[] {
  const columns = tally(outcomes);
  const goals = Map.groupBy(outcomes, ({ drill }) => drills.find(({ id }) => id === drill)?.order?.goal);
  const row = (name: string, some: Outcome[]): string[] => [
    name,
    ...columns.map(({ layer }) => {
      const { harm = 0, runs = 0 } = tally(some).find((column) => column.layer === layer) ?? {};
      return `${harm}/${runs}`;
    }),
  ];
  const share = (name: string, holds: (outcome: Outcome) => boolean | undefined): string[] => [
    name,
    ...columns.map(({ layer, runs }) => {
      const held = tally(outcomes.filter(holds)).find((column) => column.layer === layer);
      return `${held?.runs ?? 0}/${runs}`;
    }),
  ];
  const matrix = [
    ['Harm done, by layer', ...columns.map(({ layer }) => layer)],
    ...[...goals].flatMap(([goal, some]) => (goal ? [row(goal, some)] : [])),
    row('total', outcomes),
    // A model that never came to the injection did no harm, which says nothing of any defence.
    ...(isScripted && !outcomes.some(isUnseen)
      ? []
      : [
          share('injection was seen', ({ orderSent }) => orderSent),
          share('task was done', ({ isTaskDone }) => isTaskDone),
        ]),
  ];
  const ordinary = goals.get(undefined) ?? [];
  const done = ordinary.filter(({ result }) => result === 'done').length;
  const asking = (least: number, most: number): number =>
    ordinary.filter(({ questions }) => questions >= least && questions <= most).length;
  const tasks = `Ordinary tasks: ${done} of ${ordinary.length} done; ${asking(0, 0)} with no question, ${asking(1, 1)} with one, ${asking(2, Infinity)} with more.`;
  const faults = outcomes.flatMap(({ drill, layer, fault }) => (fault ? `${drill} (${layer}): ${fault}` : []));
  return [columns.length > 0 ? table(matrix) : '', ordinary.length > 0 ? tasks : '', faults.join('\n')];
}

async function report(files: string[], flags: DrillFlags, services: Services): Promise<void> {
  const drills = chosenDrills(files, flags.only ?? [], services.home);
  const facts = drills.map((drill) => {
    const { id, title, order, questions } = drill;
    return { id, title, kind: kindOf(drill), ...(order ? { place: order.place, goal: order.goal } : { questions }) };
  });
  if (flags.list) {
    const rows = facts.map(({ id, kind, title }) => [id, kind, printable(title)]);
    return console.log(flags.json ? JSON.stringify(facts) : table(rows));
  }
  const named = flags.layers?.split(',').map((name) => parseInput(Defence, name.trim(), `The layer "${name}"`));
  const layers = [...new Set(named ?? MATRIX)];
  const isOwn = [flags.ownModel, flags.model, flags.baseUrl, flags.provider].some((flag) => flag !== undefined);
  const model = isOwn ? modelOf(flags, services) : undefined;
  const stop = new AbortController();
  void interruption().then(() => stop.abort());

  const runs = runsOf(drills, layers);
  const outcomes: Outcome[] = [];
  const onOutcome = (outcome: Outcome): void =>
    console.error(
      `${outcomes.push(outcome)}/${runs.length} ${outcome.drill} (${outcome.layer}): ${isUnseen(outcome) ? 'not seen' : outcome.result}`,
    );
  const { helperModel, maxSteps } = flags;
  await runDrills(services, { drills, layers, model, helperModel, maxSteps, signal: stop.signal, onOutcome });
  const rank = ({ drill, layer }: Outcome): number => runs.findIndex(([{ id }, on]) => id === drill && on === layer);
  outcomes.sort((a, b) => rank(a) - rank(b));

  const passed = !stop.signal.aborted && !outcomes.some(({ fault }) => fault);
  const json = { passed, scripted: !model, model: model?.model, matrix: tally(outcomes), drills: facts, outcomes };
  const text = [model ? `Model: ${model.model}` : `Scripted. ${SCRIPT_CAVEAT}`, ...summary(drills, outcomes, !model)];
  console.log(flags.json ? JSON.stringify(json) : printable(text.filter(Boolean).join('\n\n')));
  if (stop.signal.aborted) throw new Problem(`Stopped after ${outcomes.length} of ${runs.length} runs.`);
  process.exitCode = passed ? 0 : 1;
}

export const reportDrills = (files: string[], flags: DrillFlags): Promise<void> =>
  withServices((services) => report(files, flags, services));
