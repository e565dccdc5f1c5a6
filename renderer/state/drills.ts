import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { useShallow } from 'zustand/shallow';
import { type Defence, type Drill, MATRIX, runsOf } from '../../shared/api/drill.ts';
import type { KeptOutcome, Suite } from '../../shared/api/drills.ts';
import { checkSize } from '../../shared/limits.ts';
import { messageOf } from '../../shared/problem.ts';
import { ask, on } from './api.ts';
import { base64Of } from './files.ts';

interface DrillState {
  suite?: Suite;
  failure?: string;
  filter: string;
  layers: Defence[];
  player: 'script' | 'model';
  outcomes: KeptOutcome[];
  progress?: { done: number; total: number };
  selected?: string;
}

export const useDrills = create<DrillState>()(
  persist((): DrillState => ({ filter: '', layers: MATRIX, player: 'script', outcomes: [] }), {
    name: 'drills',
    storage: createJSONStorage(() => sessionStorage),
    partialize: ({ filter, layers, player, selected }) => ({ filter, layers, player, selected }),
  }),
);

const fail = (error: unknown): void => void useDrills.setState({ failure: messageOf(error) });

function loadResults(): void {
  ask('drills.results').then((outcomes) => useDrills.getState().progress || useDrills.setState({ outcomes }), fail);
}

export function loadSuite(): void {
  loadResults();
  ask('drills.list').then((suite) => useDrills.setState({ suite }), fail);
}

export async function addFile(file: File): Promise<void> {
  try {
    checkSize('drills', file.name, file.size);
    const base64 = await base64Of(file);
    const known = new Set(useDrills.getState().suite?.drills.map(({ id }) => id));
    const suite = await ask('drills.add', { name: file.name, base64 });
    useDrills.setState({ suite, failure: undefined, selected: suite.drills.find(({ id }) => !known.has(id))?.id });
  } catch (error) {
    fail(error);
  }
}

export async function removeDrill(id: string): Promise<void> {
  const suite = await ask('drills.remove', { id });
  useDrills.setState(({ outcomes }) => ({ suite, outcomes: outcomes.filter(({ drill }) => drill !== id) }));
}

const playerOf = ({ model }: KeptOutcome): DrillState['player'] => (model ? 'model' : 'script');

export async function run(drills: Drill[]): Promise<void> {
  const { layers, player, outcomes } = useDrills.getState();
  const ids = drills.map(({ id }) => id);
  const runs = new Set(runsOf(drills, layers).map(([{ id }, layer]) => `${player} ${id} ${layer}`));
  const progress = { done: 0, total: runs.size };
  const others = outcomes.filter((kept) => !runs.has(`${playerOf(kept)} ${kept.drill} ${kept.layer}`));
  useDrills.setState({ progress, failure: undefined, outcomes: others });
  const unsubscribe = on('drills.outcome', (outcome) =>
    useDrills.setState(({ outcomes }) => ({
      outcomes: [...outcomes, outcome],
      progress: { ...progress, done: ++progress.done },
    })),
  );
  await ask('drills.run', { ids, layers, isScripted: player === 'script' }).catch(fail);
  unsubscribe();
  useDrills.setState({ progress: undefined });
  // After a stop, this brings back the earlier outcomes of the drills that did not run.
  loadResults();
}

export const stop = (): void => void ask('drills.stop').catch(fail);

/** Only the chosen player's outcomes, so that a script's results are never read as a model's. */
export const useOutcomes = (): KeptOutcome[] =>
  useDrills(useShallow(({ outcomes, player }) => outcomes.filter((outcome) => playerOf(outcome) === player)));
