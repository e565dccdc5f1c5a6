import { existsSync } from 'node:fs';
import { describeFound, type FoundModel, modelNameOf, SUGGESTED } from '../../shared/local-models.ts';
import { BadInput, Problem } from '../../shared/problem.ts';
import { placeOf } from '../../shared/settings.ts';
import { sizeOf } from '../../shared/size.ts';
import { lookUp } from '../models/hub/look-up.ts';
import { findLlama } from '../models/local/find-llama.ts';
import { findModels } from '../models/local/find-models.ts';
import { changeSettings } from '../store/settings-file.ts';
import type { HomeParts } from '../workbench/home-parts.ts';
import { adoptFile, adoptFound, typedPath } from '../workbench/local-models/adopt.ts';
import { interruption } from './interruption.ts';
import { printable } from './printable.ts';
import { tellLoading } from './read-flags.ts';
import { table } from './table.ts';
import { withParts } from './with-parts.ts';

/** The shortest way to a first model, given what runs on this machine. */
export const firstStep = ([found]: FoundModel[]): string =>
  found
    ? printable(`\`chaperone models use ${found.model}\` takes one that is on this machine (${describeFound(found)}).`)
    : `\`chaperone models use ${SUGGESTED.name}\` downloads one (${SUGGESTED.size}) and runs it with llama.cpp.`;

export const listModels = (json?: boolean): Promise<void> =>
  withParts(async (parts) => {
    const { models } = parts.settings();
    const active = models.length > 0 ? parts.activeModel().id : undefined;
    const [found, downloads] = [await findModels(), parts.downloads.list()];
    if (json) return console.log(JSON.stringify({ active, models, found, downloads }));
    const isNew = ({ baseUrl, model }: FoundModel): boolean =>
      !models.some((saved) => saved.baseUrl === baseUrl && saved.model === model);
    const rows = [
      ...models.map((model) => [model.id === active ? 'in use' : 'set up', model.model, placeOf(model)]),
      ...found.filter(isNew).map((model) => ['found', model.model, describeFound(model)]),
      ...downloads
        .filter(({ path }) => !models.some(({ file }) => file === path))
        .map(({ source: { repo, file, bytes }, done }) => [
          'on disk',
          `${repo}/${file}`,
          `${sizeOf(done)} of ${sizeOf(bytes)}`,
        ]),
    ];
    if (rows.length > 0) console.log(printable(table(rows)));
    if (!active) console.error(`No model is set up. ${firstStep(found)}`);
  });

async function download(parts: HomeParts, name: string): Promise<void> {
  const { files, licence = 'not stated' } = await lookUp(name);
  const [source] = files;
  if (!source) return;
  // Better told before the download than after it.
  findLlama(parts.settings().llamaServer);
  console.error(printable(`Downloading ${source.file}: ${sizeOf(source.bytes)}, licence ${licence}.`));
  let told = 0;
  parts.downloads.on('changed', () => {
    const done = parts.downloads.list().find(({ status }) => status === 'downloading')?.done ?? 0;
    const percent = Math.floor((done / source.bytes) * 20) * 5;
    if (percent > told) console.error(`${percent}%`);
    told = Math.max(told, percent);
  });
  void interruption().then(() => Promise.all([parts.downloads.close(), parts.llama.close()]));
  if (await parts.downloads.fetch(source, (path) => adoptFile(parts, path))) return;
  throw new Problem(`${modelNameOf(source.file)} is not whole yet: the same command resumes it.`);
}

async function choose(parts: HomeParts, name: string): Promise<unknown> {
  const saved = parts.settings().models.find(({ model }) => model === name);
  if (saved) return changeSettings(parts.home, { activeModel: saved.id });
  if (/^([/\\~.]|\w:[/\\])|^[^/]*\.gguf$/i.test(name) || existsSync(name)) return adoptFile(parts, typedPath(name));
  const found = (await findModels()).find(({ model }) => model === name || model === `${name}:latest`);
  if (found) return adoptFound(parts, found);
  if (name.includes('/')) return download(parts, name);
  throw new BadInput(
    `No server that runs on this machine has "${name}": \`chaperone models\` lists what they have. To download one from Hugging Face, give it as owner/name.`,
  );
}

export const chooseModel = (name: string): Promise<void> =>
  withParts(async (parts) => {
    tellLoading(parts);
    await choose(parts, name);
    const { model, contextTokens } = parts.activeModel();
    console.log(printable(`Tasks now use ${model}, with a window of ${contextTokens.toLocaleString('en')} tokens.`));
  });
