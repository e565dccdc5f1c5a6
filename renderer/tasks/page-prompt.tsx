import { type CSSProperties, type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import type { LiveFrame, LiveInput, LivePrompt } from '../../shared/api/live-page.ts';
import { base64Of } from '../state/files.ts';
import { attempt } from '../state/toast.ts';
import { Button } from '../ui/button.tsx';
import { FilePicker } from '../ui/file-picker.tsx';

type Answer = (answer: Omit<Extract<LiveInput, { type: 'answer' }>, 'type' | 'prompt'>) => void;
type Props<Kind extends LivePrompt['kind']> = { asks: Extract<LivePrompt, { kind: Kind }>; answer: Answer };

const MOST_MEGABYTES = 45;

function Buttons({
  answer,
  no = 'Cancel',
  children,
}: {
  answer: Answer;
  no?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="row">
      <span className="grow" />
      {no && <Button onClick={() => answer({ accept: false })}>{no}</Button>}
      {children}
    </div>
  );
}

function ValueForm({
  answer,
  no,
  yes = 'OK',
  children,
}: {
  answer: Answer;
  no?: string;
  yes?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        answer({ accept: true, value: String(new FormData(event.currentTarget).get('value') ?? '') });
      }}
    >
      {children}
      <Buttons answer={answer} no={no}>
        <Button kind="primary" type="submit">
          {yes}
        </Button>
      </Buttons>
    </form>
  );
}

function PageDialog({ asks: { type, site, message, value }, answer }: Props<'dialog'>): ReactElement {
  const isLeaving = type === 'beforeunload';
  return (
    <ValueForm
      answer={answer}
      no={isLeaving ? 'Stay' : type === 'alert' ? '' : undefined}
      yes={isLeaving ? 'Leave' : undefined}
    >
      <strong>{isLeaving ? `Leave ${site}?` : `${site || 'The page'} says`}</strong>
      <p className="page-words">{isLeaving ? 'Changes that you made may not be saved.' : message}</p>
      {type === 'prompt' && <input className="input" name="value" aria-label="Your answer" defaultValue={value} />}
    </ValueForm>
  );
}

function OptionList({ asks: { options, selected }, answer }: Props<'list'>): ReactElement {
  return (
    <select
      aria-label="Options"
      size={Math.max(2, Math.min(options.length, 10))}
      defaultValue={selected}
      onClick={({ target }) => target instanceof HTMLOptionElement && answer({ accept: true, value: target.value })}
      onKeyDown={({ key, currentTarget: { value } }) => key === 'Enter' && answer({ accept: value !== '', value })}
    >
      {options.map(({ label, group, isDisabled }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an option is known by its place
        <option key={index} value={index} disabled={isDisabled}>
          {group ? `${group}: ${label}` : label}
        </option>
      ))}
    </select>
  );
}

function FileChoice({ asks: { site, accept, multiple }, answer }: Props<'files'>): ReactElement {
  async function give(picked: File[]): Promise<void> {
    if (picked.reduce((sum, { size }) => sum + size, 0) > MOST_MEGABYTES * 1e6)
      throw new Error(`At most ${MOST_MEGABYTES} MB can be given to a page at once.`);
    const reading = picked.map(async (file) => ({
      name: file.name,
      type: file.type,
      base64: await base64Of(file),
    }));
    answer({ accept: picked.length > 0, files: await Promise.all(reading) });
  }
  return (
    <div className="stack">
      <strong>
        {site || 'The page'} asks for {multiple ? 'files' : 'a file'}
      </strong>
      <Buttons answer={answer}>
        <FilePicker
          aria-label="Files for the page"
          accept={accept}
          multiple={multiple}
          onPick={(files) => attempt(give(files))}
        >
          {(open) => (
            <Button kind="primary" onClick={open}>
              Choose…
            </Button>
          )}
        </FilePicker>
      </Buttons>
    </div>
  );
}

/** Beside its field, on the side that has more room. */
function placeOf({ prompt, width, height }: LiveFrame): CSSProperties {
  if (!prompt?.at) return { top: 8, left: '50%', translate: '-50%' };
  const { x, y, width: wide, height: high } = prompt.at;
  const share = (part: number, whole: number): string => `${Math.max(0, (100 * part) / whole)}%`;
  return {
    ...(x < width / 2 ? { left: share(x, width) } : { right: share(width - x - wide, width) }),
    ...(y < height / 2 ? { top: share(y + high, height) } : { bottom: share(height - y, height) }),
  };
}

/** A dialog, list or picker of the page. It lies inside the picture, so that it cannot pass for Chaperone's own. */
export function PagePrompt({ frame, send }: { frame: LiveFrame; send(input: LiveInput): void }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const controls = box.current?.parentElement?.querySelector('textarea');
    box.current?.querySelector<HTMLElement>('.input, select, .primary')?.focus();
    return () => controls?.focus();
  }, []);
  if (!frame.prompt) return null;
  const { id, asks } = frame.prompt;
  const answer: Answer = (given) => send({ type: 'answer', prompt: id, ...given });
  return (
    <div
      ref={box}
      className={`page-prompt ${asks.kind}-prompt`}
      role="dialog"
      aria-label="The page asks"
      style={placeOf(frame)}
      onKeyDown={({ key }) => key === 'Escape' && answer({ accept: false })}
    >
      {asks.kind === 'dialog' && <PageDialog asks={asks} answer={answer} />}
      {asks.kind === 'list' && <OptionList asks={asks} answer={answer} />}
      {asks.kind === 'files' && <FileChoice asks={asks} answer={answer} />}
      {asks.kind === 'picker' && (
        <ValueForm answer={answer}>
          <input className="input" name="value" aria-label="Value" {...asks.field} defaultValue={asks.value} />
        </ValueForm>
      )}
    </div>
  );
}
