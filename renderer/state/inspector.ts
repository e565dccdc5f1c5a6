import { create } from 'zustand';
import type { Found } from '../../shared/api/histories.ts';
import type { Filter, View, WhatIf } from '../../shared/api/inspector.ts';
import type { EventOf } from '../../shared/events/events.ts';
import type { Mark, Span } from '../../shared/events/passage.ts';
import { showConversation, usePlace } from './place.ts';

/** Offsets in the original of a message's `passage`th passage. */
export type Words = Span & { passage: number };

export type Draft = Pick<WhatIf, 'edits' | 'omitted' | 'putBack'>;
export type Question = 'findings' | 'window' | 'compaction' | 'cache' | 'page';

interface InspectorState {
  tab: 'messages' | 'raw' | 'compare';
  question: Question;
  /** Calls and JSON results are shown as they were written, and not as trees. */
  isExact: boolean;
  filter: Filter;
  /** A label for the messages in the filter's `seqs`. */
  selection?: string;
  /** The subagent's conversation that is shown in place of its step, and the step that is selected in it. */
  child?: string;
  childStep?: number;
  /** An event whose step is yet to be selected. */
  soughtStep?: number;
  /** The message or the tool's definition to bring into view, until it is. */
  sought?: { seq: number; words?: Words } | { position: number; tool?: string };
  /** Highlighted without filtering, after a search of all conversations. */
  highlight?: string;
  /** The `seq` of the selected compaction, and whether its two prompts stand in place of the messages. */
  compaction?: number;
  showsLoss: boolean;
  whatIf?: View;
  /** The changes of each what-if, which outlast its dialog. */
  drafts: Record<string, Draft>;
}

const IN_PLACE = {
  filter: {},
  selection: undefined,
  soughtStep: undefined,
  sought: undefined,
  highlight: undefined,
  showsLoss: false,
};
const FRESH = { ...IN_PLACE, child: undefined, childStep: undefined, compaction: undefined, whatIf: undefined };

export const useInspector = create<InspectorState>(() => ({
  tab: 'messages',
  question: 'findings',
  isExact: false,
  drafts: {},
  ...FRESH,
}));

/** The positions of the first and the last message on screen, and the `seq` of the first. */
export const useOnScreen = create<{ first: number; last: number; seq: number }>(() => ({ first: 0, last: 0, seq: 0 }));

usePlace.subscribe((place, before) => {
  if (place.conversation !== before.conversation) useInspector.setState(FRESH);
  else if (place.step !== before.step) useInspector.setState({ child: undefined });
});

export const setFilter = (change: Filter): void =>
  useInspector.setState(({ filter }) => ({ filter: { ...filter, ...change }, highlight: undefined }));

export const showChild = (child?: string): void => useInspector.setState({ ...FRESH, child });

const inMessages = (state: Partial<InspectorState>): void =>
  useInspector.setState({ ...IN_PLACE, tab: 'messages', ...state });

/** Selects the step of an event, and scrolls to its message. */
export const showMessage = (seq: number): void => inMessages({ soughtStep: seq, sought: { seq } });

export const showPosition = (position: number): void => inMessages({ sought: { position } });

export const showTool = (tool: string): void => inMessages({ sought: { position: 0, tool } });

export const showOnly = (seqs: number[], selection: string): void => inMessages({ filter: { seqs }, selection });

export const showLoss = (compaction: number): void =>
  useInspector.setState({ question: 'compaction', compaction, showsLoss: true });

/** Scrolls to the message of an event in the selected step, and highlights some of its words. */
export function showWords({ seq, ...words }: Words & { seq: number }): void {
  useInspector.setState({ ...FRESH, tab: 'messages', sought: { seq, words } });
}

/** Selects a result's step, and scrolls to one of its marks. */
export function showMarked({ seq, passages }: EventOf<'result'>, mark: Mark): void {
  const words = { passage: passages.findIndex(({ marks }) => marks.includes(mark)), start: mark.start, end: mark.end };
  useInspector.setState({ ...FRESH, tab: 'messages', soughtStep: seq, sought: { seq, words } });
}

export function showFound({ id, child, seq, excerpt: [, highlight] }: Found): void {
  showConversation(id);
  const sought = seq === undefined ? undefined : { seq };
  useInspector.setState({ ...FRESH, tab: 'messages', child, soughtStep: seq, sought, highlight });
}

export const NO_CHANGES: Draft = { edits: {}, omitted: [] };
export const draftKey = ({ id, upTo }: View): string => `${id} ${upTo}`;

export const changeDraft = (view: View, change: Partial<Draft>): void =>
  useInspector.setState(({ drafts }) => ({
    drafts: { ...drafts, [draftKey(view)]: { ...(drafts[draftKey(view)] ?? NO_CHANGES), ...change } },
  }));
