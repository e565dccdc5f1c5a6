import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Problem } from '../../shared/problem.ts';
import { DEFAULT_MODEL } from '../../shared/rules/classifier.ts';
import { HubProblem, NotOnHub } from '../models/hub/ask-hub.ts';
import { type DownloadOptions, downloadFile } from '../models/hub/download-file.ts';
import { causeOf } from '../models/server-words.ts';
import { MODEL_PARTS } from './model-files.ts';

/** The files that the shipped head was trained on. */
const PINNED_REVISION = 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42';
const PINNED_HASHES: Record<string, string> = {
  'tokenizer.json': '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
  'tokenizer_config.json': '5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b',
  'config.json': '6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e',
  'model.safetensors': 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
};

/** False if the model has no such file. */
async function fetchFile(repo: string, file: string, into: string, options: DownloadOptions): Promise<boolean> {
  const pinned = repo === DEFAULT_MODEL ? { revision: PINNED_REVISION, sha256: PINNED_HASHES[file] } : undefined;
  if (pinned && !pinned.sha256) return false;
  try {
    await downloadFile({ repo, file, revision: 'main', ...pinned }, join(into, file), options);
    return true;
  } catch (error) {
    if (error instanceof NotOnHub) return false;
    throw error;
  }
}

/** Fetches a model from Hugging Face. `folder` changes only once every file is there and `check` has passed. */
export async function downloadModel(
  name: string,
  folder: string,
  check: (folder: string) => Promise<void>,
  options: DownloadOptions,
): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const partial = await mkdtemp(join(dirname(folder), `.${basename(folder)}-`));
  try {
    for (const [part, files] of Object.entries(MODEL_PARTS)) {
      let isFound = false;
      for (const file of files) isFound ||= await fetchFile(name, file, partial, options);
      if (!isFound && part !== 'head' && part !== 'config')
        throw new Error(`the hub has no ${files.join(' or ')} for it`);
    }
    await check(partial);
    options.signal?.throwIfAborted();
    await rm(folder, { recursive: true, force: true });
    await rename(partial, folder);
  } catch (error) {
    if (error instanceof HubProblem) throw error;
    const cause = causeOf(error).replace(/\.$/, '');
    throw new Problem(
      `${name} was not downloaded: ${cause.replace(`The model in ${partial}`, 'it')}. Check the name, or choose a folder.`,
    );
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
