import { createHash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { root, runPackage } from './checkout.ts';

const COMMON = ['shared/**/*.*', 'package*.json', 'electron.vite.config.ts', 'scripts/inline-scripts.ts'];
const SOURCES = {
  main: ['electron/**/*.*', 'resources/**/*.*', ...COMMON],
  renderer: ['renderer/**/*.*', ...COMMON],
  types: ['electron/guard/**/*.*', 'tsconfig.guard.json', ...COMMON],
};
export type Part = keyof typeof SOURCES;

const stampOf = (part: Part): string => join(root, 'out', `.${part}-sources`);

function fingerprint(part: Part): string {
  const hash = createHash('sha1');
  for (const file of globSync(SOURCES[part], { cwd: root }).sort()) {
    const path = join(root, file);
    if (!/\.(test|fixture)\.ts$/.test(file) && statSync(path).isFile()) hash.update(file).update(readFileSync(path));
  }
  return hash.digest('hex');
}

const isStale = (part: Part): boolean =>
  !existsSync(stampOf(part)) || readFileSync(stampOf(part), 'utf8') !== fingerprint(part);

function build(part: Part): boolean {
  if (part === 'types') {
    // tsc leaves the files of modules that are gone, and they would be packed.
    rmSync(join(root, 'out', 'types'), { recursive: true, force: true });
    return runPackage('typescript/bin/tsc', ['-p', 'tsconfig.guard.json'], { toStderr: true });
  }
  // Node keeps the compiled form of files that are gone.
  if (part === 'main') rmSync(join(root, 'out', 'compiled'), { recursive: true, force: true });
  const args = ['build', '--logLevel', 'error', '--ignoreConfigWarning'];
  return runPackage('electron-vite/bin/electron-vite.js', args, { env: { BUILD_PART: part }, toStderr: true });
}

/** Builds the parts whose sources have changed. Commands that start together wait for one build. */
export async function ensureBuilt(parts: Part[] = ['main', 'renderer']): Promise<void> {
  if (!parts.some(isStale)) return;
  const out = join(root, 'out');
  mkdirSync(out, { recursive: true });
  const release = await lock(out, {
    lockfilePath: join(out, '.lock'),
    stale: 120_000,
    retries: { retries: 600, factor: 1, minTimeout: 250 },
  });
  try {
    for (const part of parts.filter(isStale)) {
      const sources = fingerprint(part);
      if (!build(part)) {
        console.error('The build failed; see the error above.');
        process.exit(1);
      }
      writeFileSync(stampOf(part), sources);
    }
  } finally {
    await release();
  }
}
