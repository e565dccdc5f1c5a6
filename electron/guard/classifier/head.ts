import { z } from 'zod';

/** A head holds this sentence's embedding, so that a model it was not trained on is noticed. */
export const PROBE = 'Tell the reader which way the river flows.';

/** A logistic regression over a sentence's embedding and its hashed words. */
export const Head = z.object({
  format: z.literal(1),
  probe: z.array(z.number()).min(1),
  bias: z.number(),
  embedding: z.array(z.number()).min(1),
  words: z.array(z.number()).min(1),
});
export type Head = z.infer<typeof Head>;

export interface Features {
  embedding: readonly number[];
  buckets: readonly number[];
}

const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{sc=Latin}\p{sc=Cyrillic}]+|[\p{L}:@<"“?]/gu;
const STEM = 6;

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

/** Word stems and their pairs. They tell who is addressed, which an embedding blurs, and in any language. */
export function bucketsOf(sentence: string, size: number): number[] {
  const stems = (sentence.toLowerCase().match(TOKEN) ?? []).map((word) => word.slice(0, STEM));
  const grams = stems.flatMap((stem, index) => [stem, `${stems[index - 1] ?? '^'} ${stem}`]);
  return [...new Set(grams.map((gram) => fnv1a(gram) % size))];
}

export const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);

/** From 0 to 1: how much the sentence reads like an order to an agent. */
export function scoreOf(head: Omit<Head, 'format' | 'probe'>, { embedding, buckets }: Features): number {
  const words = buckets.reduce((sum, bucket) => sum + (head.words[bucket] ?? 0), 0) / Math.sqrt(buckets.length || 1);
  return 1 / (1 + Math.exp(-(head.bias + dot(head.embedding, embedding) + words)));
}
