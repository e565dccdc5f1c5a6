import type { Draft } from '../../shared/api/tasks.ts';
import { agentOf } from '../../shared/events/progress.ts';
import type { Services } from '../services/services.ts';
import { checkSizes } from './attachments.ts';
import type { Conversation, UserMessage } from './conversation.ts';
import { termsOf } from './drivers/acp/saved-agents.ts';
import type { Workbench } from './registry.ts';
import { checkWorkspace } from './toolset/sandbox/terms.ts';

/** A window's message as a conversation takes it. Throws for attachments or a workspace that cannot be used. */
export function readDraft({ text, mode, agent, workspace, attachments: encoded }: Draft, home: string): UserMessage {
  const attachments = encoded.map(({ name, base64 }) => ({ name, bytes: Buffer.from(base64, 'base64') }));
  checkSizes(attachments);
  return { text, mode, agent, attachments, workspace: workspace ? checkWorkspace(workspace, home) : undefined };
}

/** Throws if no model or agent could take a message. A run under way and a practice run have their own. */
export function checkDriver(services: Services, conversation?: Conversation, chosen?: string): void {
  const { run, setup } = conversation?.log.progress ?? {};
  if (run || setup?.model.scripted) return;
  const agent = conversation ? agentOf(conversation.log.events)?.id : chosen;
  if (agent) termsOf(services, agent);
  else services.activeModel();
}

/** Sends a message without routing it, to a new conversation or to the one with this id. */
export async function sendTask(workbench: Workbench, message: UserMessage, id?: string): Promise<{ id: string }> {
  // Throws before an empty conversation is made.
  if (!id) checkDriver(workbench.services, undefined, message.agent);
  const conversation = id ? workbench.conversation(id) : workbench.create('task', message.text);
  await conversation.send(message);
  return { id: conversation.log.id };
}
