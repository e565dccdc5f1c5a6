import { spawnSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';

export const root = dirname(import.meta.dirname);

/** Runs a package's script on this Node. Its output goes to standard error when the caller's is data. */
export function runPackage(
  script: string,
  args: string[],
  { env = {}, toStderr = false }: { env?: NodeJS.ProcessEnv; toStderr?: boolean } = {},
): boolean {
  const { status } = spawnSync(process.execPath, [join(root, 'node_modules', script), ...args], {
    cwd: root,
    stdio: ['ignore', toStderr ? 2 : 1, 2],
    env: { ...process.env, PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}`, ...env },
  });
  return status === 0;
}
