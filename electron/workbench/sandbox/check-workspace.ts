import { realpathSync, statSync } from 'node:fs';
import { BadInput } from '../../../shared/problem.ts';

/** The real path of a folder that may serve as a workspace. */
export function checkWorkspace(folder: string, _home: string): string {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new BadInput(`There is no folder ${folder}.`);
  return realpathSync(folder);
}
