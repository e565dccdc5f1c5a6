import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import type { ModelFiles } from './model-files.ts';

const MOST_TOKENS = 128;

export type Embed = (sentence: string) => Promise<number[]>;

/** Gives the mean of a sentence's token vectors, at length 1. `runtime` is the path of ONNX Runtime's WebAssembly. */
export async function loadEmbedder(files: ModelFiles, runtime: string): Promise<Embed> {
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = readFileSync(runtime);
  const readJson = (path: string): object => JSON.parse(readFileSync(path, 'utf8'));
  const tokenizer = new Tokenizer(readJson(files.tokenizer), readJson(files.tokenizerConfig));
  const session = await InferenceSession.create(readFileSync(files.onnx), { logSeverityLevel: 4 });

  // One sentence a run: a quantised model scales by the whole batch, so neighbours would move a score.
  return async (sentence) => {
    const ids: number[] = tokenizer.encode(sentence).ids.slice(0, MOST_TOKENS);
    const inputOf = (name: string): Tensor => {
      const values = name === 'input_ids' ? ids : ids.map(() => Number(name === 'attention_mask'));
      return new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    };
    const outputs = await session.run(Object.fromEntries(session.inputNames.map((name) => [name, inputOf(name)])));
    const [tokens] = Object.values(outputs);
    if (!(tokens?.data instanceof Float32Array) || tokens.dims.length !== 3) {
      throw new Error('it gives no vector for each token');
    }
    const { data } = tokens;
    const width = data.length / ids.length;
    const sums = Array.from({ length: width }, (_, column) =>
      ids.reduce((sum, _id, row) => sum + (data[row * width + column] ?? 0), 0),
    );
    const length = Math.hypot(...sums) || 1;
    return sums.map((sum) => sum / length);
  };
}
