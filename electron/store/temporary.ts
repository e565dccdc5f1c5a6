import { lstatSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onFile } from './explain-failure.ts';
import { isLocked, LOCKING_MS, lock } from './file-lock.ts';

const PREFIX = 'chaperone-tmp-';
const LOCK = 'lock';

let root: string | undefined;

function remove(folder: string): void {
  try {
    // The lock goes last, so that what a kill leaves of this is still known to be abandoned.
    for (const name of readdirSync(folder)) {
      if (name !== LOCK) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
    }
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // A browser may still be writing there. The next start tries again.
  }
}

function openRoot(): string {
  const folder = mkdtempSync(join(tmpdir(), PREFIX));
  const held = lock(join(folder, LOCK));
  // A second entry tells `isAbandoned` that the lock has been taken.
  mkdtempSync(join(folder, 'locked-'));
  process.once('exit', () => {
    held[Symbol.dispose]();
    remove(folder);
  });
  return folder;
}

/** An owner-only folder. If its maker does not remove it, it goes at the process's exit, or at the next start after a kill. */
export function temporaryFolder(kind: string): string {
  return onFile(join(tmpdir(), PREFIX), () => {
    // A system that tidies its temporary files may have taken it.
    if (!root || !lstatSync(root, { throwIfNoEntry: false })) root = openRoot();
    return mkdtempSync(join(root, `${kind}-`));
  });
}

function isAbandoned(folder: string): boolean {
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
  const wasLocked = readdirSync(folder).length > 1 || Date.now() - stats.mtimeMs > LOCKING_MS;
  return wasLocked && !isLocked(join(folder, LOCK));
}

/** Removes the temporary folders of killed processes: browser profiles, and files that were being uploaded. */
export function sweepTemporaryFolders(): void {
  try {
    const folders = readdirSync(tmpdir()).flatMap((name) => (name.startsWith(PREFIX) ? join(tmpdir(), name) : []));
    for (const folder of folders) if (folder !== root && isAbandoned(folder)) remove(folder);
  } catch {
    // Another process is sweeping too, or there is no such place.
  }
}
