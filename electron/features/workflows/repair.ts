import type { Locator } from '../../../shared/events/workflow-events.ts';
import { describeStep, type Step } from '../../../shared/settings/workflow.ts';
import { helperOf } from '../../agent/helper.ts';
import { objectsIn } from '../../agent/json-in-text.ts';
import { locatorOf } from '../../browser/locator.ts';
import { targetByRef } from '../../browser/target.ts';
import { filled, slotsIn } from '../../browser/template.ts';
import { callTool, type Run } from '../../conversation/drivers/workflow/take-step.ts';
import { sanitize } from '../../guard/scan/sanitize.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { bareRef } from '../../tools/browser/inputs.ts';
import { hintsFrom } from '../../tools/recording.ts';

const INSTRUCTIONS = `A recorded step of a browser workflow no longer finds its control. You get the step, and a snapshot of the page.
If one control on the page plainly does the same job under another name, reply with its ref: {"ref": "e7"}.
If none does, or you would have to guess, reply {"ref": null}. Reply with the JSON alone.`;

/**
 * Asks a model which control has taken a missing one's place. It can only point at one: the step's tool, text, row
 * and origin stay as recorded, and so do the grants.
 */
export async function repairedControl(
  step: Step,
  missing: Locator,
  run: Run,
  model: ModelChoice,
): Promise<Locator | undefined> {
  const { context, values, signal } = run;
  // The thing that was asked for is not there, and no other will do.
  if (slotsIn(missing.name).some((slot) => values.has(slot))) return undefined;
  const { passages } = await callTool(run, 'snapshot');
  const text = `Step: ${filled(describeStep(step), values)}\nMissing: ${missing.role} "${missing.name}"`;
  const told = await sanitize(
    { zone: 'untrusted', source: { kind: 'tool', name: 'workflow' }, text },
    context.secrets,
    context.screen,
  );
  const reply = await helperOf(model, context).ask({
    purpose: 'repair',
    instructions: INSTRUCTIONS,
    passages: [told, ...passages],
    signal,
  });
  const ref = objectsIn(reply ?? '').objects.at(-1)?.value.ref;
  if (typeof ref !== 'string') return undefined;
  const { host } = context.browser;
  try {
    const { tab } = await context.browser.ready();
    const found = await locatorOf(await targetByRef(tab, host, bareRef(ref)), host, hintsFrom(context.log));
    if (!found || (!missing.row && !found.isAlone)) return undefined;
    const { row: _row, byHeading: _byHeading, position: _position, ...named } = found.locator;
    return { ...named, ...(missing.row && { row: missing.row }), ...(missing.byHeading && { byHeading: true }) };
  } catch {
    return undefined;
  }
}
