import type { ReactNode } from 'react';

export function TapPage(): ReactNode {
  return null;
}
