import type { ConversationSummary, Status } from '../../shared/events/progress.ts';
import { showConversation } from './place.ts';
import { askToNotify, raise } from './system-notification.ts';
import { useTasks } from './tasks.ts';

const TITLES: Partial<Record<Status, string>> = {
  waiting: 'A task needs you',
  paused: 'A task has paused',
  done: 'A task is done',
  failed: 'A task has failed',
  'step-limit': 'A task has reached its limit',
};

const shown = new Map<string, Notification>();

function notify({ id, kind, status, title }: ConversationSummary, before?: Status): void {
  shown.get(id)?.close();
  shown.delete(id);
  if (status === 'running' && navigator.userActivation.isActive) askToNotify();
  const heading = TITLES[status];
  // Schedules have alerts of their own, and an MCP client that ends has nothing to show.
  const isNews = status === 'waiting' || (kind !== 'mcp' && (before === 'running' || before === 'waiting'));
  if (!heading || !isNews || /^(scheduled|import|tap)$/.test(kind)) return;
  if (document.hasFocus()) return;
  const notification = raise(heading, { body: title, tag: `${id} ${status}` }, () => showConversation(id));
  if (notification) shown.set(id, notification);
}

useTasks.subscribe(({ conversations }, { conversations: earlier }) => {
  if (conversations === earlier || !('Notification' in window)) return;
  const before = new Map(earlier.map(({ id, status }) => [id, status]));
  for (const summary of conversations)
    if (summary.status !== before.get(summary.id)) notify(summary, before.get(summary.id));
});
