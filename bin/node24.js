import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';

/**
 * Runs a script in this process if its Node is new enough, and otherwise on the `node` package's binary.
 * @param {string} script
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function runOnNode24(script, args) {
  if (Number.parseInt(process.versions.node, 10) >= 24) {
    process.argv = [process.execPath, script, ...args];
    await import(pathToFileURL(script).href);
    return;
  }
  const folder = dirname(createRequire(import.meta.url).resolve('node/package.json'));
  const child = spawn(join(folder, 'bin', 'node'), [script, ...args], { stdio: 'inherit' });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
  child.on('error', () => {
    console.error('Chaperone needs Node 24, and its own copy is missing: run `npm rebuild node`.');
    process.exit(1);
  });
}
