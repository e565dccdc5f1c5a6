import { BREAK, type Control, type Group, type Piece } from './page/pieces.ts';

export interface Line {
  text: string;
  /** Why a person cannot see it. Such a line is for the inspector, never for a model. */
  hidden?: string;
}

const LABEL_LENGTH = 160;
const MOST_OPTIONS = 25;

/** Also keeps a page from writing something that reads as an element of the snapshot. */
export const tidy = (text: string): string =>
  text
    .replace(/[ \t\n\r\f\u00a0]+/g, ' ')
    .trim()
    .replaceAll('[ref=', '[ref ');

export const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

export const quoted = (text: string): string => `"${text.replaceAll('"', '\\"')}"`;

function nameOf({ text, label }: Control): { name: string; besides?: string } {
  const [seen, told] = [tidy(text), shorten(tidy(label ?? ''), LABEL_LENGTH)];
  if (!told || seen.toLowerCase().includes(told.toLowerCase())) return { name: seen };
  return { name: told, besides: told.toLowerCase().includes(seen.toLowerCase()) ? undefined : seen };
}

function controlLine(control: Control, mostOptions: number): string {
  const { role, ref, states = [], value, options } = control;
  const { name, besides } = nameOf(control);
  const parts = [role, quoted(name), `[ref=${ref}]`, ...states];
  if (besides) parts.push(`shows ${quoted(besides)}`);
  if (value)
    parts.push(
      `value=${quoted(
        value
          .split(/\s*\n\s*/)
          .map(tidy)
          .join('\\n'),
      )}`,
    );
  if (options?.length) {
    const rest = options.length - mostOptions;
    parts.push(
      `options: ${options.slice(0, mostOptions).map(tidy).join(' | ')}${rest > 0 ? ` (and ${rest} more: grep finds them)` : ''}`,
    );
  }
  return parts.join(' ');
}

/** A cell's own blocks do not end its row. */
function withoutOuterBreaks(pieces: Piece[]): Piece[] {
  const isContent = (piece: Piece): boolean => piece !== BREAK && (typeof piece !== 'string' || piece.trim() !== '');
  return pieces.slice(Math.max(0, pieces.findIndex(isContent)), pieces.findLastIndex(isContent) + 1);
}

/** The snapshot: text as lines, and each control on a line of its own. Nothing is indented, which would cost tokens. */
export function snapshotLines(pieces: Piece[], mostOptions = MOST_OPTIONS): Line[] {
  const lines: Line[] = [];
  let waiting: Line[] = [];
  let text = '';
  let marker = '';
  let lastName = '';

  function endLine(nextName = ''): void {
    const line = text && tidy(text);
    // A field's label stands beside it, and is its name already.
    const isEcho = line === lastName || line === nextName;
    if (line && !isEcho && !/^[|·•,.;:()[\]/、，。 ]+$/.test(line)) {
      lines.push({ text: marker + line });
      marker = '';
    }
    if (line) lastName = '';
    text = '';
    for (const hidden of waiting) lines.push(hidden);
    waiting = [];
  }

  function addLine(line: string): void {
    endLine();
    lines.push({ text: line });
  }

  function addControl(control: Control): void {
    const label = control.role === 'link' || control.role === 'button' ? '' : tidy(control.label ?? '');
    endLine(label);
    if (label && lines.at(-1)?.text === label && !lines.at(-1)?.hidden) lines.pop();
    lines.push({ text: controlLine(control, mostOptions) });
    lastName = label;
    marker = '';
  }

  function addGroup({ kind, level = 1, pieces }: Group): void {
    endLine();
    if (kind === 'heading') marker = `${'#'.repeat(Math.min(Math.max(level, 1), 6))} `;
    if (kind === 'dialog') addLine('(dialog)');
    if (kind === 'row') {
      let cells = 0;
      for (const piece of pieces) {
        if (typeof piece !== 'object' || piece.kind !== 'cell') add([piece]);
        else add([cells++ > 0 ? ' | ' : '', ...withoutOuterBreaks(piece.pieces)]);
      }
    } else if (kind === 'code') {
      add(
        pieces.flatMap<Piece>((piece) =>
          typeof piece === 'string' ? piece.split(/(\n)/).map((part) => (part === '\n' ? BREAK : part)) : piece,
        ),
      );
    } else add(pieces);
    endLine();
    if (kind === 'heading') marker = '';
    if (kind === 'dialog') addLine('(end of dialog)');
  }

  function add(pieces: Piece[]): void {
    for (const piece of pieces) {
      if (typeof piece === 'string') text += piece;
      else if (piece === BREAK) endLine();
      else if (piece.kind === 'control') addControl(piece);
      else if (piece.kind === 'hidden') waiting.push({ text: tidy(piece.text), hidden: piece.reason });
      else if (piece.kind === 'image') text += ` [img: ${shorten(tidy(piece.text), LABEL_LENGTH)}] `;
      else if (piece.kind !== 'frame') addGroup(piece);
      else if (piece.pieces?.some((inner) => inner !== BREAK) !== false) {
        addLine(`(frame ${quoted(shorten(tidy(piece.text), LABEL_LENGTH))}${piece.pieces ? '' : ', not read'})`);
        add(piece.pieces ?? []);
        if (piece.pieces) addLine('(end of frame)');
      }
    }
  }

  add(pieces);
  endLine();
  return lines;
}
