import { delimiter, dirname } from 'node:path';
import { BadInput } from '../../shared/problem.ts';
import { findProgram } from './find-program.ts';
import type { Guards } from './git-guards.ts';
import { guardsOf } from './guards.ts';
import { absolutePath, isWithin, isWithinAny, kindOf, realPath, refuseExposure } from './paths.ts';
import { SYSTEM_PATH, systemFolders } from './system-folders.ts';

const PASSED_VARIABLES = /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLORTERM|NO_COLOR)$/;
const WINDOWS_VARIABLES = /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC)$/i;

/** What a program is to see. */
export interface View {
  /** The program, by name or path, and its arguments. */
  command: readonly string[];
  /** Chaperone's data folder, which must stay out of sight. */
  dataFolder: string;
  /** Writable, and the working folder. Without one, the program starts in its private home. */
  workspace?: string;
  writable?: readonly string[];
  readable?: readonly string[];
  /** All of .git is read-only, not just its hooks and config. */
  readOnlyGit?: boolean;
  /** Beyond PATH, HOME, the locale and the proxy. Nothing else of Chaperone's environment gets in. */
  variables?: Record<string, string>;
}

/** A view with its links resolved and its dangers refused: all that a platform needs to set up the sandbox. */
export interface Policy {
  command: string[];
  workspace?: string;
  writable: string[];
  /** Beyond the system folders. None lies in a writable folder. */
  readable: string[];
  guards: Guards;
  variables: Record<string, string>;
}

const outermost = (paths: string[]): string[] =>
  [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));

function existing(path: string): string {
  const real = realPath(path);
  if (!kindOf(real))
    throw new BadInput(`There is no ${path} to show in the sandbox: make it, or take it off the list.`);
  return real;
}

/** Whether a path goes through a writable folder, where a subagent could have bent it towards anything. */
function passesThrough(path: string, folders: string[]): boolean {
  const parent = dirname(path);
  return parent !== path && (isWithinAny(realPath(parent), folders) || passesThrough(parent, folders));
}

export function policyOf({ command: [name = '', ...args], dataFolder, ...view }: View, more: string[] = []): Policy {
  const workspace = view.workspace === undefined ? undefined : existing(view.workspace);
  const extra = (view.writable ?? []).map(absolutePath);
  const roots = [...(workspace ? [workspace] : []), ...extra.map((path) => realPath(path))];
  const safe = (paths: string[]): string[] => paths.filter((path) => !passesThrough(path, roots)).map(existing);
  const writable = outermost([...(workspace ? [workspace] : []), ...safe(extra)]);

  const program = findProgram(name, workspace ?? process.cwd(), writable);
  const system = systemFolders().paths;
  const shown = [...safe((view.readable ?? []).map(absolutePath)), ...program.trees, ...more];
  const readable = outermost(shown).filter((path) => !isWithinAny(path, [...writable, ...system]));
  refuseExposure([...writable, ...readable, ...system], dataFolder);

  const visible = [...writable, ...readable, ...system, '/bin', '/sbin'];
  const folders = [...program.folders, ...(process.env.PATH ?? '').split(delimiter), ...SYSTEM_PATH].filter(
    (folder) => program.folders.includes(folder) || isWithinAny(folder, visible),
  );
  const isWindows = process.platform === 'win32';
  const passed = Object.keys(process.env)
    .filter((key) => PASSED_VARIABLES.test(key) || (isWindows && WINDOWS_VARIABLES.test(key)))
    .map((key) => [key, process.env[key]]);
  const variables = {
    ...(!isWindows && { PATH: [...new Set(folders)].join(delimiter) }),
    ...Object.fromEntries(passed),
    ...view.variables,
  };
  const command = [program.path, ...args];
  // bwrap reads its options with a NUL between them.
  if ([...command, ...Object.entries(variables).flat()].join().includes('\0'))
    throw new BadInput('A command or a variable cannot hold a NUL character.');
  return { command, workspace, writable, readable, guards: guardsOf(writable, view.readOnlyGit), variables };
}

/** The folders between a writable root and a guarded path. Renaming one would move the guard out of the way. */
export function pinnedFolders({ writable, guards }: Pick<Policy, 'writable' | 'guards'>): string[] {
  const guarded = [...guards.readOnly.keys()];
  const pinned = new Set<string>();
  for (const path of guarded) {
    for (let up = dirname(path); isWithinAny(up, writable) && !writable.includes(up); up = dirname(up)) pinned.add(up);
  }
  return [...pinned].filter((folder) => !isWithinAny(folder, guarded));
}
