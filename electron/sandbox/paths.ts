import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { BadInput } from '../../shared/problem.ts';

const MAX_LINKS = 40;

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

export const isWithinAny = (path: string, folders: readonly string[]): boolean =>
  folders.some((folder) => isWithin(path, folder));

export function kindOf(path: string): 'folder' | 'link' | 'file' | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'file');
  } catch {
    return undefined;
  }
}

/** Where a path leads, or would lead once it is made. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
    const last = join(realPath(dirname(path), links), basename(path));
    if (links >= MAX_LINKS || kindOf(last) !== 'link') return last;
    return realPath(resolve(dirname(last), readlinkSync(last)), links + 1);
  }
}

export const absolutePath = (typed: string): string => resolve(typed.replace(/^~(?=$|[/\\])/, () => homedir()));

/** The folders that no sandbox may show (P7), by the names that the user knows. */
export const hiddenFolders = (dataFolder: string): Record<string, string> => ({
  '~/.ssh': realPath(join(homedir(), '.ssh')),
  '~/.gnupg': realPath(join(homedir(), '.gnupg')),
  "Chaperone's data folder": realPath(dataFolder),
});

/** Throws if one of these real paths holds a hidden folder or lies in one. */
export function refuseExposure(paths: readonly string[], dataFolder: string): void {
  for (const [name, hidden] of Object.entries(hiddenFolders(dataFolder))) {
    const exposing = paths.find((path) => isWithin(hidden, path) || isWithin(path, hidden));
    if (exposing) throw new BadInput(`${exposing} would expose ${name}: choose a folder apart from it.`);
  }
  const system = paths.find((path) => isWithinAny(path, ['/proc', '/sys', '/dev']) && !isWithin(path, '/dev/shm'));
  if (system) throw new BadInput(`${system} would expose the machine's processes or devices: choose another folder.`);
}
