import { createHash } from 'node:crypto';
import { constants, createReadStream, createWriteStream, existsSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { DownloadProgress } from '../../../shared/rules/classifier.ts';
import type { HubFile } from '../../../shared/settings/local-models.ts';
import { sizeOf } from '../../../shared/text/size.ts';
import type { Fetch } from '../connect.ts';
import { causeOf } from '../server-words.ts';
import { askHub, HubProblem } from './ask-hub.ts';

const PROGRESS_MS = 200;
/** The `fetch` for models waits without end, since a model's own limit is a setting. */
const SILENCE_MS = 300_000;
/** Left free for the log and the browser. */
const SPARE_BYTES = 200e6;

type Source = Omit<HubFile, 'bytes'> & { bytes?: number };

export interface DownloadOptions {
  /** With the user's proxy and certificates. */
  fetch: Fetch;
  signal?: AbortSignal;
  onProgress(progress: DownloadProgress): void;
}

const partOf = (path: string): string => `${path}.part`;

/** How much of an unfinished download is on the disk. */
export const bytesSoFar = (path: string): number => statSync(partOf(path), { throwIfNoEntry: false })?.size ?? 0;

async function checkSpace(path: string, needed: number, file: string): Promise<void> {
  const { bavail, bsize } = await statfs(dirname(path));
  if (bavail * bsize >= needed + SPARE_BYTES) return;
  const [wanted, free] = [needed + SPARE_BYTES, bavail * bsize].map(sizeOf);
  throw new HubProblem(
    `${file} needs ${wanted} of disk space, and ${free} is free: make room, or choose a smaller file.`,
  );
}

async function fetchRest(
  source: Source,
  path: string,
  { fetch, signal, onProgress }: DownloadOptions,
  onBytes: () => void,
): Promise<void> {
  const { repo, revision, file, bytes } = source;
  const had = bytesSoFar(path);
  if (bytes && had >= bytes) return;
  if (bytes) await checkSpace(path, bytes - had, file);
  const headers = { 'accept-encoding': 'identity', ...(had > 0 && { range: `bytes=${had}-` }) };
  const response = await askHub(repo, `${repo}/resolve/${revision}/${encodeURI(file)}`, { fetch, headers, signal });
  // A mirror may ignore the range, and send it all.
  const start = response.status === 206 ? had : 0;
  const length = response.headers.has('content-encoding') ? 0 : Number(response.headers.get('content-length'));
  const total = bytes ?? (length ? start + length : undefined);
  let received = start;
  async function* bounded(): AsyncGenerator<Uint8Array> {
    for await (const chunk of response.body ?? []) {
      onBytes();
      yield chunk;
      received += chunk.length;
      if (bytes && received > bytes) return;
    }
  }
  // At fixed offsets, not appending: two processes that fetch one file then write the same bytes to the same places.
  const { O_CREAT, O_WRONLY } = constants;
  const part = await open(partOf(path), O_CREAT | O_WRONLY);
  const tell = (): void => onProgress({ file, done: bytesSoFar(path), total });
  const telling = setInterval(tell, PROGRESS_MS);
  try {
    await pipeline(bounded(), createWriteStream('', { fd: part, start }), { signal });
  } catch (error) {
    throw new HubProblem(`The download of ${file} broke off (${causeOf(error)}): try again.`);
  } finally {
    clearInterval(telling);
  }
  tell();
  if (total && bytesSoFar(path) < total) throw new HubProblem(`The download of ${file} ended early: try again.`);
}

async function isIntact({ bytes, sha256 }: Source, path: string, signal?: AbortSignal): Promise<boolean> {
  if (bytes && bytesSoFar(path) !== bytes) return false;
  if (!sha256) return true;
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(partOf(path), { signal, highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex') === sha256;
}

/** Fetches a file from the hub, from where an earlier try ended. `path` appears once it is whole and checked. */
export async function downloadFile(source: Source, path: string, options: DownloadOptions): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error('nothing came for five minutes')), SILENCE_MS);
  const signal = AbortSignal.any([silence.signal, ...(options.signal ? [options.signal] : [])]);
  try {
    await fetchRest(source, path, { ...options, signal }, () => timer.refresh()).finally(() => clearTimeout(timer));
    if (await isIntact(source, path, options.signal)) return await rename(partOf(path), path);
    await rm(partOf(path));
    throw new HubProblem(`${source.file} came with the wrong checksum or size, and was deleted: try again.`);
  } catch (error) {
    // Another process may have finished it meanwhile.
    if (!existsSync(path)) throw error;
  }
}
