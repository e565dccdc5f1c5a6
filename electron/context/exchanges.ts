import type { EventOf, LogEvent } from '../../shared/events/events.ts';
import type { Passage } from '../../shared/events/passage.ts';
import { isReadBy } from '../../shared/events/readers.ts';
import { remembered } from '../../shared/events/remembered.ts';
import { callsOf } from '../../shared/events/reply.ts';
import { afterCuts } from '../guard/diagnosis/cuts.ts';
import { activeMessages } from './withdrawn.ts';

type Source = EventOf<'message' | 'note' | 'reply' | 'call' | 'result' | 'compaction'>;

/** An event that gives a message, with what compaction has done to it. */
export interface Item {
  event: Source;
  /** For a result, the tool that was called. */
  tool?: string;
  /** For a result, the user's last words before it. */
  asked?: Passage;
  /** For a reply, set once the result before it has been cut: its words are then the only record of that page. */
  isRecalled?: boolean;
  /** Set once it is shortened: its images go, and `keep` is how many characters of each passage stay. */
  shortened?: { keep?: number };
  cutBy?: EventOf<'compaction'>;
}

/** Messages that stay or leave together, such as a reply with its reasoning, its calls and their results. */
export interface Exchange {
  /** The first message of the user is the `task`. A `stand-in` stands for exchanges that were dropped. */
  kind: 'task' | 'message' | 'note' | 'step' | 'answer' | 'stand-in';
  /** The event after which the model could first have seen it. */
  at: number;
  items: Item[];
  isDropped?: boolean;
}

function compact(exchanges: Exchange[], compaction: EventOf<'compaction'>, bySeq: Map<number, [Exchange, Item]>): void {
  for (const { seq, keep } of compaction.shortened) {
    const [exchange, item] = bySeq.get(seq) ?? [];
    if (!exchange || !item) continue;
    Object.assign(item, { cutBy: compaction, shortened: { keep: keep ?? item.shortened?.keep } });
    const after = exchanges.slice(exchanges.lastIndexOf(exchange) + 1).find(({ kind }) => kind === 'step');
    if (after?.items[0]) after.items[0].isRecalled = true;
  }
  let last: Exchange | undefined;
  for (const seq of compaction.dropped) {
    const [exchange, item] = bySeq.get(seq) ?? [];
    if (!exchange || !item) continue;
    exchange.isDropped = true;
    item.cutBy = compaction;
    last = exchange;
  }
  if (!last || !compaction.summary) return;
  const item = { event: compaction };
  const standIn: Exchange = { kind: 'stand-in', at: last.at, items: [item] };
  exchanges.splice(exchanges.lastIndexOf(last) + 1, 0, standIn);
  bySeq.set(compaction.seq, [standIn, item]);
}

function readExchanges(events: readonly LogEvent[]): readonly Exchange[] {
  const exchanges: Exchange[] = [];
  const bySeq = new Map<number, [Exchange, Item]>();
  const calls = new Map<string, { exchange: Exchange; tool: string; order: string[] }>();
  const add = (kind: Exchange['kind'], event: Source, at = event.seq): Exchange => {
    const item = { event };
    const exchange = { kind, at, items: [item] };
    if ((exchanges.at(-1)?.at ?? 0) <= at) exchanges.push(exchange);
    else exchanges.splice(exchanges.findLastIndex((earlier) => earlier.at <= at) + 1, 0, exchange);
    bySeq.set(event.seq, [exchange, item]);
    return exchange;
  };

  const active = new Set(activeMessages(events).map(({ seq }) => seq));
  let words: Passage | undefined;
  for (const event of afterCuts(events)) {
    if (!isReadBy('history', event)) continue;
    if (event.type === 'message' && active.has(event.seq)) {
      add(words ? 'message' : 'task', event);
      words = event.passage;
    } else if (event.type === 'note' || event.type === 'message') {
      // A withdrawn message has no claim to be kept.
      add('note', event);
    } else if (event.type === 'reply') {
      if (event.parts.length === 0) continue;
      // It stands right after what the model had seen, whatever the user added in the meantime.
      const request = events[event.request - 1];
      const asked = callsOf(event.parts);
      const kind = asked.length > 0 || event.fault ? 'step' : 'answer';
      const exchange = add(kind, event, request?.type === 'request' ? request.upTo : event.seq);
      const order = asked.map(({ id }) => id);
      for (const { id, tool } of asked) calls.set(id, { exchange, tool, order });
    } else if (event.type === 'call') {
      if (event.within || calls.has(event.call)) continue;
      // An MCP client's call has no reply of ours.
      calls.set(event.call, { exchange: add('step', event), tool: event.tool, order: [event.call] });
    } else if (event.type === 'result') {
      const call = calls.get(event.call);
      if (!call) continue;
      const item = { event, tool: call.tool, asked: words };
      const place = ({ event: other }: Item): number => (other.type === 'result' ? call.order.indexOf(other.call) : -1);
      if (call.exchange.items.push(item) > 2) call.exchange.items.sort((a, b) => place(a) - place(b));
      bySeq.set(event.seq, [call.exchange, item]);
    } else {
      compact(exchanges, event, bySeq);
    }
  }
  return exchanges;
}

/** The history in a log, in the order that a model gets it, dropped exchanges included. */
export const exchangesOf = remembered(readExchanges);
