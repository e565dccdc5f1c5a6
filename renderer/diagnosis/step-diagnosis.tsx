import type { ReactNode } from 'react';
import type { Step } from '../tasks/story.ts';

export function StepDiagnosis(_props: { step: Step }): ReactNode {
  return null;
}
