// Opens the app in Electron, or says why that cannot be and opens it in a browser window.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { hasDisplay } from '../electron/cli/open-window.ts';
import { root } from './checkout.ts';
import { ensureBrowser } from './ensure-browser.ts';
import { ensureBuilt } from './ensure-built.ts';

const DOWNLOAD_MS = 300_000;
/** A failure after this long is a crash, not a failure to start. */
const STARTING_MS = 20_000;

const lastWords = (output: string): string =>
  output
    .split('\n')
    .findLast((line) => /error|fatal/i.test(line) && !/^\s+at /.test(line))
    ?.trim() ?? 'it gave no reason';

/** Runs Electron to its end. Returns why it could not start, if it could not. */
async function runElectron(): Promise<string | undefined> {
  if (!hasDisplay()) return 'there is no display';
  console.error('Starting Electron, which is downloaded the first time…');
  const installer = join(root, 'node_modules', 'electron', 'install.js');
  const installed = spawnSync(process.execPath, [installer], { encoding: 'utf8', timeout: DOWNLOAD_MS });
  if (installed.status !== 0) return `its binary could not be downloaded (${lastWords(installed.stderr)})`;

  // Editors that are built on Electron set this in their terminals, and it would start plain Node.
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env;
  const started = Date.now();
  const electron = spawn(createRequire(import.meta.url)('electron'), [root], { env, stdio: ['ignore', 1, 'pipe'] });
  let output = '';
  electron.stderr?.on('data', (chunk) => {
    output = `${output}${chunk}`.slice(-4000);
    process.stderr.write(chunk);
  });
  const [code, signal] = await once(electron, 'close').catch((error) => [String(error)]);
  if (code === 0 || signal === 'SIGINT' || signal === 'SIGTERM') return undefined;
  if (Date.now() - started < STARTING_MS) return `it ended with ${signal ?? code} (${lastWords(output)})`;
  process.exitCode = 1;
  return undefined;
}

ensureBrowser();
await ensureBuilt();
const obstacle = await runElectron();
if (obstacle) {
  console.error(`Electron cannot start: ${obstacle}. Chaperone runs in a browser window instead; Ctrl+C ends it.`);
  process.argv.splice(2, 0, 'serve', '--open');
  await import(new URL('../out/main/cli.js', import.meta.url).href);
}
