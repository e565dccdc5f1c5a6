// `npm run bench -- [NAME...] [--pages DIR]` runs the benchmarks in e2e/bench, one after another.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from './checkout.ts';
import { ensureBuilt } from './ensure-built.ts';

const folder = join(root, 'e2e', 'bench');
const all = readdirSync(folder).flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
const { values, positionals } = parseArgs({ allowPositionals: true, options: { pages: { type: 'string' } } });
const names = positionals.filter((word) => all.includes(word));
const [given = values.pages] = positionals.filter((word) => !all.includes(word));
const pages = given && resolve(process.env.INIT_CWD ?? '.', given);

if (!pages || !statSync(pages, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`Give a folder of saved HTML pages: npm run bench -- FOLDER [${all.join(' | ')}]`);
  process.exit(2);
}

await ensureBuilt();
for (const name of names.length > 0 ? names : all) {
  const { status } = spawnSync(process.execPath, [join(folder, `${name}.bench.ts`), pages], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
