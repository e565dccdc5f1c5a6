import { type Fields, fieldsOf, firstString } from './loose.ts';
import { readMessage } from './read-messages.ts';
import type { History, Turn } from './turn.ts';

export const isPiEntry = ({ type, cwd, message }: Fields): boolean =>
  (type === 'session' && cwd !== undefined) || (type === 'message' && 'role' in fieldsOf(message));

/** Entries form a tree. The model saw the path from the root to the last one. */
function currentBranch(entries: Fields[]): Fields[] {
  if (!entries.some(({ parentId }) => parentId)) return entries;
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const branch = new Set<Fields>();
  for (let entry = entries.at(-1); entry && !branch.has(entry); entry = byId.get(entry.parentId ?? null))
    branch.add(entry);
  return [...branch].reverse();
}

function turnsOf(entry: Fields): Turn[] {
  const message = fieldsOf(entry.message ?? entry);
  if (message.role === 'bashExecution') {
    return readMessage({
      role: 'user',
      content: `$ ${firstString(message.command) ?? ''}\n${firstString(message.output) ?? ''}`,
    });
  }
  if (typeof message.summary === 'string') return readMessage({ role: 'user', content: message.summary });
  if (entry.type === 'custom_message' || message.role === 'custom') return readMessage({ ...message, role: 'user' });
  return entry.type === 'message' ? readMessage(message) : [];
}

export function readPi(entries: Fields[]): History {
  const read = new Map(currentBranch(entries).map((entry) => [entry, turnsOf(entry)]));
  return {
    format: 'pi',
    model: firstString(
      ...entries
        .slice(-50)
        .reverse()
        .map((entry) => fieldsOf(entry.message).model ?? entry.modelId),
    ),
    turns: [...read.values()].flat(),
    tools: [],
    rest: entries.filter((entry) => !read.get(entry)?.length),
  };
}
