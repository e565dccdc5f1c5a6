// Runs on Node 20 with nothing installed: installs the packages, then runs the named script on Node 24.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runOnNode24 } from '../bin/node24.js';

const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(file) {
  const path = join(root, file);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

const installed = packagesIn('node_modules/.package-lock.json');
const isCurrent = Object.entries(packagesIn('package-lock.json')).every(
  ([path, wanted]) => !path || wanted.optional || installed[path]?.version === wanted.version,
);

if (!isCurrent) {
  console.error('Installing packages…');
  const install = 'npm install --include=dev --no-save --no-audit --no-fund --loglevel=error';
  if (spawnSync(install, { cwd: root, shell: true, stdio: ['ignore', 2, 2] }).status !== 0) {
    console.error('The packages could not be installed; mend what npm reports above and try again.');
    process.exit(1);
  }
}

const [script = '', ...args] = process.argv.slice(2);
await runOnNode24(join(root, script), args);
