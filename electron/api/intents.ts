import type { Handlers } from '../../shared/api/call.ts';
import type { intentCalls } from '../../shared/api/intents.ts';
import { readDraft, sendTask } from '../conversation/send-task.ts';
import { checkWorkspace } from '../conversation/toolset/sandbox/terms.ts';
import { saveTopic } from '../features/intents/topics.ts';
import { type Todos, withTodos } from '../store/todos.ts';
import type { App } from './app.ts';

export function intentHandlers(workbench: App): Handlers<typeof intentCalls> {
  const { home, store } = workbench.services;
  const change = (work: (todos: Todos) => void): void => {
    withTodos(home, work);
    workbench.emit('changed');
  };
  return {
    'intents.send': async ({ id, ...draft }) => workbench.send(readDraft(draft, home), id),
    'intents.change': ({ id, routed, intent }) => workbench.dispatcher.change(id, routed, intent),
    'topics.save': ({ id, ended, workspace }) =>
      saveTopic(store.log(id).events, ended, checkWorkspace(workspace, home), workbench.services.secrets()),
    'todos.list': () => withTodos(home, (todos) => todos.list()),
    'todos.tick': ({ id, isDone }) => change((todos) => todos.tick(id, isDone)),
    'todos.remove': ({ id }) => change((todos) => todos.remove(id)),
    'todos.start': async ({ id }) => {
      const { text } = withTodos(home, (todos) => todos.get(id));
      const started = await sendTask(workbench, { text, mode: 'act', attachments: [] });
      change((todos) => todos.link(id, started.id));
      return started;
    },
  };
}
