import { randomUUID } from 'node:crypto';
import type { OutputOf } from '../../../shared/api/index.ts';
import { type EventOf, isEvent, type LogEvent } from '../../../shared/events/events.ts';
import { goesToModel, type IntentName, type Route } from '../../../shared/events/intent.ts';
import { agentOf, type Progress } from '../../../shared/events/progress.ts';
import { openTopicIn } from '../../../shared/events/topic.ts';
import { BadInput, Problem } from '../../../shared/problem.ts';
import { helperOf, type SideContext, sideCall } from '../../agent/helper.ts';
import { certain, routeByRules } from '../../agent/route-by-rules.ts';
import { completed, fallback } from '../../agent/router.ts';
import { firstRouting } from '../../context/withdrawn.ts';
import type { Conversation, UserMessage } from '../../conversation/conversation.ts';
import { logChoice } from '../../conversation/drivers/acp/acp-driver.ts';
import { termsOf } from '../../conversation/drivers/acp/saved-agents.ts';
import type { Workbench } from '../../conversation/registry.ts';
import { checkDriver, sendTask } from '../../conversation/send-task.ts';
import { checkWorkspace } from '../../conversation/toolset/sandbox/terms.ts';
import { ownWords } from '../../guard/scan/sanitize.ts';
import type { Ask } from '../../models/ask-in-form.ts';
import type { ModelChoice } from '../../models/connect.ts';
import type { Log } from '../../store/log.ts';
import { withTodos } from '../../store/todos.ts';
import { askHelper } from './ask-helper.ts';
import { endTopic } from './topics.ts';

const WITHDRAWN = 'The user has withdrawn their last message, which was not meant for you. Do not act on it.';

/** Why a message cannot have this intent after these events. */
function faultOf(
  intent: IntentName,
  message: UserMessage,
  { events, progress: { run, setup } }: { events: readonly LogEvent[]; progress: Partial<Progress> },
): string | undefined {
  const topic = openTopicIn(events);
  if (!goesToModel(intent) && message.attachments.length > 0)
    return 'Only a task, a look-up or a chat takes attachments.';
  if (intent === 'chat' && (message.agent || agentOf(events)))
    return 'An ACP agent always has tools, so it cannot chat: send a task or a look-up.';
  if (intent === 'start_topic' && topic) return `The topic “${topic.route.topic}” is open. End it with /end first.`;
  if (intent === 'end_topic' && !topic) return 'No topic is open here. Start one with /topic and its name.';
  // A chat would take the tools from under the task.
  const mustWait = intent === 'end_topic' || (intent === 'chat' && !setup?.chat);
  return run && mustWait ? 'Wait for the task to end, or stop it.' : undefined;
}

/** The routing with this `seq`, if it can still be corrected. */
function lastRouted({ events }: Log, seq: number): EventOf<'routed'> {
  const routed = events.findLast(isEvent('routed'));
  if (routed?.seq !== seq) throw new Problem('Only the last message can be taken for something else.');
  return routed;
}

/** A message stays in the history, where the next run would take it up again, with the grants that were given for it. */
function withdraw(log: Log, routed: number): void {
  const since = log.events.slice(firstRouting(log.events, routed));
  for (const { seq } of since.filter(isEvent('grant'))) log.append({ type: 'revoke', grant: seq });
  log.append({ type: 'note', passages: [ownWords('change', WITHDRAWN)] });
}

type Routed = OutputOf<'intents.send'>;

/** Takes what the user typed to where it belongs, whether or not the window is still there by then. */
export class Dispatcher {
  readonly #workbench: Workbench;

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
  }

  /** Whatever would be refused later is refused before anything is logged, so that the composer keeps the message. */
  async send(message: UserMessage, id?: string): Promise<Routed> {
    const { services } = this.#workbench;
    let conversation = id ? this.#workbench.conversation(id) : undefined;
    const text = services.secrets(id).redact(message.text);
    const ruled = routeByRules(text);
    let route = ruled && completed(ruled);
    const refusal = route && faultOf(route.intent, message, conversation?.log ?? { events: [], progress: {} });
    if (refusal) throw new BadInput(refusal);

    if (route && !conversation && (route.intent === 'todo' || route.intent === 'schedule') && route.by === 'command') {
      if (route.intent === 'todo') this.#addTodo(randomUUID(), route.text);
      return { route };
    }
    if (!route || goesToModel(route.intent)) checkDriver(services, conversation, message.agent);
    conversation ??= this.#create(route?.topic ?? (route?.text || text), message.agent);
    if (!route) {
      route = completed(await this.#ask(text, conversation));
      const fault = faultOf(route.intent, message, conversation.log);
      if (fault) route = fallback(text, fault);
    }
    return this.#act(route, { ...message, text }, conversation);
  }

  async change(id: string, seq: number, intent: IntentName): Promise<Routed> {
    const conversation = this.#workbench.conversation(id);
    const [{ log }, { services }] = [conversation, this.#workbench];
    const routed = lastRouted(log, seq);
    const text = routed.route.by === 'command' ? routed.route.text : routed.typed;
    const route = completed(certain(intent, 'user', text));
    const { mode = 'act', workspace, todo } = routed;
    const message = { text, mode: intent === 'task' ? ('act' as const) : mode, workspace, attachments: [] };
    const wasSent = goesToModel(routed.route.intent);
    if (goesToModel(intent)) {
      checkDriver(services, conversation);
      if (workspace) message.workspace = checkWorkspace(workspace, services.home);
    }
    const fault = faultOf(intent, message, {
      events: log.events.slice(0, seq - 1),
      progress: wasSent ? {} : log.progress,
    });
    if (fault) throw new BadInput(fault);
    if (wasSent) await conversation.stop({ status: 'stopped', reason: 'You changed the intent.' });
    // Another window may have changed it meanwhile.
    lastRouted(log, seq);
    if (wasSent && !goesToModel(intent)) withdraw(log, seq);
    if (todo) withTodos(services.home, (todos) => todos.remove(todo));
    return this.#act(route, message, conversation, seq);
  }

  /** The choice of an agent holds even if the first message is none for it. */
  #create(title: string, agent?: string): Conversation {
    const terms = agent && termsOf(this.#workbench.services, agent);
    const conversation = this.#workbench.create('task', title);
    if (terms) logChoice(conversation.log, terms);
    return conversation;
  }

  async #ask(text: string, conversation: Conversation): Promise<Route> {
    const { setup } = conversation.log.progress;
    // The router sees no history, so it cannot judge "the second one, please".
    if (agentOf(conversation.log.events) || (setup && !setup.chat)) return certain('task', 'default', text);
    const helper = this.#helper();
    const unrouted = certain(setup ? 'chat' : 'task', 'default', text);
    if (!helper) return unrouted;
    const side = this.#sideOf(conversation);
    const { closed } = this.#workbench;
    const open = async (): Promise<Ask> => {
      const listen = await sideCall('route', helper, side);
      return (options) => listen({ ...options, abortSignal: closed });
    };
    const patience = { seconds: side.settings.patienceSeconds, signal: closed };
    const { route, wasReached } = await askHelper(text, helper, side.secrets, open, patience);
    closed.throwIfAborted();
    // A model that was never reached has said nothing of the message, and "Try again" keeps this intent.
    return wasReached ? route : unrouted;
  }

  async #act(chosen: Route, message: UserMessage, conversation: Conversation, replaces?: number): Promise<Routed> {
    const { log } = conversation;
    // "Read only" is the user's own word, which no routing loosens.
    const route: Route = chosen.intent === 'task' && message.mode === 'read' ? { ...chosen, intent: 'query' } : chosen;
    const todo = route.intent === 'todo' ? randomUUID() : undefined;
    const { text: typed, mode, workspace } = message;
    const { seq } = log.append({ type: 'routed', route, typed, mode, workspace, replaces, todo });
    if (todo) this.#addTodo(todo, route.text);
    if (goesToModel(route.intent)) await sendTask(this.#workbench, forModel(route, message, log), log.id);
    const topic = route.intent === 'end_topic' && openTopicIn(log.events);
    if (topic) {
      const [helper, side] = [this.#helper(), this.#sideOf(conversation)];
      await endTopic(topic, seq, conversation.context, helper && helperOf(helper, side), this.#workbench.closed);
    }
    this.#workbench.emit('changed', log.id);
    return { id: log.id, route };
  }

  #addTodo(id: string, text: string): void {
    withTodos(this.#workbench.services.home, (todos) => todos.add(id, text));
    this.#workbench.emit('changed');
  }

  #helper(): ModelChoice | undefined {
    const { services } = this.#workbench;
    return services.settings().models.length > 0 ? services.helperModel(services.activeModel()) : undefined;
  }

  #sideOf(conversation: Conversation): SideContext {
    const { services } = this.#workbench;
    return { log: conversation.log, secrets: services.secrets(conversation.log.id), settings: services.settings() };
  }
}

function forModel({ intent, text }: Route, message: UserMessage, { events }: Log): UserMessage {
  const mode = intent === 'query' ? 'read' : message.mode;
  return { ...message, text, mode, chat: intent === 'chat', agent: agentOf(events)?.id };
}
