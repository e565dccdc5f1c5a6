import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { LogEvent } from '../../shared/events/events.ts';
import { ConversationSummary } from '../../shared/events/progress.ts';
import { BadInput } from '../../shared/problem.ts';
import { parseInput } from '../../shared/text/parse-input.ts';
import type { BlobRow } from './blobs.ts';
import type { Records } from './records.ts';

const VERSION = 2;

/** A conversation with all that belongs to it. */
export interface Archive extends ConversationSummary {
  events: LogEvent[];
  blobs: BlobRow[];
  children: Archive[];
}

export function archiveOf(records: Records, id: string): Archive {
  const children = records.list(id).toReversed();
  return {
    ...records.summary(id),
    events: records.events(id),
    blobs: records.blobs(id).all(),
    children: children.map((child) => archiveOf(records, child.id)),
  };
}

function writable({ blobs, children, ...rest }: Archive): object {
  return {
    ...rest,
    blobs: blobs.map(({ data, ...blob }) => {
      // Text stays readable and searchable; an image, or a difference that splits a character, goes as base64.
      const bytes = Buffer.from(data);
      return isUtf8(bytes) ? { ...blob, text: bytes.toString() } : { ...blob, base64: bytes.toString('base64') };
    }),
    children: children.map(writable),
  };
}

/** Chaperone's own format, which docs/histories.md describes. */
export const writeArchive = (archive: Archive): string =>
  JSON.stringify({ format: 'chaperone', version: VERSION, ...writable(archive) }, null, 2);

const Length = z.number().int().nonnegative();
const Written = ConversationSummary.extend({
  events: z.array(LogEvent),
  blobs: z.array(
    z.object({
      hash: z.string().regex(/^[\da-f]{64}$/),
      base: z.string().nullable(),
      head: Length,
      tail: Length,
      text: z.string().optional(),
      base64: z.string().optional(),
    }),
  ),
  children: z.array(z.unknown()).default([]),
});

/** A difference may only refer back, and may not take more of its base than there is. */
function checkBlobs(blobs: BlobRow[], what: string): void {
  const lengths = new Map<string | null, number>([[null, 0]]);
  for (const [index, { hash, base, head, tail, data }] of blobs.entries()) {
    if (lengths.has(hash) || head + tail > (lengths.get(base) ?? -1)) {
      throw new BadInput(`${what} is damaged: blobs[${index}] does not fit those before it.`);
    }
    lengths.set(hash, head + data.length + tail);
  }
}

function checkEvents(events: LogEvent[], what: string): void {
  const [first] = events;
  const isList = first?.type === 'history';
  const fault = events.findIndex(
    ({ seq, type }, at) => seq !== at + 1 || (isList && at > 0 && type !== 'history-message'),
  );
  if (fault !== -1) throw new BadInput(`${what} is damaged: events[${fault}] is out of place.`);
  if (isList && first.count !== events.length - 1) throw new BadInput(`${what} is damaged: messages are missing.`);
}

export function readArchive(value: unknown, what: string): Archive {
  const version = z.object({ version: z.number() }).safeParse(value).data?.version ?? VERSION;
  if (version > VERSION)
    throw new BadInput(`${what} is from a newer Chaperone (format ${version}): update to open it.`);
  const { children, ...written } = parseInput(Written, value, what);
  const blobs = written.blobs.map(({ text, base64 = '', ...blob }) => ({
    ...blob,
    data: text === undefined ? Buffer.from(base64, 'base64') : Buffer.from(text),
  }));
  checkBlobs(blobs, what);
  checkEvents(written.events, what);
  return { ...written, blobs, children: children.map((child) => readArchive(child, what)) };
}
