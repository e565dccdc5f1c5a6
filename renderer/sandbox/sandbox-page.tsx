import type { ReactNode } from 'react';

export function SandboxPage(): ReactNode {
  return null;
}
