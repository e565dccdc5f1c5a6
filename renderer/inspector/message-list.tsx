import { CircleAlert } from 'lucide-react';
import { type ReactElement, type ReactNode, useCallback, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import type { CountedMessage, Inspection } from '../../shared/api/inspector.ts';
import { ask } from '../api.ts';
import type { Step } from '../tasks/story.ts';
import { EmptyState } from '../ui/empty-state.tsx';
import { count } from '../ui/format.ts';
import { useLoaded } from '../ui/use-loaded.ts';
import { MessageCard, ToolsCard } from './message-card.tsx';

type Row = CountedMessage | 'tools' | 'divider';

function Totals({ inspection, step: { request, reply } }: { inspection: Inspection; step: Step }): ReactNode {
  if (!request) return null;
  const { messages, toolTokens, contextTokens } = inspection;
  const { input, cached } = reply?.usage ?? {};
  const estimate = messages.reduce((sum, { tokens }) => sum + tokens, toolTokens);
  return (
    <p className="totals number">
      {messages.length} messages sent · {input ? count(input) : `about ${count(estimate)}`} of {count(contextTokens)}{' '}
      tokens
      {input ? ' by the provider’s count' : ''}
      {cached ? ` · ${count(cached)} cached` : ''}
    </p>
  );
}

export function MessageList({ id, step }: { id: string; step: Step }): ReactElement | undefined {
  const { until } = step;
  const upTo = step.request?.upTo ?? step.seq - 1;
  const load = useCallback(
    async () => ({ upTo, ...(await ask('inspector.messages', { id, upTo, until })) }),
    [id, upTo, until],
  );
  const { value: inspection, error } = useLoaded(load);
  const [flipped, setFlipped] = useState<ReadonlySet<string>>(new Set());
  if (error) {
    return (
      <EmptyState icon={CircleAlert} title="This step cannot be shown">
        {error}
      </EmptyState>
    );
  }
  if (!inspection) return undefined;

  const { messages, following, tools, toolTokens } = inspection;
  const before: Row[] = [...(tools.length > 0 ? ['tools' as const] : []), ...messages];
  const rows: Row[] = following.length > 0 ? [...before, 'divider', ...following] : before;
  const keyOf = (row: Row): string => (typeof row === 'string' ? row : `${row.seq} ${row.role}`);
  const contentOf = (row: Row): ReactNode => {
    if (row === 'divider')
      return (
        <p className="divider">{step.request ? 'Sent up to here · the reply and its results follow' : 'This call'}</p>
      );
    const key = keyOf(row);
    // What is the same at every step starts folded.
    const isOpen = (row === 'tools' || row.role === 'system') === flipped.has(key);
    const fold = { isOpen, onToggle: () => setFlipped(flipped.symmetricDifference(new Set([key]))) };
    return row === 'tools' ? (
      <ToolsCard tools={tools} tokens={toolTokens} {...fold} />
    ) : (
      <MessageCard id={id} message={row} {...fold} />
    );
  };
  return (
    <>
      <Totals inspection={inspection} step={step} />
      <Virtuoso
        key={`${inspection.upTo} ${following.length}`}
        className="scroll"
        role="region"
        aria-label="Messages"
        data={rows}
        initialTopMostItemIndex={following.length > 0 ? before.length : rows.length - 1}
        increaseViewportBy={2000}
        computeItemKey={(_index, row) => keyOf(row)}
        itemContent={(_index, row) => contentOf(row)}
      />
    </>
  );
}
