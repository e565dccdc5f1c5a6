import type { Handlers } from '../../shared/api/call.ts';
import type { Emit } from '../../shared/api/index.ts';
import type { taskCalls } from '../../shared/api/tasks.ts';
import { Problem } from '../../shared/problem.ts';
import { Secrets } from '../guard/secrets.ts';
import type { Log } from '../store/log.ts';
import { answerQuestion } from '../tools/checkpoint.ts';
import type { Conversation } from './conversation.ts';
import { startPractice } from './practice/start-practice.ts';
import type { Workbench } from './workbench.ts';

const WRITING_MS = 50;

/** Sends a window one conversation's events, text and page until the signal aborts. */
function follow(workbench: Workbench, log: Log, emit: Emit, signal: AbortSignal): void {
  const { id } = log;
  const endWith = (end: () => void): void => signal.addEventListener('abort', end, { once: true });
  const watch = (conversation: Conversation | undefined): void => {
    if (conversation?.log !== log) return;
    let unsent = '';
    const flush = (): void => {
      if (unsent) emit('writing', { id, text: conversation.guarded.secrets.hide(unsent) });
      unsent = '';
    };
    const onWriting = (text: string): void => {
      if (text && !unsent) setTimeout(flush, WRITING_MS);
      unsent = text;
      if (!text) emit('writing', { id, text });
    };
    conversation.on('writing', onWriting);
    endWith(() => conversation.off('writing', onWriting));
    endWith(conversation.guarded.browser.watch((frame) => emit('frame', { id, frame })));
  };
  endWith(log.subscribe((event) => emit('logged', { id, event })));
  watch(workbench.opened(id));
  workbench.on('opened', watch);
  endWith(() => workbench.off('opened', watch));
}

/** `closed` aborts when the window goes. */
export function taskHandlers(workbench: Workbench, emit: Emit, closed: AbortSignal): Handlers<typeof taskCalls> {
  const { parts } = workbench;
  const { store } = parts;
  const onChanged = (id?: string): void =>
    id ? emit('conversation', store.summary(id)) : emit('conversations', store.list());
  const onTrouble = (): void => emit('trouble', workbench.trouble);
  const ownLog = (id: string): Log => {
    if (store.summary(id).kind === 'import')
      throw new Problem('The questions and grants of an import are only a record.');
    return store.log(id);
  };
  let following = new AbortController();
  workbench.on('changed', onChanged).on('trouble', onTrouble);
  if (workbench.trouble.message) onTrouble();
  closed.addEventListener('abort', () => {
    workbench.off('changed', onChanged).off('trouble', onTrouble);
    following.abort();
  });

  return {
    'tasks.list': () => store.list(),
    'tasks.practice': async () => ({ id: (await startPractice(workbench)).log.id }),
    'tasks.follow': ({ id }) => {
      following.abort();
      following = new AbortController();
      if (!id) return [];
      const log = store.log(id);
      log.sync();
      follow(workbench, log, emit, following.signal);
      return [...log.events];
    },
    'tasks.retry': ({ id }) => workbench.conversation(id).retry(),
    'tasks.pause': ({ id }) => workbench.conversation(id).pause(),
    'tasks.resume': ({ id }) => workbench.conversation(id).resume(),
    'tasks.stop': ({ id }) => workbench.conversation(id).stop(),
    'tasks.takeOver': ({ id }) => workbench.conversation(id).hands.takeOver(),
    'tasks.input': ({ id, input }) => (workbench.opened(id) ?? workbench.conversation(id)).hands.input(input),
    'tasks.answer': ({ id, question, choice, reason = '', only }) => {
      const secrets = workbench.opened(id)?.guarded.secrets ?? new Secrets(parts.allSecrets());
      answerQuestion(ownLog(id), question, choice, secrets.hide(reason), only);
      onChanged(id);
    },
    'tasks.revoke': ({ id, grant }) => void ownLog(id).append({ type: 'revoke', grant }),
  };
}
