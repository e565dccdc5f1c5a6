import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { ROOT } from './fixtures/command.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/** An import or a require, also inside a worker's inlined text, where quotes are escaped. */
const LOADED =
  /(?:^(?:import|export) (?:[^\n"']* from )?|(?:\bimport|(?<![\w"'`.])require(?:\$\d)?|createRequire\(import\.meta\.url\))\()\\?["']((?:@[\w.-]+\/)?\w[\w.:-]*)/gm;

// `npm run test:install` really installs it, which takes minutes.
test('the package holds the build and no more, and depends on exactly what the build loads', () => {
  const manifest = JSON.parse(read('package.json'));
  const listing = execSync('npm pack --dry-run --json --ignore-scripts --offline --no-update-notifier', {
    cwd: ROOT,
    encoding: 'utf8',
  });
  const paths = JSON.parse(listing)[0].files.map(({ path }) => path);
  const entries = [manifest.bin.chaperone, ...Object.values(manifest.exports['./guard']), 'out/main/cli.js'];
  const needed = [...entries, 'out/renderer/index.html', 'out/main/licences.md', 'out/renderer/licences.md'].map(
    (path) => path.replace('./', ''),
  );
  expect(paths).toEqual(expect.arrayContaining([...needed, expect.stringMatching(/^out\/main\/.+\.wasm$/)]));
  expect(paths.filter((path) => !/^(bin|out\/(main|renderer|types))\//.test(path))).toEqual([
    'README.md',
    'package.json',
  ]);

  const code = paths.filter((path) => /^(bin|out\/main|out\/types)\/.+\.(js|d\.ts)$/.test(path));
  // Only a worker has this package.
  expect(code.some((path) => read(path).includes('// ## @huggingface/tokenizers'))).toBe(true);
  const loaded = code.flatMap((path) => [...read(path).matchAll(LOADED)].map(([, name]) => name));
  const packages = new Set(loaded.filter((name) => !isBuiltin(name) && name !== 'electron'));
  // The library's types name the AI SDK's, which need these but do not bring them.
  packages.add('@types/json-schema');
  expect([...packages].sort()).toEqual(Object.keys(manifest.dependencies).sort());
});
