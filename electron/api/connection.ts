import type { Handlers } from '../../shared/api/call.ts';
import { type CallName, calls, type Emit, FromRenderer } from '../../shared/api/index.ts';
import { BadInput, messageOf } from '../../shared/problem.ts';
import { BadFields, jsonAs, parseFields } from '../../shared/text/parse-input.ts';
import { acpAgentHandlers } from './acp-agents.ts';
import type { App } from './app.ts';
import { auditHandlers } from './audit.ts';
import { browserHandlers } from './browser.ts';
import { drillHandlers } from './drills.ts';
import { historyHandlers } from './histories.ts';
import { inspectorHandlers } from './inspector.ts';
import { intentHandlers } from './intents.ts';
import { localModelHandlers } from './local-models.ts';
import { mcpServerHandlers } from './mcp-servers.ts';
import { policyHandlers } from './policies.ts';
import { resultHandlers } from './results.ts';
import { ruleHandlers } from './rules.ts';
import { sandboxHandlers } from './sandbox.ts';
import { scheduleHandlers } from './schedules.ts';
import { settingsHandlers } from './settings.ts';
import { signInHandlers } from './sign-ins.ts';
import { storageHandlers } from './storage.ts';
import { taskHandlers } from './tasks.ts';
import { telegramHandlers } from './telegram.ts';
import { workflowHandlers } from './workflows.ts';
import { writeHandlers } from './writes.ts';

export interface Connection {
  receive(message: string): void;
  close(): void;
}

/** One window's side of the API. A host only has to carry the messages. */
export function openConnection(workbench: App, send: (message: string) => void): Connection {
  const closed = new AbortController();
  const post = (message: object): void => {
    if (!closed.signal.aborted) send(JSON.stringify(message));
  };
  const emit: Emit = (event, payload) => post({ event, payload });
  const settings = settingsHandlers(workbench);
  const handlers: Handlers<typeof calls> = {
    ...taskHandlers(workbench, emit, closed.signal),
    ...inspectorHandlers(workbench),
    ...settings,
    ...localModelHandlers(workbench.services, emit, closed.signal),
    ...policyHandlers(workbench.services, settings['settings.change']),
    ...writeHandlers(workbench.services),
    ...drillHandlers(workbench, emit, closed.signal),
    ...mcpServerHandlers(workbench, closed.signal),
    ...acpAgentHandlers(workbench, closed.signal),
    ...scheduleHandlers(workbench, emit, closed.signal),
    ...intentHandlers(workbench),
    ...workflowHandlers(workbench),
    ...telegramHandlers(workbench, emit, closed.signal),
    ...browserHandlers(workbench, emit, closed.signal),
    ...resultHandlers(workbench),
    ...signInHandlers(workbench),
    ...storageHandlers(workbench),
    ...auditHandlers(workbench),
    ...sandboxHandlers(workbench),
    ...historyHandlers(workbench),
    ...ruleHandlers(workbench.services, emit, closed.signal),
  };

  async function answer(call: string, input: unknown): Promise<unknown> {
    if (!Object.hasOwn(calls, call)) throw new BadInput(`There is no call ${call}.`);
    const name = call as CallName;
    const handler = handlers[name] as (input: unknown) => unknown;
    return handler(parseFields<unknown>(calls[name].input, input));
  }

  return {
    receive(message) {
      const request = jsonAs(FromRenderer, message);
      if (!request) return;
      answer(request.call, request.input).then(
        (output) => post({ id: request.id, output }),
        (error) =>
          post({
            id: request.id,
            error: messageOf(error),
            faults: error instanceof BadFields ? error.faults : undefined,
          }),
      );
    },
    close: () => closed.abort(),
  };
}
