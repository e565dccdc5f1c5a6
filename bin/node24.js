import { spawn } from 'node:child_process';
import module, { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const here = dirname(fileURLToPath(import.meta.url));

/** @returns {never} */
function failWithoutNode() {
  const fix = `run \`npm rebuild node --no-ignore-scripts\` where you installed it (with -g if you used that)`;
  console.error(`chaperone: Its copy of Node 24 is missing: ${fix}, or start it with Node 24.`);
  process.exit(1);
}

function packagedNode() {
  try {
    const require = createRequire(import.meta.url);
    return join(dirname(require.resolve('node/package.json')), require('node/package.json').bin.node);
  } catch {
    return failWithoutNode();
  }
}

/**
 * Runs a script in this process if its Node is new enough, and otherwise on the `node` package's binary.
 * @param {string} script
 * @param {string[]} args
 * @returns {Promise<void>}
 */
export async function runOnNode24(script, args) {
  if (Number.parseInt(process.versions.node, 10) >= 24) {
    // Beside the code, so that only who can change that can change this. If it cannot be written, nothing is cached.
    module.enableCompileCache(join(here, '..', 'out', 'compiled'));
    process.argv = [process.execPath, script, ...args];
    await import(pathToFileURL(script).href);
    return;
  }
  const child = spawn(packagedNode(), [join(here, 'relaunched.js'), script, ...args], { stdio: [0, 1, 2, 'ipc'] });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    // A Windows console signals the child too, and `kill` would end it with no time to clear up.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  }
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? 'SIGKILL']));
  child.on('error', failWithoutNode);
}
