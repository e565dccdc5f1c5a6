import type { ReactNode } from 'react';

export function SandboxWarning(): ReactNode {
  return null;
}
