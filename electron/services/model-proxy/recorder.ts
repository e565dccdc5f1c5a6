import pLimit from 'p-limit';
import type { Format } from '../../../shared/events/history-events.ts';
import type { ConversationSummary } from '../../../shared/events/progress.ts';
import type { Usage } from '../../../shared/events/reply.ts';
import { messageOf } from '../../../shared/problem.ts';
import type { Secrets } from '../../guard/secrets/secrets.ts';
import { usageIn } from '../../histories/facts.ts';
import { fieldsOf, firstString, isFields, unquoted } from '../../histories/loose.ts';
import { readBody, readReply } from '../../histories/read-body.ts';
import { joinReply } from '../../histories/read-stream.ts';
import { Scrubber } from '../../histories/scrubber.ts';
import { type Turn, textOfTurn } from '../../histories/turn.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { usageOf as reported } from '../../models/usage.ts';
import { PartialReplies } from '../../store/partial-replies.ts';
import { asTitle } from '../../store/title.ts';
import { titleOf } from '../ingest-turn.ts';
import type { Services } from '../services.ts';
import { keysOf, Thread } from './thread.ts';

/** A request that goes on from an older conversation than these starts a new one. */
const MAX_THREADS = 2000;
/** Only this many of the latest threads keep their log in memory. */
const AWAKE_THREADS = 32;
const SHOW_MS = 200;
const ERROR_LENGTH = 4000;

export interface RecorderOptions {
  title?: string;
  parent?: ConversationSummary['parent'];
  /** A conversation has begun. */
  onConversation?(id: string): void;
  /** A request or a reply has been logged. */
  onChange?(): void;
}

interface TappedRequest {
  url: string;
  format: Format;
  body: string;
  /** The agent's own name for the conversation. */
  name?: string;
  /** Its price holds only for requests that name its model. */
  upstream: ModelChoice;
}

export interface TappedReply {
  status?: number;
  text: string;
  /** Why it did not come whole. */
  failure?: unknown;
}

/** What logs the reply to one request. */
interface ReplyLogging {
  /** Shows it as far as it has come. */
  show(text: string): void;
  finish(reply: TappedReply): Promise<void>;
}

function priced(
  { input, output, cached, cacheWrite }: Usage & { cacheWrite?: number },
  price: ModelChoice['price'],
): { usage: Usage; cost?: number } {
  const inputTokens = { total: input, cacheRead: cached, noCache: undefined, cacheWrite };
  return reported({ inputTokens, outputTokens: { total: output, text: undefined, reasoning: undefined } }, { price });
}

/** Logs what passes a tap, grouped into conversations. */
export class Recorder {
  readonly #services: Services;
  readonly #secrets: Secrets;
  readonly #scrubber: Scrubber;
  readonly #options: RecorderOptions;
  readonly #partials: PartialReplies;
  /** Most recently used first. */
  #threads: Thread[] = [];
  readonly #queue = pLimit(1);

  constructor(services: Services, secrets: Secrets, options: RecorderOptions) {
    this.#services = services;
    this.#secrets = secrets;
    this.#scrubber = new Scrubber(secrets);
    this.#options = options;
    this.#partials = new PartialReplies(services.store.records.database);
  }

  /** Logs a request, and returns what logs its reply. A body without messages is not logged. */
  record({ url, format, body, name, upstream }: TappedRequest): Promise<ReplyLogging | undefined> {
    return this.#inTurn(async () => {
      const given = unquoted(body);
      if (!isFields(given)) return undefined;
      this.#scrubber.learn(given);
      const clean = fieldsOf(this.#scrubber.value(given));
      const history = readBody(clean);
      if (!history) return undefined;
      const referred = this.#threads.find(({ kept }) => kept && kept.id === clean.previous_response_id);
      const own = Object.groupBy(history.turns, ({ role }) => (role === 'system' ? 'system' : 'rest'));
      const said = [...(referred?.kept?.turns ?? []), ...(own.rest ?? [])];
      const turns = referred ? [...(own.system ?? []), ...said] : history.turns;
      const keys = keysOf(turns);
      const thread = this.#threadFor(keys, turns, name);
      const cleanBody = JSON.stringify(clean);
      const request = await thread.request({ ...history, format, turns }, keys, {
        url: this.#scrubber.text(url),
        body: cleanBody === JSON.stringify(given) ? body : cleanBody,
        rulesVersion: this.#services.ruleBook.version(),
      });
      const price = (history.model ?? upstream.model) === upstream.model ? upstream.price : undefined;
      let [latest, timer] = ['', undefined as NodeJS.Timeout | undefined];
      return {
        show: (text) => {
          latest = text;
          timer ??= setTimeout(
            () => {
              timer = undefined;
              this.#show(thread, latest);
            },
            SHOW_MS + text.length / 1000,
          );
        },
        finish: (reply) => {
          const ms = Date.now() - request.time;
          clearTimeout(timer);
          return this.#inTurn(() => {
            this.#partials.clear(thread.id);
            return this.#reply(thread, { seq: request.seq, ms, said, price }, reply);
          });
        },
      };
    });
  }

  /** A long last word may be the start of a key, which is not known for one until it is whole. */
  #show({ id }: Thread, stream: string): void {
    const text = this.#scrubber.text(readReply(joinReply(stream)).map(textOfTurn).join('\n'));
    const unfinished = /[!-~]*$/.exec(text.slice(-2000))?.[0].length ?? 0;
    try {
      this.#partials.set(id, unfinished > 7 ? text.slice(0, -unfinished) : text);
    } catch {
      // The conversation was deleted, or the store is failing. Logging the whole reply will report that.
    }
  }

  async #reply(
    thread: Thread,
    { seq, ms, said, price }: { seq: number; ms: number; said: Turn[]; price: ModelChoice['price'] },
    reply: TappedReply,
  ): Promise<void> {
    const { status = 0, text, failure } = reply;
    // Only the joined reply is kept: a stream can split a secret between its chunks.
    const joined = joinReply(text);
    this.#scrubber.learn(joined);
    const body = fieldsOf(this.#scrubber.value(joined));
    const turns = readReply(body);
    const refusal =
      status >= 300 || body.error
        ? `The provider answered ${status}. ${firstString(fieldsOf(body.error).message, body.error) ?? ''}`
        : undefined;
    const fault = failure
      ? this.#scrubber.text(`The reply did not come whole: ${messageOf(failure)}`)
      : refusal?.trim();
    if (body.object === 'response' && typeof body.id === 'string')
      thread.kept = { id: body.id, turns: [...said, ...turns] };
    await thread.reply(seq, turns, {
      finish: firstString(body.finish, body.stop_reason, body.status) ?? 'other',
      ...priced(usageIn(body.usage) ?? {}, price),
      fault,
      raw: status >= 300 ? this.#scrubber.text(text).slice(0, ERROR_LENGTH) : undefined,
      ms,
    });
  }

  #threadFor(keys: string[], turns: Turn[], name: string | undefined): Thread {
    const { store, ruleBook } = this.#services;
    const { title, parent, onConversation } = this.#options;
    const likeliest = this.#threads
      .filter((thread) => thread.name === name)
      .map((thread) => ({ thread, likeness: name ? 1 : thread.likeness(keys) }))
      .filter(({ likeness }) => likeness > 0)
      .sort((a, b) => b.likeness - a.likeness)
      .find(({ thread }) => store.records.find(thread.id));
    const ingestContext = { secrets: this.#secrets, screen: ruleBook.screen.bind(ruleBook) };
    const heading = (): string => asTitle(this.#scrubber.text(title ?? name ?? '')) || titleOf(turns) || 'Tapped agent';
    const thread =
      likeliest?.thread ?? new Thread(store, store.create('tap', heading(), parent).id, name, ingestContext);
    this.#threads = [thread, ...this.#threads.filter((other) => other !== thread)].slice(0, MAX_THREADS);
    this.#threads[AWAKE_THREADS]?.rest();
    store.claim(thread.id);
    if (!likeliest) onConversation?.(thread.id);
    return thread;
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue(() => work().finally(this.#options.onChange));
  }
}
