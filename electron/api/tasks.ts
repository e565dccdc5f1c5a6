import type { Handlers } from '../../shared/api/call.ts';
import type { Emit } from '../../shared/api/index.ts';
import type { taskCalls } from '../../shared/api/tasks.ts';
import { Problem } from '../../shared/problem.ts';
import type { Conversation } from '../conversation/conversation.ts';
import { LiveLink } from '../conversation/live-link.ts';
import type { Workbench } from '../conversation/registry.ts';
import { startPractice } from '../features/practice/start-practice.ts';
import { searchTitles } from '../features/search/search-all.ts';
import type { Log } from '../store/log.ts';
import { answerQuestion } from '../tools/authorizer.ts';
import { programTools, TOOL_TITLES } from '../tools/titles.ts';
import { changeTeller } from './list-changes.ts';

const WRITING_MS = 50;

/** Sends a window one conversation's events, text and page until the signal aborts. */
function follow(workbench: Workbench, log: Log, emit: Emit, signal: AbortSignal): void {
  const { id } = log;
  const endWith = (end: () => void): void => signal.addEventListener('abort', end, { once: true });
  const watch = (conversation: Conversation | undefined): void => {
    if (conversation?.log !== log) return;
    let timer: NodeJS.Timeout | undefined;
    const flush = (): void => {
      clearTimeout(timer);
      timer = undefined;
      emit('writing', { id, text: conversation.context.secrets.redact(conversation.writing) });
    };
    const onWriting = (text: string): void => {
      if (text) timer ??= setTimeout(flush, WRITING_MS);
      else flush();
    };
    // The window may have come in the middle of a reply.
    if (log.progress.run && conversation.writing) flush();
    endWith(() => clearTimeout(timer));
    conversation.on('writing', onWriting);
    endWith(() => conversation.off('writing', onWriting));
    endWith(conversation.context.browser.watch((frame) => emit('frame', { id, frame })));
  };
  endWith(log.subscribe((event) => emit('logged', { id, event })));
  watch(workbench.opened(id));
  workbench.on('opened', watch);
  endWith(() => workbench.off('opened', watch));
}

function followClient({ services }: Workbench, log: Log, emit: Emit, signal: AbortSignal): LiveLink {
  const { id } = log;
  const link = new LiveLink(services.home, id, (frame) => emit('frame', { id, frame }));
  const connect = (): void => void (log.progress.run && link.connect());
  const unsubscribe = log.subscribe(connect);
  connect();
  signal.addEventListener('abort', () => {
    unsubscribe();
    link.close();
  });
  return link;
}

/** `closed` aborts when the window goes. */
export function taskHandlers(workbench: Workbench, emit: Emit, closed: AbortSignal): Handlers<typeof taskCalls> {
  const { store } = workbench.services;
  const tellChanges = changeTeller(store, emit, closed);
  let wantsWholeLists = false;
  const onChanged = (id?: string): void => {
    tellChanges();
    if (wantsWholeLists && !id) emit('conversations', store.list());
  };
  const onTrouble = (): void => emit('trouble', workbench.trouble);
  const ownLog = (id: string): Log => {
    if (store.summary(id).kind === 'import')
      throw new Problem('The questions and grants of an import are only a record.');
    return store.log(id);
  };
  let following = new AbortController();
  /** To the browser of the MCP client that this window follows. */
  let link: LiveLink | undefined;
  const linkTo = (id: string): LiveLink | undefined => (link?.id === id ? link : undefined);
  workbench.on('changed', onChanged).on('trouble', onTrouble);
  if (workbench.trouble.message) onTrouble();
  closed.addEventListener('abort', () => {
    workbench.off('changed', onChanged).off('trouble', onTrouble);
    following.abort();
  });

  return {
    'tasks.page': ({ after }) => ({ ...store.records.page(after), active: after ? [] : store.records.active() }),
    'tasks.summary': ({ id }) => store.records.listed(id),
    'tasks.titled': ({ text }) => searchTitles(store, text),
    'tasks.list': () => {
      wantsWholeLists = true;
      return store.list();
    },
    'tasks.toolActivity': ({ tool }) => programTools.find(({ name }) => name === tool)?.activity,
    'tasks.toolTitle': ({ tool }) => TOOL_TITLES.get(tool),
    'tasks.practice': async () => ({ id: (await startPractice(workbench, 'shop')).log.id }),
    'tasks.practiceOn': async ({ run }) => ({ id: (await startPractice(workbench, run)).log.id }),
    'tasks.follow': ({ id }) => {
      following.abort();
      following = new AbortController();
      link = undefined;
      if (!id) return [];
      const log = store.log(id);
      log.sync();
      follow(workbench, log, emit, following.signal);
      if (store.summary(id).kind === 'mcp') link = followClient(workbench, log, emit, following.signal);
      return [...log.events];
    },
    'tasks.retry': ({ id }) => workbench.conversation(id).run(),
    'tasks.pause': ({ id }) => workbench.conversation(id).pause(),
    'tasks.resume': async ({ id }) => void (await (linkTo(id)?.send('resume') ?? workbench.conversation(id).resume())),
    'tasks.stop': ({ id }) => workbench.conversation(id).stop(),
    'tasks.takeOver': async ({ id }) =>
      void (await (linkTo(id)?.send('take-over') ?? workbench.conversation(id).takeOver.begin())),
    'tasks.input': ({ id, input }) =>
      linkTo(id)?.send(input) ?? (workbench.opened(id) ?? workbench.conversation(id)).takeOver.input(input),
    'tasks.answer': ({ id, question, choice, reason = '', only }) => {
      answerQuestion(ownLog(id), question, { choice, by: 'user', via: 'window', reason }, only);
      onChanged(id);
    },
    'tasks.revoke': ({ id, grant }) => void ownLog(id).append({ type: 'revoke', grant }),
  };
}
