import type { ReactNode } from 'react';

export function WorkspacePicker(_props: { value: string; onChange(folder: string): void }): ReactNode {
  return null;
}
