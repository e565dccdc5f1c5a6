import { randomUUID } from 'node:crypto';
import type { OutputOf } from '../../../shared/api/index.ts';
import { goesToModel, type IntentName, type Route } from '../../../shared/intent.ts';
import { agentOf } from '../../../shared/outside-agent-events.ts';
import { BadInput } from '../../../shared/problem.ts';
import { certain, routeByRules } from '../../../shared/route-by-rules.ts';
import { openTopicIn } from '../../../shared/topic.ts';
import { helperOf, type SideParts, sideCall } from '../../agent/helper.ts';
import { completed, fallback } from '../../agent/router.ts';
import { Secrets } from '../../guard/secrets.ts';
import type { ModelChoice } from '../../models/connect.ts';
import type { Log } from '../../store/log.ts';
import { withTodos } from '../../store/todos.ts';
import type { Conversation, UserMessage } from '../conversation.ts';
import { logChoice } from '../outside-agents/outside-brain.ts';
import { termsOf } from '../outside-agents/saved-agents.ts';
import { checkWorkspace } from '../sandbox/check-workspace.ts';
import { checkBrain, sendTask } from '../send-task.ts';
import type { Workbench } from '../workbench.ts';
import { askHelper } from './ask-helper.ts';
import { lastRouted, withdraw } from './correction.ts';
import { faultOf } from './fault.ts';
import { endTopic } from './topics.ts';

type Routed = OutputOf<'intents.send'>;

/** Takes what the user typed to where it belongs, whether or not the window is still there by then. */
export class Dispatcher {
  readonly #workbench: Workbench;

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
  }

  /** Whatever would be refused later is refused before anything is logged, so that the composer keeps the message. */
  async send(message: UserMessage, id?: string): Promise<Routed> {
    const { parts } = this.#workbench;
    let conversation = id ? this.#workbench.conversation(id) : undefined;
    const stored = new Secrets(parts.allSecrets()).hide(message.text);
    const text = conversation?.guarded.secrets.hide(stored) ?? stored;
    const ruled = routeByRules(text);
    let route = ruled && completed(ruled);
    const refusal = route && faultOf(route.intent, message, conversation?.log ?? { events: [], progress: {} });
    if (refusal) throw new BadInput(refusal);

    if (route && !conversation && (route.intent === 'todo' || route.intent === 'schedule') && route.by === 'command') {
      if (route.intent === 'todo') this.#addTodo(randomUUID(), route.text);
      return { route };
    }
    if (!route || goesToModel(route.intent)) checkBrain(parts, conversation, message.agent);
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
    const [{ log }, { parts }] = [conversation, this.#workbench];
    const routed = lastRouted(log, seq);
    const text = routed.route.by === 'command' ? routed.route.text : routed.typed;
    const route = completed(certain(intent, 'user', text));
    const { mode = 'act', workspace, todo } = routed;
    const message = { text, mode: intent === 'task' ? ('act' as const) : mode, workspace, attachments: [] };
    const wasSent = goesToModel(routed.route.intent);
    if (goesToModel(intent)) {
      checkBrain(parts, conversation);
      if (workspace) message.workspace = checkWorkspace(workspace, parts.home);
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
    if (todo) withTodos(parts.home, (todos) => todos.remove(todo));
    return this.#act(route, message, conversation, seq);
  }

  /** The choice of an agent holds even if the first message is none for it. */
  #create(title: string, agent?: string): Conversation {
    const terms = agent && termsOf(this.#workbench.parts, agent);
    const conversation = this.#workbench.create('task', title);
    if (terms) logChoice(conversation.log, terms);
    return conversation;
  }

  async #ask(text: string, conversation: Conversation): Promise<Route> {
    const { setup } = conversation.log.progress;
    // The router sees no history, so it cannot judge "the second one, please".
    if (agentOf(conversation.log.events) || (setup && !setup.chat)) return certain('task', 'default', text);
    const helper = this.#helper();
    if (!helper) return certain(setup ? 'chat' : 'task', 'default', text);
    const side = this.#sideOf(conversation);
    const { closed } = this.#workbench;
    const { route } = await askHelper(text, helper, side.secrets, async () => {
      const { listen } = await sideCall('route', helper, side);
      return (options) => listen({ ...options, abortSignal: closed });
    });
    closed.throwIfAborted();
    return route;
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
      const intake = { ...conversation.guarded.intake, secrets: side.secrets };
      await endTopic(topic, seq, intake, helper && helperOf(helper, side), this.#workbench.closed);
    }
    this.#workbench.emit('changed', log.id);
    return { id: log.id, route };
  }

  #addTodo(id: string, text: string): void {
    withTodos(this.#workbench.parts.home, (todos) => todos.add(id, text));
    this.#workbench.emit('changed');
  }

  #helper(): ModelChoice | undefined {
    const { parts } = this.#workbench;
    return parts.settings().models.length > 0 ? parts.helperModel(parts.activeModel()) : undefined;
  }

  #sideOf(conversation: Conversation): SideParts {
    const { stallSeconds } = this.#workbench.parts.settings();
    return { log: conversation.log, secrets: new Secrets(this.#workbench.parts.allSecrets()), stallSeconds };
  }
}

function forModel({ intent, text }: Route, message: UserMessage, { events }: Log): UserMessage {
  const mode = intent === 'query' ? 'read' : message.mode;
  return { ...message, text, mode, chat: intent === 'chat', agent: agentOf(events)?.id };
}
