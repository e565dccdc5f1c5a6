import type { ReactNode } from 'react';

export function CallDiagnosis(_props: { call: string }): ReactNode {
  return null;
}
