import './results.css';
import { Download, ExternalLink, FileDown, FilePen, FolderOpen } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { ResultFile } from '../../../shared/api/results.ts';
import { sizeOf } from '../../../shared/text/size.ts';
import { ask } from '../../state/api.ts';
import { useResults } from '../../state/results.ts';
import { attempt } from '../../state/toast.ts';
import { Button } from '../../ui/button.tsx';
import { counted } from '../../ui/format.ts';
import { saveFile } from '../../ui/save-file.ts';

const MOST_ON_A_STEP = 5;

function FileRow({ id, file: { path, name, place, bytes, mayOpen } }: { id: string; file: ResultFile }): ReactElement {
  const Icon = place === 'download' ? FileDown : FilePen;
  const open = (inFolder: boolean) => () => attempt(ask('results.open', { id, path, inFolder }));
  const save = async (): Promise<void> => {
    const content = Uint8Array.fromBase64(await ask('results.read', { id, path }));
    saveFile(name.split(/[/\\]/).at(-1) ?? name, content, 'application/octet-stream');
  };
  return (
    <li className="row">
      <Icon size={14} role="img" aria-label={place === 'download' ? 'Downloaded' : 'Written'} />
      <span className="clip" title={path}>
        {name}
      </span>
      <span className="grow muted size">{sizeOf(bytes)}</span>
      {window.chaperone && mayOpen && (
        <Button kind="quiet" icon={ExternalLink} aria-label={`Open ${name}`} onClick={open(false)}>
          Open
        </Button>
      )}
      {window.chaperone ? (
        <Button kind="quiet" icon={FolderOpen} aria-label={`Show in folder: ${name}`} onClick={open(true)}>
          Show in folder
        </Button>
      ) : (
        <Button kind="quiet" icon={Download} aria-label={`Save ${name}`} onClick={() => attempt(save())}>
          Save
        </Button>
      )}
    </li>
  );
}

function FileRows({ id, files }: { id: string; files: ResultFile[] }): ReactElement {
  return (
    <ul className="result-files">
      {files.map((file) => (
        <FileRow key={file.path} id={id} file={file} />
      ))}
    </ul>
  );
}

export function StepFiles({ id, calls }: { id: string; calls: { id: string }[] }): ReactNode {
  const files = useResults((results) => results.files).filter((file) => calls.some((call) => call.id === file.call));
  return files.length > 0 && <FileRows id={id} files={files.slice(0, MOST_ON_A_STEP)} />;
}

export function TaskFiles({ id }: { id: string }): ReactNode {
  const files = useResults((results) => results.files);
  if (files.length === 0) return null;
  return (
    <details className="foot-list">
      <summary>{counted(files.length, 'file')}</summary>
      <FileRows id={id} files={files} />
    </details>
  );
}
