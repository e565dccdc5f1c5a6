import type { Handlers } from '../../shared/api/call.ts';
import type { Emit } from '../../shared/api/index.ts';
import type { localModelCalls } from '../../shared/api/local-models.ts';
import { BadInput, messageOf, Problem } from '../../shared/problem.ts';
import type { LocalState } from '../../shared/settings/local-models.ts';
import { lookUp } from '../models/hub/look-up.ts';
import { findLlama } from '../models/local/find-llama.ts';
import { findModels } from '../models/local/find-models.ts';
import { adoptFile, adoptFound, typedPath } from '../services/adopt-model.ts';
import type { Services } from '../services/services.ts';
import { changeSettings } from '../store/settings-file.ts';
import { overviewOf } from './settings.ts';

/** A download goes on when its window goes, so every window is told how it stands. */
export function localModelHandlers(
  services: Services,
  emit: Emit,
  closed: AbortSignal,
): Handlers<typeof localModelCalls> {
  const { downloads, llama } = services;
  const state = (): LocalState => ({ downloads: downloads.list(), servers: llama.list() });
  const tell = (): void => emit('local.changed', state());
  const tellAdopted = (): void => emit('local.adopted', undefined);
  downloads.on('changed', tell).on('used', tellAdopted);
  llama.on('changed', tell);
  closed.addEventListener('abort', () => {
    downloads.off('changed', tell).off('used', tellAdopted);
    llama.off('changed', tell);
  });

  return {
    'local.find': findModels,
    'local.useFound': async ({ baseUrl, model }) => {
      const found = (await findModels()).find((each) => each.baseUrl === baseUrl && each.model === model);
      if (!found) throw new Problem(`${model} is no longer at ${baseUrl}: start its server, or choose another.`);
      await adoptFound(services, found);
      return overviewOf(services);
    },
    'local.useFile': async ({ path }) => {
      if (!path.trim()) throw new BadInput('Give the path of a GGUF file.');
      await adoptFile(services, typedPath(path));
      return overviewOf(services);
    },
    'local.state': state,
    'local.program': () => {
      try {
        return { path: findLlama(services.settings().llamaServer, 'below') };
      } catch (error) {
        return { fault: messageOf(error) };
      }
    },
    'local.lookUp': ({ name }) => lookUp(name, services.modelFetch),
    'local.download': async (source) => {
      await downloads
        .fetch(source, (path) => adoptFile(services, path))
        .catch((error) => {
          // A download that has a place in the list shows its failure there.
          if (!downloads.list().some(({ failure }) => failure === messageOf(error))) throw error;
        });
    },
    'local.pause': ({ id }) => downloads.pause(id),
    'local.remove': async ({ id }) => {
      const path = downloads.list().find((download) => download.id === id)?.path;
      if (path) {
        await llama.unload(path);
        await downloads.remove(id);
        changeSettings(services.home, { models: services.settings().models.filter(({ file }) => file !== path) });
      }
      return overviewOf(services);
    },
    'local.unload': ({ file }) => llama.unload(file),
  };
}
