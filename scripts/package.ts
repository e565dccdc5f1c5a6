// `npm run package -- [FLAG...]` builds this system's installers. The flags are electron-builder's.
import { spawnSync } from 'node:child_process';
import { root } from './checkout.ts';
import { ensureBuilt } from './ensure-built.ts';

/** Fetched here and not with the other packages: it brings 280 of its own, which only this script needs. */
const BUILDER = 'electron-builder@26.18.1';

const npm = process.env.npm_execpath;
if (!npm) throw new Error('Start this with `npm run package`.');

await ensureBuilt();
const args = [npm, 'exec', '--yes', '--', BUILDER, '--publish', 'never', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status ?? 1;
if (process.exitCode !== 0) {
  console.error(
    '\nThe installers were not built; electron-builder gives the cause above. It downloads Electron and its own tools from github.com, so that must be reachable.',
  );
}
