import type { ReactNode } from 'react';
import type { ConversationSummary } from '../../shared/progress.ts';

export function HistoryView(_props: { summary: ConversationSummary }): ReactNode {
  return null;
}
