import { FileInput, type LucideIcon, Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import { isEvent } from '../../shared/events/events.ts';
import { FORMATS, type Format } from '../../shared/events/history-events.ts';
import type { ConversationSummary } from '../../shared/events/progress.ts';
import { useTasks } from '../state/tasks.ts';
import { Chip } from './chip.tsx';

export const KINDS: Partial<Record<ConversationSummary['kind'], { label: string; icon: LucideIcon }>> = {
  import: { label: 'Imported', icon: FileInput },
  tap: { label: 'Tapped', icon: Radio },
};

/** The format that the shown conversation was imported or tapped in. */
export function useFormat({ importedFormat }: ConversationSummary): Format {
  const tapped = useTasks(({ events }) => events.findLast(isEvent('history-prompt'))?.format);
  return importedFormat ?? tapped ?? 'chaperone';
}

/** Says where the shown conversation came from, unless it is one of Chaperone's own. */
export function KindChip({ summary }: { summary: ConversationSummary }): ReactNode {
  const format = useFormat(summary);
  const kind = KINDS[summary.kind];
  return (
    kind && (
      <Chip icon={kind.icon}>
        {kind.label} · {FORMATS[format]}
      </Chip>
    )
  );
}
