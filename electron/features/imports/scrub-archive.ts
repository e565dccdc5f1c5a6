import { isUtf8 } from 'node:buffer';
import type { LogEvent } from '../../../shared/events/events.ts';
import type { Passage } from '../../../shared/events/passage.ts';
import { isFields } from '../../histories/loose.ts';
import { type BlobRow, bytesOf, rowOf, type StoredBlob } from '../../store/blobs.ts';
import type { Archive } from '../../store/export-conversation.ts';

type Clean = (text: string) => string;

/** These keys hold the log's own words, which must survive a short secret that happens to equal one. */
const OWN_KEYS = /^(type|role|kind|zone|status|stage|decision|choice|mode|fence|cause|by|format|threat|action)$/;
const HASH = /^[\da-f]{64}$/;

const PLACEHOLDERS = /((?:<(?:secret|credential)>[^<>]{1,80}<\/(?:secret|credential)>)+)/;

/** The stretches between the placeholders of a cleaned text, each with its start there and in the old text. */
function keptStretches(old: string, text: string): { from: number; to: number; length: number }[] {
  let to = 0;
  const pieces = text.split(PLACEHOLDERS).flatMap((piece, index) => {
    to += piece.length;
    return index % 2 === 0 ? { piece, to: to - piece.length } : [];
  });
  let [left, right] = [0, old.length];
  const earliest = pieces.map(({ piece }, index) => {
    const at =
      index === pieces.length - 1 && old.endsWith(piece) ? old.length - piece.length : old.indexOf(piece, left);
    if (at !== -1) left = at + piece.length;
    return at;
  });
  const latest = pieces.toReversed().map(({ piece }, index) => {
    const at = index === pieces.length - 1 && old.startsWith(piece) ? 0 : old.lastIndexOf(piece, right - piece.length);
    if (at !== -1) right = at;
    return at;
  });
  // A stretch that also occurs within a secret has no sure place, and counts as changed.
  return pieces.flatMap(({ piece, to }, index) => {
    const from = earliest[index] ?? -1;
    return from !== -1 && from === latest.at(-1 - index) ? { from, to, length: piece.length } : [];
  });
}

/** Marks stay on their words. One that reaches into a redaction covers all of it, so that none lets more through. */
function withText(passage: Passage, text: string): Passage {
  const kept = keptStretches(passage.text, text);
  const marks = passage.marks.map((mark) => {
    const first = kept.findLast(({ from }) => from <= mark.start);
    const last = kept.find(({ from, length }) => from + length >= mark.end);
    const start = first ? first.to + Math.min(mark.start - first.from, first.length) : 0;
    const end = last ? last.to + Math.max(mark.end - last.from, 0) : text.length;
    return { ...mark, start, end: Math.max(start, end) };
  });
  return { ...passage, text, marks };
}

/** In a call's input the keys are text too, and no value is a word of the log's. */
function cleanedInput(value: unknown, clean: Clean): unknown {
  if (typeof value === 'string') return clean(value);
  if (Array.isArray(value)) return value.map((item) => cleanedInput(item, clean));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [clean(name), cleanedInput(item, clean)]));
}

function cleaned(value: unknown, clean: Clean, key = ''): unknown {
  if (typeof value === 'string') return OWN_KEYS.test(key) && /^[a-z_-]{1,24}$/.test(value) ? value : clean(value);
  if (key === 'input') return cleanedInput(value, clean);
  if (Array.isArray(value)) return value.map((item) => cleaned(item, clean));
  if (!isFields(value)) return value;
  const copy = Object.fromEntries(Object.entries(value).map(([name, item]) => [name, cleaned(item, clean, name)]));
  const isMarked = Array.isArray(copy.marks) && typeof copy.text === 'string' && copy.text !== value.text;
  return isMarked ? withText({ ...(copy as Passage), text: String(value.text) }, String(copy.text)) : copy;
}

/** The blobs with their text cleaned, and the hash that each has now. A blob is kept whole only while it is a base. */
function cleanedBlobs(blobs: BlobRow[], clean: Clean): { rows: BlobRow[]; hashes: Map<string, string> } {
  const lastUses = new Map(blobs.map(({ base, hash }) => [base, hash]));
  const bases = new Map<string | null, { old: Buffer; now: StoredBlob }>();
  const [rows, hashes] = [new Map<string, BlobRow>(), new Map<string, string>()];
  for (const blob of blobs) {
    const base = bases.get(blob.base);
    const old = bytesOf(base?.old ?? Buffer.alloc(0), blob);
    const bytes = isUtf8(old) ? Buffer.from(clean(old.toString())) : old;
    const row = rowOf(bytes, base?.now);
    if (!rows.has(row.hash)) rows.set(row.hash, row);
    hashes.set(blob.hash, row.hash);
    if (lastUses.has(blob.hash)) bases.set(blob.hash, { old, now: { hash: row.hash, bytes } });
    if (lastUses.get(blob.base) === blob.hash) bases.delete(blob.base);
  }
  return { rows: [...rows.values()], hashes };
}

/** The texts of a conversation's title and events, and of its subagents'. Request bodies only repeat them. */
export function textsIn({ title, events, children }: Archive): string[] {
  const texts = [title];
  cleaned(events, (text) => {
    texts.push(text);
    return text;
  });
  return [...texts, ...children.flatMap(textsIn)];
}

/** Takes something out of every text of a conversation. If it is nowhere, nothing changes. */
export function scrubArchive(archive: Archive, clean: Clean): Archive {
  let isFound = false;
  const noting: Clean = (text) => {
    const result = HASH.test(text) ? text : clean(text);
    isFound ||= result !== text;
    return result;
  };
  const children = archive.children.map((child) => scrubArchive(child, clean));
  const scrubbed = { ...archive, title: clean(archive.title), children };
  const events = cleaned(archive.events, noting) as LogEvent[];
  for (const { data, base } of archive.blobs) if (base || isUtf8(data)) noting(Buffer.from(data).toString());
  if (!isFound) return scrubbed;
  const { rows, hashes } = cleanedBlobs(archive.blobs, clean);
  return { ...scrubbed, blobs: rows, events: cleaned(events, (text) => hashes.get(text) ?? text) as LogEvent[] };
}
