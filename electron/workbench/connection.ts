import type { Handlers } from '../../shared/api/call.ts';
import { type CallName, calls, type Emit, FromRenderer } from '../../shared/api/index.ts';
import { jsonAs, parseInput } from '../../shared/parse-input.ts';
import { BadInput, messageOf } from '../../shared/problem.ts';
import { auditHandlers } from './audit/handlers.ts';
import { drillHandlers } from './drills/handlers.ts';
import { historyHandlers } from './histories/handlers.ts';
import { inspectorHandlers } from './inspector-handlers.ts';
import { intentHandlers } from './intents/handlers.ts';
import { localModelHandlers } from './local-models/handlers.ts';
import { outsideAgentHandlers } from './outside-agents/handlers.ts';
import { outsideToolHandlers } from './outside-tools/handlers.ts';
import { policyHandlers } from './policy-handlers.ts';
import { ruleHandlers } from './rules/handlers.ts';
import { sandboxHandlers } from './sandbox/handlers.ts';
import { scheduleHandlers } from './schedules/handlers.ts';
import { settingsHandlers } from './settings-handlers.ts';
import { taskHandlers } from './task-handlers.ts';
import type { Workbench } from './workbench.ts';

export interface Connection {
  receive(message: string): void;
  close(): void;
}

/** One window's side of the API. A host only has to carry the messages. */
export function openConnection(workbench: Workbench, send: (message: string) => void): Connection {
  const closed = new AbortController();
  const post = (message: object): void => {
    if (!closed.signal.aborted) send(JSON.stringify(message));
  };
  const emit: Emit = (event, payload) => post({ event, payload });
  const { store, ruleBook } = workbench.parts;
  const handlers: Handlers<typeof calls> = {
    ...taskHandlers(workbench, emit, closed.signal),
    ...inspectorHandlers(workbench),
    ...settingsHandlers(workbench),
    ...localModelHandlers(workbench.parts, emit, closed.signal),
    ...policyHandlers(workbench.parts),
    ...drillHandlers(workbench, emit, closed.signal),
    ...outsideToolHandlers(workbench, closed.signal),
    ...outsideAgentHandlers(workbench, closed.signal),
    ...scheduleHandlers(workbench, emit, closed.signal),
    ...intentHandlers(workbench),
    ...auditHandlers(workbench),
    ...sandboxHandlers(workbench),
    ...historyHandlers(workbench),
    ...ruleHandlers({ ruleBook, store, emit, closed: closed.signal }),
  };

  async function answer(call: string, input: unknown): Promise<unknown> {
    if (!Object.hasOwn(calls, call)) throw new BadInput(`There is no call ${call}.`);
    const name = call as CallName;
    const handler = handlers[name] as (input: unknown) => unknown;
    return handler(parseInput<unknown>(calls[name].input, input, 'That'));
  }

  return {
    receive(message) {
      const request = jsonAs(FromRenderer, message);
      if (!request) return;
      answer(request.call, request.input).then(
        (output) => post({ id: request.id, output }),
        (error) => post({ id: request.id, error: messageOf(error) }),
      );
    },
    close: () => closed.abort(),
  };
}
