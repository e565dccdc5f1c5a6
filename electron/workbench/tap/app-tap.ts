import type { TapState } from '../../../shared/api/histories.ts';
import { Problem } from '../../../shared/problem.ts';
import type { ModelChoice } from '../../models/connect.ts';
import type { Workbench } from '../workbench.ts';
import { openTap, type Tap } from './open-tap.ts';

/** The tap that the user switches on in the settings. All windows share it. */
const running = new WeakMap<Workbench, { tap: Tap; model: string }>();

export function tapState(workbench: Workbench): TapState {
  const { tap, model = '' } = running.get(workbench) ?? {};
  return tap ? { baseUrl: tap.baseUrl, token: tap.token, model } : null;
}

export function modelNamed({ parts }: Workbench, id: string): ModelChoice {
  const model = parts.settings().models.find((entry) => entry.id === id);
  if (!model) throw new Problem('That model is not in the settings: choose another.');
  return { ...model, key: parts.keyFor(model) };
}

export async function stopTap(workbench: Workbench): Promise<void> {
  const { tap } = running.get(workbench) ?? {};
  running.delete(workbench);
  await tap?.close();
}

export async function startTap(workbench: Workbench, model: string, port: number): Promise<void> {
  const upstream = (): ModelChoice => modelNamed(workbench, model);
  upstream();
  await stopTap(workbench);
  const onChange = (): void => void workbench.emit('changed');
  const tap = await openTap(workbench.parts, {
    upstream,
    port,
    onChange,
    token: process.env.CHAPERONE_TAP_TOKEN || undefined,
    isBackground: true,
  });
  running.set(workbench, { tap, model });
}
