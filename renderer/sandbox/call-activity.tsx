import type { ReactNode } from 'react';

export function CallActivity(_props: { id: string; call: string; tool: string }): ReactNode {
  return null;
}
