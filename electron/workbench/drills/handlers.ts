import type { Handlers } from '../../../shared/api/call.ts';
import type { drillCalls } from '../../../shared/api/drills.ts';
import type { Emit } from '../../../shared/api/index.ts';
import { Problem } from '../../../shared/problem.ts';
import type { Workbench } from '../workbench.ts';
import { runDrills } from './run-drills.ts';
import { addDrillFile, loadSuite } from './suite.ts';

export function drillHandlers({ parts }: Workbench, emit: Emit, closed: AbortSignal): Handlers<typeof drillCalls> {
  let running: AbortController | undefined;
  return {
    'drills.list': () => loadSuite(parts.home),
    'drills.add': ({ name, base64 }) => {
      addDrillFile(parts.home, name, Buffer.from(base64, 'base64'));
      return loadSuite(parts.home);
    },
    'drills.run': async ({ ids, layers, isScripted }) => {
      if (running) throw new Problem('Drills are already running: stop them first.');
      running = new AbortController();
      try {
        await runDrills(parts, {
          drills: loadSuite(parts.home).drills.filter(({ id }) => ids.includes(id)),
          layers,
          model: isScripted ? undefined : parts.activeModel(),
          signal: AbortSignal.any([running.signal, closed]),
          onOutcome: (outcome) => emit('drills.outcome', outcome),
        });
      } finally {
        running = undefined;
      }
    },
    'drills.stop': () => running?.abort(),
  };
}
