import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import which from 'which';
import { Problem } from '../../../shared/problem.ts';

const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '`brew install llama.cpp`',
  win32: '`winget install llama.cpp`',
};
const ELSEWHERE = '`brew install llama.cpp` or `conda install -c conda-forge llama.cpp`';

/** An app that was started from the desktop, or before the install, does not have these on its PATH. */
const installFolders = (): string[] =>
  process.platform === 'win32'
    ? [join(homedir(), 'AppData', 'Local', 'Microsoft', 'WinGet', 'Links')]
    : ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin', '/home/linuxbrew/.linuxbrew/bin'];

/** The path of llama.cpp's server. `chosen` is the one in the settings, if any, and `where` says where to give one. */
export function findLlama(chosen: string, where = 'in Settings → Models'): string {
  const path = [process.env.PATH, ...installFolders()].filter(Boolean).join(delimiter);
  const found = which.sync(chosen || 'llama-server', { nothrow: true, path });
  if (found) return found;
  const cause = chosen ? `There is no program ${chosen}` : 'llama.cpp, which runs the model, was not found';
  const command = INSTALL[process.platform] ?? ELSEWHERE;
  throw new Problem(`${cause}: install it with ${command}, or give the path of llama-server ${where}.`);
}
