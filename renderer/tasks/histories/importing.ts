import { create } from 'zustand';
import { messageOf } from '../../../shared/problem.ts';
import { ask } from '../../state/api.ts';
import { base64Of } from '../../state/files.ts';
import { showConversation } from '../../state/place.ts';
import { attempt } from '../../state/toast.ts';

const PIECE_BYTES = 3_000_000;
const PASTED = 'The pasted text';
/** Elements that handle drops and pastes themselves. */
const TAKERS = 'input, textarea, form, [contenteditable], [aria-label="Live page"]';

export const useImport = create<{ isOpen: boolean; doing?: string; errors: string[] }>(() => ({
  isOpen: false,
  errors: [],
}));

export const openImport = (): void => useImport.setState({ isOpen: true, errors: [] });

/** Shows what an import brings, and a long log as soon as its start is stored. */
async function show(importing: Promise<string[]>, mayLeave: boolean): Promise<void> {
  const early = await Promise.race([ask('histories.shown'), importing.then(() => null)]);
  if (early && mayLeave) attempt(importing);
  showConversation(early && mayLeave ? early : (await importing)[0]);
}

async function importFile(file: File, isLast: boolean): Promise<void> {
  const { name, size } = file;
  useImport.setState({ doing: `${name} is being read…` });
  await ask('histories.begin', { name, size, isNameless: name === PASTED });
  for (let offset = 0; offset < size; offset += PIECE_BYTES) {
    await ask('histories.upload', {
      offset,
      base64: await base64Of(file.slice(offset, offset + PIECE_BYTES)),
    });
  }
  useImport.setState({ doing: `${name} is being checked against the rules…` });
  await show(ask('histories.import'), isLast);
}

async function inTurn(imports: (() => Promise<void>)[]): Promise<void> {
  if (useImport.getState().doing) return;
  openImport();
  const errors: string[] = [];
  for (const run of imports) {
    if (useImport.getState().isOpen) await run().catch((error) => errors.push(messageOf(error)));
  }
  useImport.setState(({ isOpen }) => ({ isOpen: isOpen && errors.length > 0, doing: undefined, errors }));
}

export const importFiles = (files: File[]): Promise<void> =>
  inTurn(files.map((file) => () => importFile(file, file === files.at(-1))));

export const importText = (text: string): Promise<void> => importFiles([new File([text], PASTED)]);

export const importLog = (path: string, follow: boolean): Promise<void> =>
  inTurn([
    () => {
      useImport.setState({ doing: 'The log is being checked against the rules…' });
      return show(ask('logs.import', { path, follow }), true);
    },
  ]);

export function closeImport(): void {
  if (useImport.getState().doing) attempt(ask('histories.cancel'));
  useImport.setState({ isOpen: false });
}

/** Imports what is dropped or pasted anywhere that has no use for it. */
export function importDropsAndPastes(): () => void {
  const listening = new AbortController();
  const isFree = ({ defaultPrevented, target }: Event): boolean =>
    !defaultPrevented && !(target instanceof Element && target.closest(TAKERS) && !target.closest('.import'));
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files') || !isFree(event)) return;
    event.preventDefault();
    if (event.type === 'drop') void importFiles([...event.dataTransfer.files]);
  };
  const onPaste = (event: ClipboardEvent): void => {
    const [files, text = ''] = [[...(event.clipboardData?.files ?? [])], event.clipboardData?.getData('text/plain')];
    if (!isFree(event)) return;
    if (files.length > 0) void importFiles(files);
    else if (!useImport.getState().isOpen && /^\s*([[{]|```)/.test(text)) void importText(text);
  };
  window.addEventListener('dragover', onDrag, listening);
  window.addEventListener('drop', onDrag, listening);
  window.addEventListener('paste', onPaste, listening);
  return () => listening.abort();
}
