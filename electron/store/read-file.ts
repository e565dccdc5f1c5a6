import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { checkSize, type FileKind, maxBytesOf } from '../../shared/limits.ts';
import { BadInput, messageOf } from '../../shared/problem.ts';
import { textOfFile } from '../../shared/text/text-encoding.ts';

/** The path that stands for standard input. */
const STDIN = '-';
const PIECE_BYTES = 1_000_000;
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
};

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

/** Fills the buffer, unless the input ends first. */
function fill(descriptor: number, buffer: Buffer<ArrayBuffer>): Buffer<ArrayBuffer> {
  let filled = 0;
  for (let count = -1; count !== 0 && filled < buffer.length; ) {
    try {
      count = readSync(descriptor, buffer, filled, buffer.length - filled, null);
      filled += count;
    } catch (error) {
      // Windows ends a pipe with an error, and a pipe that does not block may have nothing yet.
      if (codeOf(error) === 'EOF') break;
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
  return buffer.subarray(0, filled);
}

/** A pipe or a device has no size and may have no end, so it is read only as far as the limit. */
function readWithin(descriptor: number, kind: FileKind, name: string): Buffer<ArrayBuffer> {
  const { size } = fstatSync(descriptor);
  checkSize(kind, name, size);
  const pieces: Buffer<ArrayBuffer>[] = [];
  for (let [total, wanted] = [0, size + 1]; ; wanted = Math.min(PIECE_BYTES, maxBytesOf(kind) + 1 - total)) {
    const piece = fill(descriptor, Buffer.allocUnsafeSlow(wanted));
    total += piece.length;
    checkSize(kind, name, total);
    if (piece.length < wanted) return pieces.length === 0 ? piece : Buffer.concat([...pieces, piece]);
    pieces.push(piece);
  }
}

/** A file that the user gave or may edit, within the limit of its kind. */
export function readBytes(path: string, kind: FileKind): Buffer<ArrayBuffer> {
  let opened: number | undefined;
  try {
    if (path === STDIN) return readWithin(0, kind, 'Standard input');
    opened = openSync(path, 'r');
    return readWithin(opened, kind, path);
  } catch (error) {
    if (error instanceof BadInput) throw error;
    throw new BadInput(`Cannot read ${path}: ${CAUSES[codeOf(error)] ?? messageOf(error)}.`);
  } finally {
    if (opened !== undefined) closeSync(opened);
  }
}

/** Up to `length` bytes of a file, from `start` on. */
export function readAt(path: string, start: number, length: number): Buffer {
  const [descriptor, buffer] = [openSync(path, 'r'), Buffer.allocUnsafe(length)];
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

export const readText = (path: string, kind: FileKind): string => textOfFile(readBytes(path, kind), path);
