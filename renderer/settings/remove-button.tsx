import { Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Overview } from '../../shared/api/settings.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { attempt } from '../ui/toast.tsx';
import { apply } from './settings-store.ts';

interface RemoveButtonProps {
  what: string;
  /** What is lost for good. */
  loss: string;
  remove(): Promise<Overview>;
}

export function RemoveButton({ what, loss, remove }: RemoveButtonProps): ReactElement {
  const [isAsking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  return (
    <>
      <IconButton icon={Trash2} label={`Remove ${what}`} onClick={() => setAsking(true)} />
      {isAsking && (
        <Dialog title={`Remove ${what}?`} onClose={close}>
          <p>{loss}</p>
          <div className="row">
            <span className="grow" />
            <Button onClick={close}>Cancel</Button>
            <Button kind="danger" onClick={() => attempt(apply(remove()).finally(close))}>
              Remove
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
