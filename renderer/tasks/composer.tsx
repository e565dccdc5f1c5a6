import { ArrowUp, Ellipsis, Paperclip, X } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { goesToModel } from '../../shared/events/intent.ts';
import type { Progress } from '../../shared/events/progress.ts';
import { ask } from '../state/api.ts';
import { attachmentsOf } from '../state/files.ts';
import { activeModelOf, useSettings } from '../state/settings.ts';
import { BLANK, keyOf, type Unsent, useUnsent } from '../state/unsent.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { FilePicker } from '../ui/file-picker.tsx';
import { Notice } from '../ui/notice.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { useAction } from '../ui/use-action.ts';
import { WorkspacePicker } from '../ui/workspace-picker.tsx';
import { AgentPicker } from './acp-agents/agent-picker.tsx';
import { followRoute } from './intents/follow-route.ts';
import { useCommands } from './intents/use-commands.tsx';

export function Composer({ id, progress }: { id?: string; progress: Progress }): ReactElement {
  const key = keyOf(id);
  const unsent = useUnsent((all) => all[key] ?? BLANK);
  const { text, files, mode = progress.setup?.mode ?? 'act', workspace = progress.setup?.workspace ?? '' } = unsent;
  const active = useSettings(({ overview }) => activeModelOf(overview)?.model);
  const model = progress.run || progress.setup?.model.scripted ? progress.setup?.model.name : active;
  const { isBusy, error, run, forget } = useAction();
  const change = (changed: Partial<Unsent>): void => {
    // The error was about the message as it stood.
    if (error) forget();
    useUnsent.setState({ [key]: { ...unsent, ...changed } });
  };
  const canSend = text.trim() !== '' && !isBusy;
  const commands = useCommands(text, (completed) => change({ text: completed }));
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!unsent.wantsFocus) return;
    field.current?.focus();
    field.current?.setSelectionRange(text.length, text.length);
    change({ wantsFocus: false });
  });

  const send = (): void =>
    run(async () => {
      const sent = await ask('intents.send', {
        id,
        text,
        mode,
        workspace,
        agent: unsent.agent,
        attachments: await attachmentsOf(files),
      });
      useUnsent.setState({ [key]: BLANK });
      // A message that reached no model has not put these choices into the log.
      const kept = goesToModel(sent.route.intent) ? {} : { mode: unsent.mode, workspace: unsent.workspace };
      useUnsent.setState({ [keyOf(sent.id)]: { ...BLANK, ...kept, wantsFocus: sent.route.intent !== 'schedule' } });
      followRoute(sent, mode);
    });

  return (
    <>
      {error && <Notice tone="danger">{error}</Notice>}
      <div className="composer">
        {commands.list}
        <textarea
          ref={field}
          {...commands.attributes}
          aria-label="Message"
          placeholder={`${id ? 'Add a follow-up' : 'Describe a task'}, or type / for commands…`}
          value={text}
          readOnly={isBusy}
          onChange={({ target }) => change({ text: target.value })}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing || commands.takeKey(event)) return;
            if (event.key !== 'Enter' || event.shiftKey) return;
            event.preventDefault();
            if (canSend) send();
          }}
        />
        <div className="chips">
          {files.map((file) => (
            <Button
              key={file.name}
              icon={X}
              aria-label={`Remove ${file.name}`}
              onClick={() => change({ files: files.filter((other) => other !== file) })}
            >
              {file.name}
            </Button>
          ))}
        </div>
        <div className="row">
          <Segmented
            label="Mode"
            value={mode}
            options={{ act: 'Act', read: 'Read only' }}
            onChange={(chosen) => change({ mode: chosen })}
          />
          <FilePicker
            multiple
            onPick={(picked) =>
              change({ files: [...new Map([...files, ...picked].map((file) => [file.name, file])).values()] })
            }
          >
            {(open) => <IconButton icon={Paperclip} label="Attach files" onClick={open} />}
          </FilePicker>
          <WorkspacePicker value={workspace} onChange={(folder) => change({ workspace: folder })} />
          <AgentPicker id={id} value={unsent.agent} onChange={(agent) => change({ agent })}>
            <span className="grow clip number model-name">{model ?? 'No model yet'}</span>
          </AgentPicker>
          <IconButton
            kind="primary"
            icon={isBusy ? Ellipsis : ArrowUp}
            label="Send"
            disabled={!canSend}
            onClick={send}
          />
        </div>
      </div>
    </>
  );
}
