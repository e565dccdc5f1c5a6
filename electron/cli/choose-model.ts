import { existsSync } from 'node:fs';
import { BadInput, Problem } from '../../shared/problem.ts';
import { describeFound, type FoundModel, modelNameOf, SUGGESTED } from '../../shared/settings/local-models.ts';
import { placeOf } from '../../shared/settings/settings.ts';
import { sizeOf } from '../../shared/text/size.ts';
import { lookUp } from '../models/hub/look-up.ts';
import { findLlama } from '../models/local/find-llama.ts';
import { findModels } from '../models/local/find-models.ts';
import { adoptFile, adoptFound, typedPath } from '../services/adopt-model.ts';
import type { Services } from '../services/services.ts';
import { changeSettings } from '../store/settings-file.ts';
import { interruption } from './interruption.ts';
import { printable } from './printable.ts';
import { tellLoading } from './read-flags.ts';
import { table } from './table.ts';
import { withServices } from './with-services.ts';

/** The shortest way to a first model, given what runs on this machine. */
export const firstStep = ([found]: FoundModel[]): string =>
  found
    ? printable(`\`chaperone models use ${found.model}\` takes one that is on this machine (${describeFound(found)}).`)
    : `\`chaperone models use ${SUGGESTED.name}\` downloads one (${SUGGESTED.size}) and runs it with llama.cpp.`;

export const listModels = (json?: boolean): Promise<void> =>
  withServices(async (services) => {
    const { models } = services.settings();
    const active = models.length > 0 ? services.activeModel().id : undefined;
    const [found, downloads] = [await findModels(), services.downloads.list()];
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

async function download(services: Services, name: string): Promise<void> {
  const { files, licence = 'not stated' } = await lookUp(name, services.modelFetch);
  const [source] = files;
  if (!source) return;
  // Better told before the download than after it.
  findLlama(services.settings().llamaServer);
  console.error(printable(`Downloading ${source.file}: ${sizeOf(source.bytes)}, licence ${licence}.`));
  let told = 0;
  services.downloads.on('changed', () => {
    const done = services.downloads.list().find(({ status }) => status === 'downloading')?.done ?? 0;
    const percent = Math.floor((done / source.bytes) * 20) * 5;
    if (percent > told) console.error(`${percent}%`);
    told = Math.max(told, percent);
  });
  void interruption().then(() => Promise.all([services.downloads.close(), services.llama.close()]));
  if (await services.downloads.fetch(source, (path) => adoptFile(services, path))) return;
  throw new Problem(`${modelNameOf(source.file)} is not whole yet: the same command resumes it.`);
}

async function choose(services: Services, name: string): Promise<unknown> {
  const saved = services.settings().models.find(({ model }) => model === name);
  if (saved) return changeSettings(services.home, { activeModel: saved.id });
  if (/^([/\\~.]|\w:[/\\])|^[^/]*\.gguf$/i.test(name) || existsSync(name)) return adoptFile(services, typedPath(name));
  const found = (await findModels()).find(({ model }) => model === name || model === `${name}:latest`);
  if (found) return adoptFound(services, found);
  if (name.includes('/')) return download(services, name);
  throw new BadInput(
    `No server that runs on this machine has "${name}": \`chaperone models\` lists what they have. To download one from Hugging Face, give it as owner/name.`,
  );
}

export const chooseModel = (name: string): Promise<void> =>
  withServices(async (services) => {
    tellLoading(services);
    await choose(services, name);
    const { model, contextTokens } = services.activeModel();
    console.log(printable(`Tasks now use ${model}, with a window of ${contextTokens.toLocaleString('en')} tokens.`));
  });
