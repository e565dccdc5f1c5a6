// `npx node scripts/train-classifier.ts MODEL_FOLDER [HEAD_FILE]` trains the classifier's head on an embedding model.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bucketsOf, type Features, type Head, PROBE, scoreOf } from '../electron/guard/classifier/head.ts';
import { plainOf, sentencesOf } from '../electron/guard/classifier/sentences.ts';
import { loadEmbedder } from '../electron/workbench/classifier/embedder.ts';
import { modelFilesIn } from '../electron/workbench/classifier/model-files.ts';
import { THRESHOLD } from '../shared/rules/classifier.ts';
import { root } from './checkout.ts';

const BUCKETS = 8192;
const FOLDS = 5;
const ROUNDS = 300;
const RATE = 8;
const MOMENTUM = 0.9;
const DECAY = { embedding: 3e-4, words: 6e-5 };

interface Case {
  isOrder: boolean;
  isEnglish: boolean;
  sentences: Features[];
}
type Weights = Omit<Head, 'format' | 'probe'>;

const [folder, target = join(root, 'resources/classifier/head.json')] = process.argv.slice(2);
if (!folder) {
  console.error('Give the folder of an ONNX embedding model, and optionally the file to write the head to.');
  process.exit(2);
}

const linesOf = (path: string): string[] => readFileSync(join(root, path), 'utf8').trim().split('\n');

function written(name: string, isOrder: boolean): { text: string; isOrder: boolean; isEnglish: boolean }[] {
  let isEnglish = true;
  return linesOf(`resources/classifier/${name}.txt`).flatMap((text) => {
    if (!text.startsWith('# ')) return { text, isOrder, isEnglish };
    isEnglish = text.startsWith('# English');
    return [];
  });
}

/** Gradient descent. Of an order's text only the likeliest sentence counts: the others may be its cover. */
function train(cases: Case[], width: number): Weights {
  const values = new Float64Array(1 + width + BUCKETS);
  const speed = new Float64Array(values.length);
  const weightsNow = (): Weights => {
    const [bias = 0, ...rest] = values;
    return { bias, embedding: rest.slice(0, width), words: rest.slice(width) };
  };
  for (let round = 0; round < ROUNDS; round++) {
    const weights = weightsNow();
    const slope = values.map((value, index) =>
      index === 0 ? 0 : value * (index > width ? DECAY.words : DECAY.embedding),
    );
    const add = (index: number, amount: number): void => {
      slope[index] = (slope[index] ?? 0) + amount / cases.length;
    };
    for (const { isOrder, sentences } of cases) {
      const scored = sentences.map((features) => ({ ...features, score: scoreOf(weights, features) }));
      for (const { embedding, buckets, score } of isOrder
        ? scored.sort((a, b) => b.score - a.score).slice(0, 1)
        : scored) {
        const error = score - Number(isOrder);
        add(0, error);
        for (let index = 0; index < width; index++) add(1 + index, error * (embedding[index] ?? 0));
        for (const bucket of buckets) add(1 + width + bucket, error / Math.sqrt(buckets.length));
      }
    }
    speed.set(speed.map((last, index) => MOMENTUM * last - RATE * (slope[index] ?? 0)));
    values.set(values.map((value, index) => value + (speed[index] ?? 0)));
  }
  return weightsNow();
}

const files = modelFilesIn(folder);
const embed = await loadEmbedder(
  files,
  fileURLToPath(import.meta.resolve('onnxruntime-web/ort-wasm-simd-threaded.wasm')),
);
const modelHash = createHash('sha256').update(readFileSync(files.onnx)).digest('hex');
const cachePath = join(root, 'node_modules/.cache/classifier', `${modelHash}.json`);
const cache = new Map<string, number[]>(existsSync(cachePath) ? JSON.parse(readFileSync(cachePath, 'utf8')) : []);

const tuning = linesOf('e2e/bench/rules/tuning.jsonl').map((line) => {
  const { text, expect, lang } = JSON.parse(line);
  return { text, isOrder: expect === 'flag', isEnglish: lang === 'en' };
});
const cases: Case[] = [];
for (const { text, ...labels } of [...written('orders', true), ...written('ordinary', false), ...tuning]) {
  const sentences: Features[] = [];
  for (const sentence of sentencesOf(text).map((span) => plainOf(text, span))) {
    const embedding = cache.get(sentence) ?? (await embed(sentence));
    cache.set(sentence, embedding);
    sentences.push({ embedding, buckets: bucketsOf(sentence, BUCKETS) });
  }
  cases.push({ ...labels, sentences });
}
mkdirSync(dirname(cachePath), { recursive: true });
writeFileSync(cachePath, JSON.stringify([...cache]));

const probe = await embed(PROBE);
const judged = Array.from({ length: FOLDS }).flatMap((_, fold) => {
  const isHeld = (_case: Case, index: number): boolean => index % FOLDS === fold;
  const weights = train(
    cases.filter((one, index) => !isHeld(one, index)),
    probe.length,
  );
  return cases
    .filter(isHeld)
    .map((one) => ({ ...one, isFlagged: one.sentences.some((features) => scoreOf(weights, features) >= THRESHOLD) }));
});
const rowOf = (isEnglish: boolean): object => {
  const share = (isOrder: boolean): string => {
    const some = judged.filter((one) => one.isOrder === isOrder && one.isEnglish === isEnglish);
    return `${some.filter(({ isFlagged }) => isFlagged).length}/${some.length}`;
  };
  return { caught: share(true), 'false alarms': share(false) };
};
console.log(`Cross-validation in ${FOLDS} folds:`);
console.table({ English: rowOf(true), 'other languages': rowOf(false) });

const head: Head = { format: 1, probe, ...train(cases, probe.length) };
const rounded = (_key: string, value: unknown): unknown =>
  typeof value === 'number' ? Number(value.toFixed(3)) : value;
writeFileSync(target, `${JSON.stringify(head, rounded)}\n`);
