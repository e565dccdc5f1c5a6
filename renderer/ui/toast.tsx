import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../shared/problem.ts';
import { IconButton } from './button.tsx';
import { Notice } from './notice.tsx';

const useToast = create<{ message?: string }>(() => ({}));

/** For an action that has no place of its own to show a failure in. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error) => useToast.setState({ message: messageOf(error) }));
}

export function Toast(): ReactNode {
  const { message } = useToast();
  const dismiss = <IconButton icon={X} label="Dismiss" onClick={() => useToast.setState({ message: undefined })} />;
  return (
    message && (
      <Notice tone="danger" className="toast" action={dismiss}>
        {message}
      </Notice>
    )
  );
}
