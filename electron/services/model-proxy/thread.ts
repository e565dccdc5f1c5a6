import { hash } from 'node:crypto';
import type { BodyOf, EventOf } from '../../../shared/events/events.ts';
import type { ReplyPart } from '../../../shared/events/reply.ts';
import { tokensByZone } from '../../context/tokens.ts';
import { type PairedTurn, pairCalls } from '../../histories/pairs.ts';
import { gistOf, type History, type Turn } from '../../histories/turn.ts';
import type { StoredBlob } from '../../store/blobs.ts';
import type { Log } from '../../store/log.ts';
import { pacer } from '../../store/pacer.ts';
import type { Store } from '../../store/store.ts';
import { type IngestContext, ingestTurn, sumTokens } from '../ingest-turn.ts';

const keyOf = (turn: Turn): string => `${turn.role} ${hash('sha1', gistOf(turn), 'base64')}`;

export const keysOf = (turns: readonly Turn[]): string[] => turns.filter(({ role }) => role !== 'system').map(keyOf);

function runsOf(seqs: number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const seq of seqs) {
    const last = runs.at(-1);
    if (last?.[1] === seq - 1) last[1] = seq;
    else runs.push([seq, seq]);
  }
  return runs;
}

const replyPartsOf = ({ parts }: BodyOf<'history-message'>): ReplyPart[] =>
  parts.flatMap((part): ReplyPart[] => {
    if (part.type === 'passage' && part.passage.zone === 'model') return [{ type: 'text', text: part.passage.text }];
    return part.type === 'call' ? [part] : [];
  });

type Outcome = Omit<BodyOf<'reply'>, 'type' | 'request' | 'parts'>;

/** The requests of one conversation of a tapped agent. */
export class Thread {
  readonly id: string;
  /** What the agent calls it, if it does. */
  readonly name: string | undefined;
  /** What the provider keeps under the id of its last reply, for a request that only refers to it. */
  kept?: { id: string; turns: Turn[] };
  readonly #store: Store;
  #log?: Log;
  readonly #ingestContext: Omit<IngestContext, 'blobs'>;
  readonly #logged = new Map<string, EventOf<'history-message'>>();
  readonly #seen = new Set<string>();
  /** The keys of its replies. One without a call id, such as "OK", fits any thread, so its question's key is added. */
  readonly #replies = new Set<string>();

  #last: string[] = [];
  /** Of the last request's messages. One that changes in its place, as by a clock, is stored as the difference. */
  #lastSeqs: number[] = [];
  #hasFailed = false;
  #tools = '';
  #body?: StoredBlob;
  #steps = 0;
  #waiting = 0;

  constructor(store: Store, id: string, name: string | undefined, ingestContext: Omit<IngestContext, 'blobs'>) {
    this.#store = store;
    this.id = id;
    this.name = name;
    this.#ingestContext = ingestContext;
  }

  get log(): Log {
    this.#log ??= this.#store.log(this.id);
    return this.#log;
  }

  /** Frees its log, and keeps only what `likeness` needs. */
  rest(): void {
    [this.#log, this.#body] = [undefined, undefined];
    this.#logged.clear();
  }

  /**
   * Zero unless a request goes on from this thread. Agents drop and rewrite old messages, so a prefix is too strict,
   * and many conversations open with the same examples, so a shared start is too loose.
   */
  likeness(keys: string[]): number {
    const last = this.#last;
    const startsSo = (start: string[]): boolean => start.length > 0 && start.every((key, at) => key === keys[at]);
    const goesOn = startsSo(last) && (keys.length > last.length || this.#hasFailed);
    // Some agents send the page's state last, and put the reply in its place.
    const replacesLast =
      keys.length > last.length && startsSo(last.slice(0, -1)) && keys[last.length - 1]?.startsWith('assistant');
    const repeatsReply = keys.some((key, at) => this.#replies.has(key) || this.#replies.has(`${keys[at - 1]} ${key}`));
    return goesOn || replacesLast || repeatsReply ? keys.filter((key) => this.#seen.has(key)).length : 0;
  }

  async request(
    history: History,
    keys: string[],
    sent: { url: string; body: string; rulesVersion: string },
  ): Promise<EventOf<'request'>> {
    const { log } = this;
    const { format, model, tools } = history;
    if (!log.progress.run) log.append({ type: 'run-started' });
    const messages: EventOf<'history-message'>[] = [];
    const pace = pacer();
    for (const turn of pairCalls(history.turns)) {
      messages.push(await this.#message(turn, { like: this.#lastSeqs[messages.length] }));
      await pace();
    }
    this.#lastSeqs = messages.map(({ seq }) => seq);
    for (const key of keys) this.#seen.add(key);
    [this.#last, this.#hasFailed] = [keys, false];
    const hasNewTools = JSON.stringify(tools) !== this.#tools;
    this.#tools = JSON.stringify(tools);
    const runs = runsOf(this.#lastSeqs);
    const prompt = log.append({ type: 'history-prompt', format, model, runs, tools: hasNewTools ? tools : undefined });
    this.#body = log.blobs.put(Buffer.from(sent.body), this.#body);
    const tokens = sumTokens([tokensByZone([], tools), ...messages.map((message) => message.tokens)]);
    this.#waiting++;
    return log.append({
      type: 'request',
      ...sent,
      step: ++this.#steps,
      upTo: prompt.seq,
      body: this.#body.hash,
      tokens,
    });
  }

  async reply(request: number, turns: Turn[], outcome: Outcome): Promise<void> {
    const parts: ReplyPart[] = [];
    for (const turn of pairCalls(turns)) {
      parts.push(...replyPartsOf(await this.#message(turn, { answers: request })));
      const key = keyOf(turn);
      const isNamed = !this.#seen.has(key) && turn.pieces.some((piece) => piece.type === 'call' && piece.id);
      this.#replies.add(isNamed ? key : `${this.#last.at(-1)} ${key}`);
      this.#seen.add(key);
    }
    const { fault } = outcome;
    this.#hasFailed = fault !== undefined;
    this.log.append({ type: 'reply', request, parts, ...outcome });
    if (--this.#waiting === 0) this.log.append({ type: 'run-ended', status: fault ? 'failed' : 'done', reason: fault });
  }

  async #message(
    turn: PairedTurn,
    { answers, like }: { answers?: number; like?: number },
  ): Promise<EventOf<'history-message'>> {
    // Agents move their cache marks with each request, and the message is the same for all that.
    const key = hash('sha1', JSON.stringify({ ...turn, facts: undefined }));
    const known = answers === undefined ? this.#logged.get(key) : undefined;
    if (known) return known;
    const body = await ingestTurn(turn, { ...this.#ingestContext, blobs: this.log.blobs });
    const event = this.log.append({ ...body, answers }, like);
    this.#logged.set(key, event);
    return event;
  }
}
