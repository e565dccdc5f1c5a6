import type { Passage } from '../../shared/passage.ts';
import { grantsForTask } from '../guard/opening.ts';
import type { Intake } from '../tools/intake.ts';

/** Asks once for all that a message's task will need. The loop waits for the answer, as for any question. */
export function offerOpeningCard(message: Passage, { log, standing }: Intake): void {
  const grants = grantsForTask(message, standing);
  if (grants.length === 0) return;
  const reason = 'Going by your words, this task will need these grants.';
  log.append({ type: 'verdict', call: '', tool: 'task', effect: { kind: 'task' }, decision: 'ask', reason, grants });
}
