import type { Handlers } from '../../../shared/api/call.ts';
import type { sandboxCalls } from '../../../shared/api/sandbox.ts';
import type { Workbench } from '../workbench.ts';

export function sandboxHandlers(_workbench: Workbench): Handlers<typeof sandboxCalls> {
  return {};
}
