import fs, { constants } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Problem } from '../../shared/problem.ts';
import { kindOf, realPath } from './paths.ts';

const MOVED = 'That path changed while it was being used, so nothing was done.';
const FAILURES: Record<string, string> = {
  ENOENT: 'There is no such file or folder in the workspace.',
  ENOTDIR: 'That path takes a file for a folder.',
  EISDIR: 'That is a folder, not a file.',
  EACCES: 'The user may not do that with this file.',
  EROFS: 'That file is read-only.',
  ENOSPC: 'The disk is full.',
  ENAMETOOLONG: 'That name is too long.',
  ELOOP: MOVED,
};

export function using<Result>(descriptor: number, work: (descriptor: number) => Result): Result {
  try {
    return work(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/**
 * Works in a folder, by its real path. A subagent may swap any part of that path for a link at any moment, so the
 * folder is opened, checked, and from then on named by its descriptor.
 */
export function inFolder<Result>(real: string, work: (folder: string) => Result): Result {
  try {
    if (process.platform !== 'linux') {
      if (realPath(real) !== real) throw new Problem(MOVED);
      return work(real);
    }
    return using(fs.openSync(real, constants.O_DIRECTORY), (descriptor) => {
      const held = `/proc/self/fd/${descriptor}`;
      if (fs.readlinkSync(held) !== real) throw new Problem(MOVED);
      return work(held);
    });
  } catch (error) {
    const failure = FAILURES[(error as NodeJS.ErrnoException).code ?? ''];
    throw failure ? new Problem(failure) : error;
  }
}

export function makeFolder(real: string): void {
  if (kindOf(real)) return;
  makeFolder(dirname(real));
  inFolder(dirname(real), (folder) => fs.mkdirSync(join(folder, basename(real))));
}
