import type { auditCalls } from '../../../shared/api/audit.ts';
import type { Handlers } from '../../../shared/api/call.ts';
import type { Workbench } from '../workbench.ts';

export function auditHandlers(_workbench: Workbench): Handlers<typeof auditCalls> {
  return {};
}
