import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { maxBytesOf } from '../../../shared/limits.ts';
import { BadInput } from '../../../shared/problem.ts';
import { siteOf } from '../../../shared/text/site.ts';
import type { ReceivedFiles } from '../../browser/received-files.ts';
import { Workspace } from '../../sandbox/workspace.ts';
import type { AttachmentStore } from '../../store/attachment-store.ts';
import { temporaryFolder } from '../../store/temporary.ts';

const PLACES = { attachment: 'an attachment', download: 'a download', workspace: 'a workspace file' };
const QUALIFIED = /^(attachment|download|workspace):\s*(.+)$/s;

export interface NamedFile {
  place: keyof typeof PLACES;
  name: string;
  /** Where a download came from. */
  url?: string;
  /** What its server said of its encoding. */
  charset?: string;
  bytes: Uint8Array;
}

interface FileSurroundings {
  received: ReceivedFiles;
  /** Default: in memory. */
  attachments?: Pick<AttachmentStore, 'get' | 'set'>;
  workspace(): string | undefined;
  isPrivate(url: string): boolean;
  /** Notes that the conversation has seen private data from this source (P3). */
  markSeen(source: string): void;
}

/** The files that a model can name: attachments, downloads and those of the workspace. */
export class ConversationFiles {
  readonly #around: FileSurroundings;
  readonly #attached: Pick<AttachmentStore, 'get' | 'set'>;
  readonly #folders: string[] = [];

  constructor(around: FileSurroundings) {
    this.#around = around;
    this.#attached = around.attachments ?? new Map<string, Uint8Array>();
  }

  add({ name, bytes }: { name: string; bytes: Uint8Array }): void {
    this.#attached.set(name, bytes);
  }

  /** The one file of this name. If it is private, its source counts as seen from now on. */
  find(given: string): NamedFile {
    const [, place, name = given] = QUALIFIED.exec(given) ?? [];
    const looksIn = (wanted: NamedFile['place']): boolean => !place || place === wanted;
    const attached = looksIn('attachment') && this.#attached.get(name);
    const downloaded = looksIn('download') && this.#around.received.find(name);
    const found: NamedFile[] = [];
    if (attached) found.push({ place: 'attachment', name, bytes: attached });
    if (downloaded) found.push({ place: 'download', ...downloaded });
    if (looksIn('workspace')) found.push(...this.#inWorkspace(name, found.length > 0));

    const [file] = found;
    if (!file)
      throw new BadInput(
        'No attachment, download or workspace file has that name. If it was attached, ask the user to attach it again.',
      );
    if (found.some(({ bytes }) => Buffer.compare(bytes, file.bytes) !== 0)) {
      const [kinds, prefixes] = [found.map(({ place }) => PLACES[place]), found.map(({ place }) => `"${place}:"`)];
      throw new BadInput(`That is the name of ${kinds.join(' and of ')}: put ${prefixes.join(' or ')} before it.`);
    }
    // Where a download came from is not kept over a restart, so it then counts as private.
    if (file.place === 'download' && (!file.url || this.#around.isPrivate(file.url)))
      this.#around.markSeen(file.url ? siteOf(file.url) : file.name);
    return file;
  }

  /** A copy for the browser, which reads it later, when a workspace path could already lead elsewhere. */
  copyOf({ name, bytes }: NamedFile): string {
    const folder = temporaryFolder('upload');
    this.#folders.push(folder);
    const path = join(folder, basename(name));
    writeFileSync(path, bytes, { mode: 0o600 });
    return path;
  }

  close(): void {
    for (const folder of this.#folders) rmSync(folder, { recursive: true, force: true });
  }

  #inWorkspace(path: string, isElsewhere: boolean): NamedFile[] {
    const root = this.#around.workspace();
    if (!root) return [];
    const workspace = new Workspace(root);
    if (isElsewhere && !workspace.holds(path)) return [];
    // Even "no such file" tells of the workspace.
    this.#around.markSeen(root);
    workspace.nameOf(path);
    if (!workspace.holds(path)) return [];
    return [{ place: 'workspace', name: path, bytes: workspace.read(path, maxBytesOf('named')) }];
  }
}
