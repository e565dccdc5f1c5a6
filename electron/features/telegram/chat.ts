import { once } from 'node:events';
import type { CallbackQuery, Message } from 'grammy/types';
import pLimit from 'p-limit';
import type { OutputOf } from '../../../shared/api/index.ts';
import type { EventOf } from '../../../shared/events/events.ts';
import { goesToModel, type Route } from '../../../shared/events/intent.ts';
import { messageOf, Problem } from '../../../shared/problem.ts';
import type { Approver } from '../../conversation/approver.ts';
import { type Attachment, checkSizes } from '../../conversation/attachments.ts';
import type { UserMessage } from '../../conversation/conversation.ts';
import type { Workbench } from '../../conversation/registry.ts';
import type { Log } from '../../store/log.ts';
import { answerQuestion } from '../../tools/authorizer.ts';
import type { Bot } from './bot.ts';
import { cardOf, isStop, resultOf, type Told } from './texts.ts';

/** Telegram keeps messages for a day, and a task should not start hours after it was wanted. */
const STALE_MS = 10 * 60_000;

export const HELP =
  'Send a task, or a command such as /query, /todo or /run. Reply to a result to follow it up. /stop stops all that is running.';
const STOPPED = { status: 'stopped', reason: 'You stopped the task from Telegram.' } as const;

/** The composer's way in. */
export type Router = (message: UserMessage, id?: string) => Promise<OutputOf<'intents.send'>>;

function receiptOf({ intent }: Route): string {
  if (intent === 'schedule') return 'Nothing is scheduled: a schedule and its grants are confirmed in Chaperone.';
  if (intent === 'todo') return 'It is on your list.';
  return goesToModel(intent) ? 'Started.' : 'Noted.';
}

/** The paired chat: what it says goes to the router, and it is told of questions and results. */
export class Chat {
  readonly carriesPrivate: boolean;
  readonly #workbench: Workbench;
  readonly #route: Router;
  readonly #bot: Bot;
  readonly #id: number;
  /** What was forwarded or sent as a file, until the user says what to do with it. */
  #held: { file: Attachment; time: number }[] = [];
  /** By the id of one of the bot's messages, the conversation that a reply to it continues. */
  readonly #threads = new Map<number, string>();
  readonly #inOrder = pLimit(1);
  /** Aborts at the next `/stop`, which also holds for the messages before it that have started nothing yet. */
  #nextStop = new AbortController();

  constructor(
    workbench: Workbench,
    route: Router,
    bot: Bot,
    { id, carriesPrivate }: { id: number; carriesPrivate: boolean },
  ) {
    this.#workbench = workbench;
    this.#route = route;
    this.#bot = bot;
    this.#id = id;
    this.carriesPrivate = carriesPrivate;
  }

  /** A press answers through the log, as the window does, so it also counts after a restart or in another process. */
  approverFor(log: Log, pictureOf: (question: EventOf<'verdict'>) => Uint8Array | undefined): Approver {
    return {
      isPresent: () => true,
      ask: async (question, settled) => {
        const over = once(settled, 'abort');
        // If Telegram cannot be reached, the question stays open for the window.
        await this.#show(log, question, over, pictureOf(question)).catch(() => {});
        return undefined;
      },
    };
  }

  async tellResult(log: Log, ended: EventOf<'run-ended'>): Promise<void> {
    const id = await this.say(resultOf(ended, this.#told(log)), log.id);
    if (this.#workbench.services.store.summary(log.id).kind === 'task') this.#threads.set(id, log.id);
  }

  say(text: string, conversation?: string, buttons?: Parameters<Bot['send']>[2]): Promise<number> {
    return this.#bot.send(this.#id, this.#workbench.services.secrets(conversation).redact(text), buttons);
  }

  async hear(message: Message): Promise<void> {
    const { signal } = this.#nextStop;
    const answer = async (): Promise<unknown> =>
      this.say(
        await this.#act(message, signal).catch((error) =>
          error instanceof Problem ? messageOf(error) : 'That failed. Try it in Chaperone.',
        ),
      );
    // `/stop` must not wait behind a message that is being routed.
    await (isStop(message.text) ? answer() : this.#inOrder(answer));
  }

  async press({ id, data = '' }: CallbackQuery): Promise<void> {
    await this.#bot.acknowledge(id, this.#answer(data));
  }

  async #show(log: Log, question: EventOf<'verdict'>, over: Promise<unknown>, picture?: Uint8Array): Promise<void> {
    const { text, isWhole } = cardOf(question, this.#told(log, question.seq));
    const [allow, deny] =
      question.effect.kind === 'task' ? ['Allow for this task', 'Ask each time'] : ['Allow once', 'Deny'];
    const button = (label: string, word: string): { text: string; callback_data: string } => ({
      text: label,
      callback_data: `${word} ${log.id} ${question.seq}`,
    });
    // Both join the queue at once, so that no other card comes between them.
    if (picture && isWhole && this.carriesPrivate) this.#bot.sendPicture(this.#id, picture).catch(() => {});
    const card = await this.say(text, log.id, [...(isWhole ? [button(allow, 'allow')] : []), button(deny, 'deny')]);
    await over;
    await this.#bot.removeButtons(this.#id, card);
  }

  #answer(data: string): string {
    const [word, id = '', seq] = data.split(' ');
    const { store } = this.#workbench.services;
    const isOurs = store.records.lastSeq(id) > 0 && store.summary(id).kind !== 'import';
    const log = isOurs ? store.log(id) : undefined;
    log?.sync();
    const question = log?.progress.questions.find((open) => open.seq === Number(seq));
    if (!log || !question) return 'That question is no longer open.';
    if (word === 'allow' && !cardOf(question, this.#told(log, question.seq)).isWhole)
      return 'This can be allowed only in Chaperone.';
    const choice = word !== 'allow' ? 'deny' : question.effect.kind === 'task' ? 'task' : 'once';
    answerQuestion(log, question.seq, { choice, by: 'user', via: 'telegram' });
    this.#workbench.emit('changed', id);
    return choice === 'deny' ? 'Denied.' : 'Allowed.';
  }

  #told({ id, events }: Log, upTo?: number): Told {
    return {
      title: this.#workbench.services.store.summary(id).title,
      events: events.slice(0, upTo),
      carriesPrivate: this.carriesPrivate,
    };
  }

  async #act(message: Message, stopped: AbortSignal): Promise<string> {
    const words = (message.text ?? message.caption ?? '').trim();
    const isOwn = !message.forward_origin && !message.via_bot;
    if (Date.now() - message.date * 1000 > STALE_MS)
      return 'That came while Chaperone was closed, so nothing was done. Send it again if you still want it.';
    if (isOwn && isStop(words)) return this.#stop();
    if (isOwn && /^\/(start|help)\b/i.test(words)) return HELP;
    const files = await this.#filesIn(message);
    if (stopped.aborted) return 'That came before /stop, so nothing was done.';
    if (!isOwn && words) files.push({ name: `forwarded-${message.message_id}.txt`, bytes: Buffer.from(words) });
    const held = this.#held.filter(({ time }) => Date.now() - time < STALE_MS);
    const attachments = [...held.map(({ file }) => file), ...files];
    checkSizes(attachments);
    this.#held = [];
    if (!isOwn || !words) {
      this.#held = [...held, ...files.map((file) => ({ file, time: Date.now() }))];
      return files.length > 0
        ? 'It is attached to your next message: say what to do with it.'
        : 'Only text, files and photos can be read.';
    }
    const followed = this.#threads.get(message.reply_to_message?.message_id ?? 0);
    // A follow-up keeps its conversation's mode.
    const mode = (followed && this.#workbench.services.store.log(followed).progress.setup?.mode) || 'act';
    const { id, route } = await this.#route({ text: words, mode, attachments }, followed);
    if (!stopped.aborted || !id || !goesToModel(route.intent)) return receiptOf(route);
    await this.#workbench.opened(id)?.stop(STOPPED);
    return 'That came before /stop, so it was stopped.';
  }

  async #filesIn({ document, photo, message_id: id }: Message): Promise<Attachment[]> {
    const file = document ?? photo?.at(-1);
    const name = document ? (document.file_name?.replace(/[/\\]/g, '_') ?? `file-${id}`) : `photo-${id}.jpg`;
    return file ? [{ name, bytes: await this.#bot.download(file, name) }] : [];
  }

  async #stop(): Promise<string> {
    this.#held = [];
    this.#nextStop.abort();
    this.#nextStop = new AbortController();
    const running = this.#workbench.allOpened().filter(({ log }) => log.progress.run);
    await Promise.all(running.map((conversation) => conversation.stop(STOPPED)));
    return running.length > 0 ? 'Nothing is running any more.' : 'Nothing is running.';
  }
}
