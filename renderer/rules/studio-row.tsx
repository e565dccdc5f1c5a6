import type { ReactElement, ReactNode } from 'react';
import { ROW } from '../ui/focus.ts';

interface StudioRowProps {
  isSelected: boolean;
  /** The second line. */
  summary?: string;
  onSelect(): void;
  children: ReactNode;
}

/** A policy, or a row of the evidence table, in its list. */
export function StudioRow({ isSelected, summary, onSelect, children }: StudioRowProps): ReactElement {
  return (
    <button type="button" className="list-row" {...ROW} aria-current={isSelected} onClick={onSelect}>
      <span className="row">{children}</span>
      <span className="clip muted">{summary}</span>
    </button>
  );
}

/** A name for a new one, such as "Policy 3". */
export function unusedName(noun: string, rows: { id: string }[]): string {
  let number = rows.length + 1;
  while (rows.some(({ id }) => id === `${noun} ${number}`)) number++;
  return `${noun} ${number}`;
}
