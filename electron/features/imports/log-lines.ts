import { decodeText } from '../../../shared/text/text-encoding.ts';
import { isFields, unquoted } from '../../histories/loose.ts';
import { logReaderOf } from '../../histories/read-histories.ts';
import { readJsonValues } from '../../histories/read-json.ts';
import type { LogReader } from '../../histories/reader.ts';
import { readAt } from '../../store/read-file.ts';

export const BATCH_BYTES = 262_144;
const NEWLINE = 10;

/** A path, or what a window has uploaded. */
export type Content = string | Uint8Array;

export const bytesAt = (content: Content, start: number, length: number): Buffer =>
  typeof content === 'string' ? readAt(content, start, length) : Buffer.from(content.subarray(start, start + length));

/** A line that is no JSON stays text, and is shown as an unknown entry. */
function valuesIn(line: string): unknown[] {
  const value = unquoted(line);
  if (typeof value !== 'string') return [value];
  try {
    return readJsonValues(line, '');
  } catch {
    return /^\s*(```\w*|\/\/.*)?\s*$/.test(line) ? [] : [line];
  }
}

export const entriesIn = (bytes: Buffer): unknown[] =>
  (decodeText(bytes) ?? String(bytes)).split('\n').flatMap(valuesIn);

export interface Batch {
  entries: unknown[];
  /** The offset after its last line. */
  end: number;
}

/** The lines from `start` to `size`, some at a time. Of a log that is growing, a half-written last line is left. */
export function* batchesOf(content: Content, start: number, size: number, isGrowing = false): Generator<Batch> {
  for (let [end, length] = [start, BATCH_BYTES]; end < size; ) {
    const bytes = bytesAt(content, end, Math.min(length, size - end));
    const [isLast, lines] = [bytes.length < length, bytes.lastIndexOf(NEWLINE) + 1];
    const isWhole = isLast && (!isGrowing || isFields(unquoted(String(bytes.subarray(lines)))));
    const taken = isWhole ? bytes.length : lines;
    [end, length] = [end + taken, taken > 0 ? BATCH_BYTES : length * 4];
    if (taken > 0) yield { entries: entriesIn(bytes.subarray(0, taken)), end };
    if (isLast) return;
  }
}

/** The reader for a file, if that is an agent's log with an entry a line. */
export function lineReaderOf(content: Content, size: number): LogReader | undefined {
  if (!/^\s*\{[^\n]/.test(new TextDecoder().decode(bytesAt(content, 0, 100)).replace('\r', ''))) return undefined;
  const entries = [...batchesOf(content, 0, size).take(2)].flatMap((batch) => batch.entries);
  return isFields(entries[0]) ? logReaderOf(entries) : undefined;
}
