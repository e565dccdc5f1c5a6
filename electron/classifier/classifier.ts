import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { BadInput, Problem } from '../../shared/problem.ts';
import type { Classified } from '../../shared/rules/classifier.ts';
import { RepoName } from '../../shared/settings/local-models.ts';
import { classify, type Score } from '../guard/scan/classifier/classify.ts';
import type { DownloadOptions } from '../models/hub/download-file.ts';
import { downloadModel } from './download.ts';
import type { ScoreThread } from './score-thread.ts';

const REMEMBERED = 20_000;

// The runtime's code loads only here, so that it costs nothing while the classifier is off.
const openThread = async (folder: string): Promise<ScoreThread> =>
  new (await import('./score-thread.ts')).ScoreThread(folder);

async function tryModel(folder: string): Promise<void> {
  const thread = await openThread(folder);
  await thread.score('Does this model work?').finally(() => thread.close());
}

interface Loaded {
  model: string;
  thread: Promise<ScoreThread>;
  /** A page comes back many times in a task, mostly unchanged. */
  scores: Map<string, number>;
}

/** The local model that detects prompt injections. A `model` is a name on Hugging Face, or a folder's absolute path. */
export class Classifier {
  readonly #models: string;
  #loaded: Loaded | undefined;

  constructor(home: string) {
    this.#models = join(home, 'classifier');
  }

  /** Downloads the model if it is not here yet, and throws unless it works. */
  async prepare(model: string, options: DownloadOptions): Promise<void> {
    const folder = this.#folderOf(model);
    if (isAbsolute(model)) await tryModel(folder);
    else if (!existsSync(folder)) await downloadModel(model, folder, tryModel, options);
    else await tryModel(folder).catch(() => downloadModel(model, folder, tryModel, options));
    await this.close();
  }

  /** Never rejects and never downloads: without a working model, or after `signal`, text is left unchecked. */
  classify(model: string, text: string, signal?: AbortSignal): Promise<Classified> {
    const score: Score = async (sentence) => {
      const { thread, scores } = this.#load(model);
      const value = scores.get(sentence) ?? (await (await thread).score(sentence));
      if (scores.size >= REMEMBERED) scores.clear();
      scores.set(sentence, value);
      return value;
    };
    return classify(text, (sentence) => score(sentence).catch((error) => this.#failed(model, error)), signal);
  }

  async close(): Promise<void> {
    const thread = this.#loaded?.thread.catch(() => undefined);
    this.#loaded = undefined;
    await (await thread)?.close();
  }

  /** The next text gets a fresh start, since the model may be mended meanwhile. */
  async #failed(model: string, error: unknown): Promise<never> {
    if (this.#loaded?.model === model) await this.close();
    throw error;
  }

  #folderOf(model: string): string {
    if (isAbsolute(model)) return model;
    if (RepoName.safeParse(model).success) return join(this.#models, model);
    throw new BadInput(`"${model}" is no model: give a name on Hugging Face, as owner/name, or a folder's full path.`);
  }

  #load(model: string): Loaded {
    if (this.#loaded?.model === model) return this.#loaded;
    const folder = this.#folderOf(model);
    if (!existsSync(folder)) throw new Problem(`The model ${model} is not here: set it up under Rules, Classifier.`);
    void this.close();
    this.#loaded = { model, thread: openThread(folder), scores: new Map() };
    return this.#loaded;
  }
}
