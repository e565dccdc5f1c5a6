import type { ReactNode } from 'react';
import { showSettings } from '../state/place.ts';
import { useSandbox } from '../state/sandbox.ts';
import { Button } from './button.tsx';
import { Notice } from './notice.tsx';

/** It cannot be dismissed: it shows for as long as programs run without a sandbox. */
export function SandboxWarning(): ReactNode {
  const status = useSandbox((sandbox) => sandbox.status);
  if (!status?.fault || !status.settings.allowUnconfined) return null;
  return (
    <Notice tone="warning" className="banner" action={<Button onClick={() => showSettings('sandbox')}>Review</Button>}>
      Shell commands and subagents run without a sandbox: each asks first, and can then reach all your files and any
      host.
    </Notice>
  );
}
