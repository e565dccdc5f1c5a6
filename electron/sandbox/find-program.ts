import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { BadInput } from '../../shared/problem.ts';
import { readAt } from '../store/read-file.ts';
import { ownNode } from './own-node.ts';
import { isWithinAny, realPath } from './paths.ts';
import { SYSTEM_PATH, systemFolders } from './system-folders.ts';

export interface Program {
  /** What to start inside. */
  path: string;
  /** What it and its interpreter need to read. */
  trees: string[];
  /** For the front of PATH, so that a script finds the interpreter that was found here. */
  folders: string[];
}

export function findOnPath(name: string, isTrusted: (folder: string) => boolean = () => true): string | undefined {
  const path = [...(process.env.PATH ?? '').split(delimiter), ...SYSTEM_PATH].filter(isTrusted).join(delimiter);
  return which.sync(name, { nothrow: true, path }) ?? undefined;
}

/** The program on a script's `#!` line, past `env` and its options. */
function interpreterOf(file: string): string | undefined {
  let start: Buffer;
  try {
    start = readAt(file, 0, 256);
  } catch {
    return undefined;
  }
  const [first, ...rest] = (start.toString().match(/^#!\s*([^\n\0]+)/)?.[1] ?? '').split(/\s+/);
  return (first?.endsWith('/env') ? rest.find((word) => !/^-|=/.test(word)) : first) || undefined;
}

/** The least that a program is known to need. Its folder is not enough of a sign: ~/bin holds other things too. */
function treesOf(real: string, isScript: boolean): string[] {
  const [, project, name] = real.match(/^(.*?)\/node_modules\/((?:@[^/]+\/)?[^/]+)\//) ?? [];
  if (project !== undefined && name) {
    // A global package keeps its dependencies inside itself; in a project they lie beside it.
    const isHoisted = isScript && existsSync(join(project, 'package.json'));
    return [join(project, 'node_modules', isHoisted ? '' : name)];
  }
  const folder = dirname(real);
  if (!isScript && existsSync(join(folder, 'package.json'))) return [folder];
  // Such as pyenv's or rbenv's, which starts one of the versions beside it.
  if (isScript && basename(folder) === 'shims') return [dirname(folder)];
  const python = basename(real).match(/^python\d\.\d+/)?.[0];
  const libraries = python ? [python, `lib${python}.so.1.0`].map((part) => join(folder, '..', 'lib', part)) : [];
  return [real.match(/^\/opt\/(?!homebrew\/)[^/]+(?=\/)/)?.[0] ?? real, ...libraries.filter(existsSync)];
}

/** Finds a command as a shell would, with the package tree that it needs. */
export function findProgram(command: string, cwd: string, writable: readonly string[], depth = 0): Program {
  if (command === ownNode()) return { path: command, trees: [command], folders: [] };
  const found = findOnPath(/[/\\]/.test(command) ? resolve(cwd, command) : command);
  if (!found) throw new BadInput(`There is no program ${command}: install it, or give its full path.`);
  const real = realPath(found);
  const interpreter = interpreterOf(real);
  const place = realPath(dirname(found));
  // A subagent may have written this file or link itself, so it must not decide what is shown.
  const isPlanted = [found, place, real].some((path) => isWithinAny(path, writable));
  const isFollowed = interpreter && depth < 3 && !(isPlanted && interpreter.includes('/')) && findOnPath(interpreter);
  const inner = isFollowed ? findProgram(interpreter, cwd, writable, depth + 1) : undefined;

  const system = systemFolders().paths;
  const environment = existsSync(join(place, '..', 'pyvenv.cfg')) ? [dirname(place)] : [];
  const own = isPlanted ? [] : [...environment, ...(isWithinAny(real, system) ? [] : treesOf(real, !!interpreter))];
  const path = isWithinAny(place, [...system, ...writable, ...own]) ? join(place, basename(found)) : real;
  return {
    path,
    trees: [...own, ...(inner?.trees ?? [])],
    folders: inner ? [dirname(inner.path), ...inner.folders] : [],
  };
}
