import type { ReactNode } from 'react';

export function DrillsView(): ReactNode {
  return null;
}
