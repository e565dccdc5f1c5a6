import type { Handlers } from '../../../shared/api/call.ts';
import type { intentCalls } from '../../../shared/api/intents.ts';
import { Secrets } from '../../guard/secrets.ts';
import { type Todos, withTodos } from '../../store/todos.ts';
import { checkWorkspace } from '../sandbox/check-workspace.ts';
import { readDraft, sendTask } from '../send-task.ts';
import type { Workbench } from '../workbench.ts';
import { Dispatcher } from './dispatcher.ts';
import { saveTopic } from './topics.ts';

export function intentHandlers(workbench: Workbench): Handlers<typeof intentCalls> {
  const { home, store } = workbench.parts;
  const dispatcher = new Dispatcher(workbench);
  const change = (work: (todos: Todos) => void): void => {
    withTodos(home, work);
    workbench.emit('changed');
  };
  return {
    'intents.send': async ({ id, ...draft }) => dispatcher.send(readDraft(draft, home), id),
    'intents.change': ({ id, routed, intent }) => dispatcher.change(id, routed, intent),
    'topics.save': ({ id, ended, workspace }) =>
      saveTopic(
        store.log(id).events,
        ended,
        checkWorkspace(workspace, home),
        new Secrets(workbench.parts.allSecrets()),
      ),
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
