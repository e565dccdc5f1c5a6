import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Message, Update } from 'grammy/types';
import { z } from 'zod';
import type { TelegramState } from '../../../shared/api/telegram.ts';
import type { EventOf } from '../../../shared/events/events.ts';
import { BadInput, messageOf, Problem } from '../../../shared/problem.ts';
import { parseJsonText } from '../../../shared/text/json-text.ts';
import { parseInput } from '../../../shared/text/parse-input.ts';
import { attend } from '../../conversation/approver.ts';
import type { Conversation } from '../../conversation/conversation.ts';
import type { Workbench } from '../../conversation/registry.ts';
import { readText } from '../../store/read-file.ts';
import { writeWhole } from '../../store/write-whole.ts';
import type { Bot } from './bot.ts';
import { Chat, HELP, type Router } from './chat.ts';

/** As an API key, the token is redacted wherever it shows up. */
const TOKEN = ['api-key', 'telegram bot'] as const;
const CODE_MS = 10 * 60_000;
const CHECK_MS = 1000;
/** Telegram gives at most 100 updates at once, and again until they are confirmed. */
const REMEMBERED = 200;

const Stored = z.object({
  format: z.literal(1),
  bot: z.string(),
  chat: z.object({ id: z.number(), name: z.string() }).optional(),
  pairing: z.object({ code: z.string(), until: z.number() }).optional(),
  carriesPrivate: z.boolean(),
  /** The updates that were taken, so that none is acted on twice. */
  taken: z.array(z.number()),
  /** The process that polls. Telegram serves only one. */
  poller: z.string().optional(),
});
type Stored = z.infer<typeof Stored>;

interface Link {
  /** What it was made from. */
  key: string;
  stop: AbortController;
  bot: Promise<Bot>;
  chat?: Chat;
  isPolling?: boolean;
}

/** The link to one bot and one private chat. Until a token is stored, it contacts nothing. */
export class Telegram extends EventEmitter<{ changed: [] }> {
  readonly #workbench: Workbench;
  readonly #route: Router;
  readonly #path: string;
  #link?: Link;
  #trouble?: string;
  #checked = Number.NEGATIVE_INFINITY;

  constructor(workbench: Workbench, route: Router) {
    super();
    this.setMaxListeners(0);
    this.#workbench = workbench;
    this.#route = route;
    this.#path = join(workbench.services.home, 'telegram.json');
    workbench.on('opened', (conversation) => this.#follow(conversation));
    workbench.closed.addEventListener('abort', () => this.#link?.stop.abort());
  }

  state(): TelegramState {
    const { bot, chat, pairing, carriesPrivate = false } = this.#read() ?? {};
    const code = pairing && pairing.until > Date.now() ? pairing.code : undefined;
    return { bot, chat: chat?.name, code, carriesPrivate, trouble: this.#trouble };
  }

  async connect(typed: string): Promise<void> {
    const token = typed.match(/\d{5,}:[\w-]{30,}/)?.[0];
    if (!token)
      throw new BadInput('That is no bot token. @BotFather gives one, as digits, a colon and some 35 letters.');
    const { troubleOf } = await import('./bot.ts');
    const bot = await (await this.#botOf(token, AbortSignal.timeout(20_000))).username().catch((error) => {
      throw new Problem(troubleOf(error));
    });
    this.#workbench.services.vault.set(...TOKEN, token);
    this.#write({ format: 1, bot, carriesPrivate: false, taken: [] });
    this.#unlink();
    this.#sync();
  }

  pair(carriesPrivate: boolean): void {
    const pairing = { code: randomBytes(6).toString('hex').toUpperCase(), until: Date.now() + CODE_MS };
    this.#change((stored) => ({ ...stored, chat: undefined, pairing, carriesPrivate }));
    this.#sync();
  }

  remove(): void {
    rmSync(this.#path, { force: true });
    this.#workbench.services.vault.remove(...TOKEN);
    this.#sync();
  }

  /** Takes in what another process has changed, and takes over the polling of one that has ended. */
  tick(): void {
    if (performance.now() - this.#checked < CHECK_MS) return;
    this.#checked = performance.now();
    try {
      this.#sync();
    } catch (error) {
      this.#report(messageOf(error));
    }
  }

  #sync(): void {
    const { vault, store } = this.#workbench.services;
    const stored = this.#read();
    const key = stored && JSON.stringify([stored.bot, stored.chat, stored.pairing, stored.carriesPrivate]);
    if (key !== this.#link?.key) {
      this.#unlink();
      const token = key && vault.get(...TOKEN);
      if (token) this.#link = this.#linkTo(token, key, stored);
      this.emit('changed');
    }
    const link = this.#link;
    const isFree = ({ poller }: Stored): boolean =>
      !poller || poller === store.presence.id || !store.presence.isAlive(poller);
    if (!link || link.isPolling || !stored || !(stored.chat ?? stored.pairing) || !isFree(stored)) return;
    link.isPolling =
      this.#change((now) => (isFree(now) ? { ...now, poller: store.presence.id } : now)).poller === store.presence.id;
    if (link.isPolling)
      void link.bot.then((bot) =>
        bot.poll(
          (update) => this.#take(update),
          (trouble) => this.#report(trouble),
        ),
      );
  }

  #linkTo(token: string, key: string, { chat, carriesPrivate }: Stored): Link {
    const stop = new AbortController();
    const link: Link = {
      key,
      stop,
      bot: this.#botOf(token, stop.signal),
    };
    void link.bot.then((bot) => {
      link.chat = chat && new Chat(this.#workbench, this.#route, bot, { id: chat.id, carriesPrivate });
    });
    return link;
  }

  #unlink(): void {
    this.#link?.stop.abort();
    this.#link = undefined;
    this.#trouble = undefined;
  }

  async #botOf(token: string, signal: AbortSignal): Promise<Bot> {
    return new (await import('./bot.ts')).Bot(token, this.#workbench.services.modelFetch, signal);
  }

  #take({ update_id: id, message, callback_query: query }: Update): void {
    const stored = this.#read();
    if (!stored || stored.taken.includes(id)) return;
    const { chat } = stored;
    // A private chat has its user's id.
    const isPaired =
      chat && (query ? query.from.id === chat.id : message?.chat.id === chat.id && message.from?.id === chat.id);
    const isPairing = message && !chat && this.#isCode(message, stored);
    if (!isPaired && !isPairing) return;
    // Noted first: a kill may lose a message, and never repeats its task.
    this.#change((now) => ({ ...now, taken: [...now.taken, id].slice(-REMEMBERED) }));
    if (isPairing) this.#pairWith(message);
    else if (query) this.#withChat((paired) => paired.press(query));
    else if (message) this.#withChat((paired) => paired.hear(message));
  }

  #isCode({ chat, text = '', forward_origin: forwarded }: Message, { pairing }: Stored): boolean {
    const typed = text
      .replace(/^\/start/, '')
      .replace(/[\s-]/g, '')
      .toUpperCase();
    return chat.type === 'private' && !forwarded && pairing?.code === typed && pairing.until > Date.now();
  }

  #pairWith({ chat }: Message): void {
    const name = [chat.first_name, chat.last_name, chat.username && `(@${chat.username})`].filter(Boolean).join(' ');
    this.#change((stored) => ({ ...stored, chat: { id: chat.id, name }, pairing: undefined }));
    this.#sync();
    this.#withChat((paired) => paired.say(`This chat is paired with Chaperone. ${HELP}`));
  }

  #withChat(work: (chat: Chat) => Promise<unknown>): void {
    const link = this.#link;
    link?.bot
      .then(() => link.chat && work(link.chat))
      .catch(
        async (error) =>
          link.stop.signal.aborted || console.error(`chaperone: ${(await import('./bot.ts')).troubleOf(error)}`),
      );
  }

  #follow(conversation: Conversation): void {
    const { log } = conversation;
    if (this.#workbench.services.store.summary(log.id).kind === 'practice') return;
    const { receiptPicture } = conversation.context.browser;
    receiptPicture.isWanted = () => this.#link?.chat?.carriesPrivate === true;
    const pictureOf = ({ effect }: EventOf<'verdict'>): Buffer | undefined =>
      effect.kind === 'commit' && effect.cause === receiptPicture.last?.cause ? receiptPicture.last?.jpeg : undefined;
    const unattend = attend(log, {
      isPresent: () => true,
      ask: async (question, settled) => this.#link?.chat?.approverFor(log, pictureOf).ask(question, settled),
    });
    const unsubscribe = log.subscribe((event) => {
      if (event.type !== 'run-ended') return;
      const [head] = log.events;
      // A table of a thousand rows tells only of those that went wrong.
      const isQuietRow = head?.type === 'workflow' && head.row !== undefined && event.status === 'done';
      if (!isQuietRow) this.#withChat((chat) => chat.tellResult(log, event));
    });
    conversation.once('closed', unattend).once('closed', unsubscribe);
  }

  #report(trouble?: string): void {
    if (trouble === this.#trouble) return;
    this.#trouble = trouble;
    this.emit('changed');
  }

  #read(): Stored | undefined {
    const path = this.#path;
    return existsSync(path) ? parseInput(Stored, parseJsonText(readText(path, 'settings'), path), path) : undefined;
  }

  #write(stored: Stored): void {
    writeWhole(this.#path, JSON.stringify(stored));
  }

  #change(change: (stored: Stored) => Stored): Stored {
    return this.#workbench.services.store.atomically(() => {
      const stored = this.#read();
      if (!stored) throw new Problem('Add a bot’s token first.');
      const changed = change(stored);
      this.#write(changed);
      return changed;
    });
  }
}
