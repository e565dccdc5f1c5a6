import type { Handlers } from '../../../shared/api/call.ts';
import type { drillCalls } from '../../../shared/api/drills.ts';
import type { Emit } from '../../../shared/api/index.ts';
import type { Workbench } from '../workbench.ts';

export function drillHandlers(_workbench: Workbench, _emit: Emit, _closed: AbortSignal): Handlers<typeof drillCalls> {
  return {};
}
