import { create } from 'zustand';
import type { LiveFrame } from '../../shared/api/live-page.ts';
import { NO_TROUBLE, type Trouble } from '../../shared/api/tasks.ts';
import type { LogEvent } from '../../shared/events/events.ts';
import type { ConversationSummary, ListPlace } from '../../shared/events/progress.ts';
import { messageOf } from '../../shared/problem.ts';
import { ask, on, onOpen } from './api.ts';
import { usePlace } from './place.ts';
import { attempt } from './toast.ts';

/** When deletions leave fewer than these, the next page is loaded. */
const FEW = 30;

interface Tasks {
  /** Newest first: the pages that have been loaded, and of the older ones those that are shown, active or have changed. */
  conversations: ConversationSummary[];
  /** Where the next page begins, if there is one. */
  next?: ListPlace;
  /** How often the data folder has changed, and how often conversations have gone from it. */
  changes: number;
  deletions: number;
  /** The log of the conversation that is shown. Everything else on screen derives from it. */
  events: LogEvent[];
  failure?: string;
  trouble: Trouble;
  writing: string;
  frame?: LiveFrame;
}

export const useTasks = create<Tasks>(() => ({
  conversations: [],
  changes: 0,
  deletions: 0,
  events: [],
  trouble: NO_TROUBLE,
  writing: '',
}));

export const useIsHalted = (id?: string): boolean =>
  useTasks(({ trouble }) => id !== undefined && trouble.halted.includes(id));

const isShown = (id?: string): boolean => id === usePlace.getState().conversation;

/** Newest first, with ties in the order given. A conversation that is given twice keeps its later summary. */
const merged = (...lists: ConversationSummary[][]): ConversationSummary[] =>
  [...new Map(lists.flat().map((each) => [each.id, each])).values()].sort((a, b) => b.created - a.created);

/** Loads the first page anew, or the one after a place. */
async function loadPage(after?: ListPlace): Promise<void> {
  const { conversations, active, next } = await ask('tasks.page', { after });
  const known = useTasks.getState().conversations.filter(({ id }) => after || isShown(id));
  useTasks.setState({ conversations: merged(known, conversations, active), next });
}

export function loadOlder(): void {
  const { next } = useTasks.getState();
  if (next) attempt(loadPage(next));
}

/** Makes sure that a conversation is among those known, if it is still there. */
export async function loadSummary(id: string): Promise<ConversationSummary | undefined> {
  const summary = await ask('tasks.summary', { id });
  const others = useTasks.getState().conversations.filter((each) => summary || each.id !== id);
  useTasks.setState({ conversations: merged(others, summary ? [summary] : []) });
  return summary;
}

/** Events that came while the log was being fetched. */
let early: LogEvent[] | undefined;
/** Events come in bursts. Drawn one by one, those of a quick task would leave the window further and further behind. */
const undrawn: LogEvent[] = [];
const GATHER_MS = 15;
let listed: Promise<unknown> = Promise.resolve();

async function follow(): Promise<void> {
  const id = usePlace.getState().conversation;
  const mine: LogEvent[] = [];
  early = mine;
  undrawn.length = 0;
  await listed;
  const load = async (): Promise<LogEvent[]> => {
    const summary = id ? await loadSummary(id) : undefined;
    // An imported list may be huge, so the inspector reads it by the page.
    return early === mine ? ask('tasks.follow', { id: summary?.importedFormat ? undefined : id }) : [];
  };
  const loaded = await load().then(
    (events) => ({ events: [...events, ...mine.filter(({ seq }) => seq > events.length)], failure: undefined }),
    (error) => ({ failure: messageOf(error) }),
  );
  if (early !== mine) return;
  early = undefined;
  useTasks.setState(loaded);
}

onOpen(() => {
  useTasks.setState({ trouble: NO_TROUBLE, writing: '' });
  const listing = loadPage();
  attempt(listing);
  listed = listing.catch(() => {});
  void follow();
});

usePlace.subscribe((place, before) => {
  if (place.conversation === before.conversation) return;
  useTasks.setState({ events: [], writing: '', frame: undefined, failure: undefined });
  void follow();
});

on('conversation', (changed) => {
  const { conversations } = useTasks.getState();
  const isNew = !conversations.some(({ id }) => id === changed.id);
  useTasks.setState({ conversations: isNew ? merged([changed], conversations) : merged(conversations, [changed]) });
});
on('changed', ({ gone }) => {
  const { conversations, changes, deletions } = useTasks.getState();
  if (conversations.some(({ id }) => isShown(id) && gone.includes(id)))
    usePlace.setState({ conversation: undefined, step: undefined });
  const left = conversations.filter(({ id }) => !gone.includes(id));
  useTasks.setState({ conversations: left, changes: changes + 1, deletions: deletions + Math.sign(gone.length) });
  if (gone.length > 0 && left.length < FEW) loadOlder();
});
on('trouble', (trouble) => useTasks.setState({ trouble }));
on('writing', ({ id, text }) => isShown(id) && useTasks.setState({ writing: text }));
on('frame', ({ id, frame }) => isShown(id) && useTasks.setState({ frame }));
on('logged', ({ id, event }) => {
  if (!isShown(id)) return;
  if (event.type === 'request') useTasks.setState({ writing: '' });
  if (early) return void early.push(event);
  if (undrawn.push(event) > 1) return;
  setTimeout(() => {
    const fresh = undrawn.splice(0);
    if (fresh.length > 0) useTasks.setState(({ events }) => ({ events: [...events, ...fresh] }));
  }, GATHER_MS);
});

const STOPS = { replay: 'replay.stop', scheduled: 'schedules.stop' } as const;

export const stopRun = (id: string, kind?: ConversationSummary['kind']): void =>
  attempt(ask(kind === 'replay' || kind === 'scheduled' ? STOPS[kind] : 'tasks.stop', { id }));
