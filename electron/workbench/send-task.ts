import type { Draft } from '../../shared/api/tasks.ts';
import { agentOf } from '../../shared/outside-agent-events.ts';
import { checkSizes } from './attachments.ts';
import type { Conversation, UserMessage } from './conversation.ts';
import type { HomeParts } from './home-parts.ts';
import { termsOf } from './outside-agents/saved-agents.ts';
import { checkWorkspace } from './sandbox/check-workspace.ts';
import type { Workbench } from './workbench.ts';

/** A window's message as a conversation takes it. Throws for attachments or a workspace that cannot be used. */
export function readDraft({ text, mode, agent, workspace, attachments: encoded }: Draft, home: string): UserMessage {
  const attachments = encoded.map(({ name, base64 }) => ({ name, bytes: Buffer.from(base64, 'base64') }));
  checkSizes(attachments);
  return { text, mode, agent, attachments, workspace: workspace ? checkWorkspace(workspace, home) : undefined };
}

/** Throws if no model or agent could take a message. A run under way and a practice run have their own. */
export function checkBrain(parts: HomeParts, conversation?: Conversation, chosen?: string): void {
  const { run, setup } = conversation?.log.progress ?? {};
  if (run || setup?.model.scripted) return;
  const agent = conversation ? agentOf(conversation.log.events)?.id : chosen;
  if (agent) termsOf(parts, agent);
  else parts.activeModel();
}

/** Sends a message without routing it, to a new conversation or to the one with this id. */
export async function sendTask(workbench: Workbench, message: UserMessage, id?: string): Promise<{ id: string }> {
  // Throws before an empty conversation is made.
  if (!id) checkBrain(workbench.parts, undefined, message.agent);
  const conversation = id ? workbench.conversation(id) : workbench.create('task', message.text);
  await conversation.send(message);
  return { id: conversation.log.id };
}
