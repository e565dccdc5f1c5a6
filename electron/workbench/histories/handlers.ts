import type { Handlers } from '../../../shared/api/call.ts';
import type { historyCalls } from '../../../shared/api/histories.ts';
import type { Workbench } from '../workbench.ts';

export function historyHandlers(_workbench: Workbench): Handlers<typeof historyCalls> {
  return {};
}
