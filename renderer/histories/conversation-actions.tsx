import './histories.css';
import { Download, Ellipsis } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';
import { EndStatus } from '../../shared/events.ts';
import type { ConversationSummary } from '../../shared/progress.ts';
import { ask } from '../api.ts';
import { showConversation } from '../place.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { saveFile } from '../ui/save-file.ts';
import { attempt } from '../ui/toast.tsx';
import { useAction } from '../ui/use-action.ts';

interface AskingProps {
  verb: 'Rename' | 'Delete';
  act(form: FormData): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

function Asking({ verb, act, onClose, children }: AskingProps): ReactElement {
  const { isBusy, error, run } = useAction();
  return (
    <Dialog title={`${verb} this conversation`} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          run(() => act(new FormData(event.currentTarget)).then(onClose));
        }}
      >
        {children}
        {error && <Notice tone="danger">{error}</Notice>}
        <div className="row">
          <span className="grow" />
          <Button onClick={onClose}>Cancel</Button>
          <Button kind={verb === 'Delete' ? 'danger' : 'primary'} type="submit" disabled={isBusy}>
            {verb}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export function ConversationActions({
  summary: { id, title, kind, status },
}: {
  summary: ConversationSummary;
}): ReactElement {
  const [asking, setAsking] = useState<AskingProps['verb']>();
  const close = (): void => setAsking(undefined);
  const save = async (as: 'json' | 'html'): Promise<void> =>
    saveFile(
      `chaperone-${id}.${as}`,
      await ask('histories.export', { id, as }),
      as === 'json' ? 'application/json' : 'text/html',
    );
  const replay = async (): Promise<void> => showConversation((await ask('replay.start', { id })).id);
  return (
    <>
      <IconButton icon={Download} label="Export" onClick={() => attempt(save('json'))} />
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger asChild>
          <Button kind="quiet" className="icon-only" icon={Ellipsis} aria-label="More" title="More" />
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content className="popup actions-menu" align="end" sideOffset={4} collisionPadding={8}>
            {['task', 'mcp', 'replay'].includes(kind) && (
              <DropdownMenu.Item disabled={!EndStatus.safeParse(status).success} onSelect={() => attempt(replay())}>
                Replay without a model
              </DropdownMenu.Item>
            )}
            <DropdownMenu.Item onSelect={() => attempt(save('html'))}>Export as HTML</DropdownMenu.Item>
            <DropdownMenu.Item onSelect={() => setAsking('Rename')}>Rename…</DropdownMenu.Item>
            <DropdownMenu.Item onSelect={() => setAsking('Delete')}>Delete…</DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      {asking === 'Rename' && (
        <Asking
          verb="Rename"
          act={(form) => ask('histories.rename', { id, title: String(form.get('title')) })}
          onClose={close}
        >
          <TextField label="Title" name="title" defaultValue={title} maxLength={120} required />
        </Asking>
      )}
      {asking === 'Delete' && (
        <Asking verb="Delete" act={() => ask('histories.delete', { id })} onClose={close}>
          <p>
            “{title}” is stopped and erased from this disk, with its downloads and its subagents’ conversations. This
            cannot be undone.
          </p>
        </Asking>
      )}
    </>
  );
}
