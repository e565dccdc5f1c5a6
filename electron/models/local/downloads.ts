import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, Problem } from '../../../shared/problem.ts';
import { type Download, HubFile } from '../../../shared/settings/local-models.ts';
import type { Fetch } from '../connect.ts';
import { bytesSoFar, downloadFile } from '../hub/download-file.ts';

const SOURCE = 'source.json';

/** The content decides, so a file that has changed on the hub is never joined to a part of the old one. */
function idOf({ repo, file, sha256, revision }: HubFile): string {
  const hash = createHash('sha256').update(`${repo}/${file}@${sha256 ?? revision}`);
  return `${repo.replace('/', '--')}-${hash.digest('hex').slice(0, 8)}`;
}

/** The GGUF files in the data folder. Each has a folder that also says where it is from, so it resumes after a restart. */
export class Downloads extends EventEmitter<{ changed: []; used: [] }> {
  readonly #folder: string;
  readonly #fetch: Fetch;
  readonly #running = new Map<string, { stop: AbortController; ended: Promise<unknown> }>();
  readonly #failures = new Map<string, string>();

  constructor(home: string, fetch: Fetch) {
    super();
    this.setMaxListeners(0);
    this.#folder = join(home, 'models');
    this.#fetch = fetch;
  }

  list(): Download[] {
    const ids = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return ids.flatMap((id) => this.#read(id) ?? []);
  }

  /**
   * Starts or resumes, and gives the whole file to `use`. Resolves to false if it is paused, or already under way.
   * A failure of either is also kept for the list.
   */
  async fetch(source: HubFile, use: (path: string) => Promise<unknown>): Promise<boolean> {
    const id = idOf(source);
    if (this.#running.has(id)) return false;
    const path = join(this.#folder, id, basename(source.file));
    const stop = new AbortController();
    this.#failures.delete(id);
    try {
      if (!existsSync(path)) await this.#download(id, source, path, stop);
      await use(path);
      this.emit('used');
      return true;
    } catch (error) {
      if (stop.signal.aborted) return false;
      this.#failures.set(id, messageOf(error));
      throw error;
    } finally {
      this.emit('changed');
    }
  }

  async pause(id: string): Promise<void> {
    const running = this.#running.get(id);
    running?.stop.abort();
    await running?.ended.catch(() => {});
  }

  async remove(id: string): Promise<void> {
    if (!this.list().some((download) => download.id === id)) return;
    await this.pause(id);
    rmSync(join(this.#folder, id), { recursive: true, force: true, maxRetries: 3 });
    this.emit('changed');
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.pause(id)));
  }

  async #download(id: string, source: HubFile, path: string, stop: AbortController): Promise<void> {
    try {
      mkdirSync(join(this.#folder, id), { recursive: true });
      if (!this.#read(id)) writeFileSync(join(this.#folder, id, SOURCE), JSON.stringify(source));
    } catch (error) {
      throw new Problem(`${this.#folder} cannot be written (${messageOf(error)}): make room, or mend its permissions.`);
    }
    const ended = downloadFile(source, path, {
      fetch: this.#fetch,
      signal: stop.signal,
      onProgress: () => this.emit('changed'),
    });
    this.#running.set(id, { stop, ended });
    this.emit('changed');
    await ended.finally(() => this.#running.delete(id));
  }

  #read(id: string): Download | undefined {
    let source: HubFile;
    try {
      source = HubFile.parse(JSON.parse(readFileSync(join(this.#folder, id, SOURCE), 'utf8')));
    } catch {
      return undefined;
    }
    const path = join(this.#folder, id, basename(source.file));
    const known = { id, source, path, failure: this.#failures.get(id) };
    if (existsSync(path)) return { ...known, done: source.bytes, status: 'whole' };
    return { ...known, done: bytesSoFar(path), status: this.#running.has(id) ? 'downloading' : 'paused' };
  }
}
