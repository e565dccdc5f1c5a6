import { setImmediate as breathe } from 'node:timers/promises';
import type { Breakdown, CacheMiss, Loss, MapCell, Report } from '../../../shared/api/analysis.ts';
import type { MarkedTool, View } from '../../../shared/api/inspector.ts';
import { isEvent, type LogEvent } from '../../../shared/events/events.ts';
import type { ToolDefinition } from '../../../shared/events/reply.ts';
import { BadInput } from '../../../shared/problem.ts';
import { allMessagesOf, type Sheet, sentOn, sheetOf, tokensOfEntry } from '../../context/sheet.ts';
import type { Entry } from '../../context/sheet-row.ts';
import type { Screen } from '../../guard/scan/sanitize.ts';
import type { Services } from '../../services/services.ts';
import { breakdownOf, minimapOf } from './breakdown.ts';
import { type Billed, billedInEvents, billedInMessages, cacheUseOf, explain, missesIn } from './cache.ts';
import { compactionsIn } from './compactions.ts';
import { prefixBreak } from './compare.ts';
import { type Digest, digestOf, digestsOf, inPrompt } from './digest.ts';
import { findingsOf } from './findings.ts';
import { lossOf } from './loss.ts';
import { markedTool } from './marked-tools.ts';

/** Explaining a miss draws two prompts, so only the largest misses are explained. */
const MAX_MISSES = 100;

const drawn = new WeakMap<Entry['parts'], Digest>();

function digestOnce(entry: Entry): Digest {
  const digest = drawn.get(entry.parts) ?? digestOf(entry, tokensOfEntry(entry));
  drawn.set(entry.parts, digest);
  return { ...digest, cut: entry.cut };
}

/** The tap logs a reply again when the agent sends it back in another form, and a message when its cache mark moves. */
function withoutCopies(messages: Digest[], events: readonly LogEvent[]): Digest[] {
  if (!events.some(isEvent('history-prompt'))) return messages;
  const keyOf = ({ role, hash, call, calls }: Digest): string => [role, hash, call?.id, calls[0]?.id].join();
  return [...Map.groupBy(messages, keyOf).values()].flatMap((copies) => copies.slice(0, 1));
}

function turnsOf(messages: readonly Digest[]): Report['turns'] {
  const turns: Report['turns'] = [];
  for (const { seq, isTurn, gist, calls } of messages) {
    if (isTurn) turns.push({ seq, text: gist, calls: 0 });
    const turn = turns.at(-1);
    if (turn) turn.calls += calls.length;
  }
  return turns;
}

/** Feeds the analyses from the store, for a task, the tap and an import alike. It keeps what it read last. */
export class Inspection {
  readonly #services: Services;
  #sheet?: { key: string; sheet: Sheet };
  #imported?: { id: string; version: string; digests: Promise<Digest[]> };
  #tools?: { key: string; marked: Promise<MarkedTool[]> };

  constructor(services: Services) {
    this.#services = services;
  }

  sheet({ id, upTo, until }: View): Sheet {
    const key = `${id} ${upTo} ${until} ${this.#versionOf(id)}`;
    if (this.#sheet?.key !== key) this.#sheet = { key, sheet: sheetOf(this.#services.store, { id, upTo, until }) };
    return this.#sheet.sheet;
  }

  /** The positions of the messages that a what-if sends. An import's is for its last reply. */
  async prompt(view: View): Promise<{ positions: number[]; reply: number }> {
    const messages = (await this.#shown(view)).map((message, position) => ({ ...message, position }));
    const reply =
      messages.slice(0, this.sheet(view).outline.sent).findLastIndex(({ role }) => role !== 'assistant') + 1;
    return { positions: inPrompt(messages.slice(0, reply)).map(({ position }) => position), reply };
  }

  async report(id: string): Promise<Report> {
    const [messages, events] = [await this.#all(id), this.#eventsOf(id)];
    const offered = events.flatMap((event) => (event.type === 'history-prompt' ? (event.tools ?? []) : []));
    const tools = this.#isList(id) ? this.sheet({ id }).outline.tools : offered;
    const distinct = [...new Map(tools.map((tool) => [JSON.stringify(tool), tool])).values()];
    const callers = new Map(messages.flatMap(({ seq, calls }) => calls.map((call) => [call.id, seq])));
    return {
      findings: findingsOf(messages, events, await this.#marked(distinct, true)),
      turns: turnsOf(messages),
      subagents: this.children(id).map(({ call, ...child }) => ({ ...child, seq: callers.get(call) })),
      compactions: this.#isList(id)
        ? messages.flatMap(({ seq, compaction }) => (compaction ? { seq, trigger: compaction.trigger } : []))
        : compactionsIn(events),
      cache: cacheUseOf(await this.#billed(id)),
    };
  }

  /** Subagents' conversations, each with the model's call that started it. */
  children(id: string): { id: string; title: string; call: string }[] {
    const children = this.#services.store.records.list(id).toReversed();
    const calls = children.length > 0 ? this.#eventsOf(id).filter(isEvent('call')) : [];
    return children.map(({ id, title, parent }) => ({
      id,
      title,
      call: calls.find(({ call }) => call === parent?.call)?.within ?? parent?.call ?? '',
    }));
  }

  tools(view: View): Promise<MarkedTool[]> {
    return this.#marked(this.sheet(view).outline.tools, this.isForeign(view));
  }

  /** Whether another agent sent these messages, so that no rule of ours changed them. */
  isForeign({ id }: View): boolean {
    return this.#isList(id) || this.#eventsOf(id).some(isEvent('history-prompt'));
  }

  /** For an import, `before` is the `seq` at which the prompt is taken; otherwise that is its end. */
  async breakdown(view: View, before = Number.POSITIVE_INFINITY): Promise<Breakdown> {
    const { sent, tools } = this.sheet(view).outline;
    const prompt = inPrompt((await this.#shown(view)).slice(0, sent).filter(({ seq }) => seq < before));
    // A step's messages are all in the log, whatever the provider counted.
    const counted = this.#isList(view.id) ? prompt : prompt.map((message) => ({ ...message, usage: undefined }));
    return breakdownOf(counted, tools, await this.#all(view.id));
  }

  async minimap(view: View): Promise<MapCell[]> {
    return minimapOf(await this.#shown(view));
  }

  async loss(id: string, seq: number): Promise<Loss> {
    if (this.#isList(id)) return this.#importedLoss(id, seq);
    const events = this.#eventsOf(id);
    const compaction = compactionsIn(events).find((each) => each.seq === seq);
    if (!compaction) throw new BadInput('There is no such compaction.');
    const promptAt = (upTo: number): Entry[] => sentOn(sheetOf(this.#services.store, { id, upTo }));
    const earlier = allMessagesOf(events.slice(0, compaction.from));
    return lossOf(promptAt(compaction.from), promptAt(compaction.to), earlier, tokensOfEntry);
  }

  async misses(id: string): Promise<CacheMiss[]> {
    const { store } = this.#services;
    const { models } = this.#services.settings();
    const largest = missesIn(await this.#billed(id)).sort((a, b) => b.tokens - a.tokens);
    const explained: CacheMiss[] = [];
    for (const miss of largest.slice(0, MAX_MISSES)) {
      const [earlier, later] = [miss.before, miss.request].map(({ upTo }) => upTo && sheetOf(store, { id, upTo }));
      const price = models.find(({ model, price }) => price && model === miss.request.model)?.price;
      explained.push(explain(miss, earlier && later ? prefixBreak(earlier, later) : undefined, price));
      await breathe();
    }
    return explained.sort((a, b) => a.seq - b.seq);
  }

  async #importedLoss(id: string, seq: number): Promise<Loss> {
    const [messages, sheet] = [await this.#all(id), this.sheet({ id })];
    const at = messages.findIndex((message) => message.seq === seq && message.compaction);
    if (at === -1) throw new BadInput('There is no such compaction.');
    // An agent may repeat what it kept after its summary, so the new prompt runs up to the next reply.
    const reply = messages.findIndex(
      ({ role, compaction }, index) => index > at && (role === 'assistant' || compaction),
    );
    const read = (some: Digest[]): Entry[] =>
      sheet.positionsOf(some.map((message) => message.seq)).flatMap((position) => sheet.slice(position, position + 1));
    const past = messages.slice(0, at);
    const after = inPrompt(reply === -1 ? messages : messages.slice(0, reply));
    return lossOf(read(inPrompt(past)), read(after), read(past.filter(({ isTurn }) => isTurn)), tokensOfEntry);
  }

  #isList(id: string): boolean {
    return this.#services.store.summary(id).importedFormat !== undefined;
  }

  /** An import follows its file, so it can grow or be replaced. Any other log only grows, which `View` says. */
  #versionOf(id: string): string {
    const { store } = this.#services;
    return this.#isList(id) ? `${store.summary(id).updated} ${store.records.lastSeq(id)}` : '';
  }

  #eventsOf(id: string): readonly LogEvent[] {
    return this.#isList(id) ? [] : this.#services.store.log(id).events;
  }

  async #billed(id: string): Promise<Billed[]> {
    return this.#isList(id) ? billedInMessages(await this.#all(id)) : billedInEvents(this.#eventsOf(id));
  }

  async #shown(view: View): Promise<Digest[]> {
    if (this.#isList(view.id)) return this.#all(view.id);
    const sheet = this.sheet(view);
    return sheet.slice(0, sheet.outline.count).map(digestOnce);
  }

  async #all(id: string): Promise<Digest[]> {
    const events = this.#eventsOf(id);
    if (!this.#isList(id)) return withoutCopies(allMessagesOf(events).map(digestOnce), events);
    const [last, version] = [this.#imported, this.#versionOf(id)];
    if (last?.id === id && last.version === version) return last.digests;
    const sheet = this.sheet({ id });
    const read = async (): Promise<Digest[]> => {
      const known = last?.id === id ? await last.digests.catch(() => []) : [];
      // Messages that were written anew have a new time, so the time of the last known one tells whether the rest stand.
      const stands = (count: number): boolean => sheet.slice(count - 1, count)[0]?.time === known[count - 1]?.time;
      let count = Math.min(known.length, sheet.outline.count);
      if (count > 0 && !stands(1)) count = 0;
      while (count > 0 && !stands(count)) count--;
      return digestsOf(sheet, known.slice(0, count));
    };
    this.#imported = { id, version, digests: read() };
    return this.#imported.digests;
  }

  /** Our own tools are not scanned, and what an MCP server says of its tools is a message with its own marks. */
  #marked(tools: ToolDefinition[], isForeign: boolean): Promise<MarkedTool[]> {
    const { ruleBook } = this.#services;
    const key = JSON.stringify([tools, isForeign, ruleBook.version()]);
    if (this.#tools?.key === key) return this.#tools.marked;
    const screen: Screen = async (text, where) => (isForeign ? ruleBook.screen(text, where) : []);
    const secrets = this.#services.secrets();
    this.#tools = { key, marked: Promise.all(tools.map((tool) => markedTool(tool, secrets, screen))) };
    return this.#tools.marked;
  }
}
