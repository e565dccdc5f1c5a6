import { useCallback } from 'react';
import type { ConversationSummary } from '../../shared/events/progress.ts';
import { ask } from '../state/api.ts';
import { useTasks } from '../state/tasks.ts';
import { useLoaded } from './use-loaded.ts';

export function holdsWords(text: string, search: string): boolean {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** The conversations that the list has loaded, then any older ones whose title matches the search. */
export function useConversations(search: string): ConversationSummary[] {
  const known = useTasks((tasks) => tasks.conversations);
  const { value: titled = [] } = useLoaded(
    useCallback(() => ask('tasks.titled', { text: search.slice(0, 500) }), [search]),
  );
  return [...known, ...titled.filter(({ id }) => !known.some((each) => each.id === id))];
}
