import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { ToolUsage } from '../../../../shared/api/mcp-servers.ts';
import type { LogEvent } from '../../../../shared/events/events.ts';
import type { Store } from '../../../store/store.ts';

const RECENT_CONVERSATIONS = 200;

interface Ended {
  tool: string;
  status: string;
  ms: number;
}

export function endedCalls(events: readonly LogEvent[]): Ended[] {
  const tools = new Map<string, string>();
  return events.flatMap((event) => {
    if (event.type === 'call') tools.set(event.call, event.tool);
    const tool = event.type === 'result' && tools.get(event.call);
    return tool ? { tool, status: event.status, ms: event.ms } : [];
  });
}

export function usageOf(calls: Ended[]): ToolUsage[] {
  const rows = [...Map.groupBy(calls, ({ tool }) => tool)].map(([tool, own]) => {
    const having = (...statuses: string[]): Ended[] => own.filter(({ status }) => statuses.includes(status));
    const times = having('ok', 'failed')
      .map(({ ms }) => ms)
      .sort((a, b) => a - b);
    const at = (share: number): number | undefined => times[Math.ceil(times.length * share) - 1];
    const [errors, denied] = [having('failed', 'invalid').length, having('denied').length];
    return { tool, calls: own.length, errors, denied, medianMs: at(0.5), slowMs: at(0.95) };
  });
  return rows.sort((a, b) => b.calls - a.calls || a.tool.localeCompare(b.tool));
}

export async function recentUsage(store: Store): Promise<ToolUsage[]> {
  const calls: Ended[][] = [];
  for (const { id } of store.realRuns().take(RECENT_CONVERSATIONS)) {
    calls.push(endedCalls(store.log(id).events));
    await yieldTurn();
  }
  return usageOf(calls.flat());
}
