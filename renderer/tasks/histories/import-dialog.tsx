import { FileInput, FolderSearch, LoaderCircle } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogButtons } from '../../ui/dialog.tsx';
import { TextArea } from '../../ui/field.tsx';
import { FilePicker } from '../../ui/file-picker.tsx';
import { Notice } from '../../ui/notice.tsx';
import { closeImport, importDropsAndPastes, importFiles, importLog, importText, useImport } from './importing.ts';
import { LogFinder } from './log-finder.tsx';

function ImportForm(): ReactElement {
  const { doing, errors } = useImport();
  const [text, setText] = useState('');
  const [isFinding, setIsFinding] = useState(false);
  const isBusy = doing !== undefined;
  const status = (
    <>
      {isBusy && <LoaderCircle size={14} className="spin" />}
      <span className="clip muted" role="status">
        {doing}
      </span>
    </>
  );
  const notices = errors.map((error) => (
    <Notice key={error} tone="danger">
      {error} Nothing of it was stored.
    </Notice>
  ));
  if (isFinding) {
    return (
      <div className="stack import">
        <LogFinder isBusy={isBusy} onPick={(path, follow) => void importLog(path, follow)} />
        {notices}
        <DialogButtons aside={status} onCancel={closeImport}>
          <Button onClick={() => setIsFinding(false)}>Back</Button>
        </DialogButtons>
      </div>
    );
  }
  return (
    <div className="stack import">
      <p className="muted">
        A coding agent’s log or database, a ChatGPT or Claude.ai export (ZIP), an Inspect log, a trace from Langfuse,
        LangSmith, Braintrust or OpenTelemetry, a HAR file, a request body or any list of messages. You can also drop or
        paste it onto the task view.
      </p>
      <div className="import-ways">
        <FilePicker multiple aria-label="Choose files" onPick={(files) => void importFiles(files)}>
          {(open) => (
            <Button icon={FileInput} disabled={isBusy} onClick={open}>
              Choose files…
            </Button>
          )}
        </FilePicker>
        <Button icon={FolderSearch} disabled={isBusy} onClick={() => setIsFinding(true)}>
          Find agents’ logs…
        </Button>
      </div>
      <TextArea
        label="Or paste it here"
        className="mono"
        rows={7}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {notices}
      <DialogButtons aside={status} onCancel={closeImport}>
        <Button kind="primary" disabled={isBusy || !text.trim()} onClick={() => void importText(text)}>
          Import
        </Button>
      </DialogButtons>
    </div>
  );
}

export function ImportDialog(): ReactNode {
  const isOpen = useImport((state) => state.isOpen);
  useEffect(importDropsAndPastes, []);
  return (
    isOpen && (
      <Dialog title="Import a history" onClose={closeImport}>
        <ImportForm />
      </Dialog>
    )
  );
}
