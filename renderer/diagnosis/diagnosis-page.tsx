import type { ReactNode } from 'react';

export function DiagnosisPage(): ReactNode {
  return null;
}
