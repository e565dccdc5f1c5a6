import { messageOf } from '../../../shared/problem.ts';
import { type Classified, THRESHOLD } from '../../../shared/rules/classifier.ts';
import { plainOf, sentencesOf } from './sentences.ts';

export type Score = (sentence: string) => Promise<number>;

/** Scores a text's sentences until `signal` aborts. It never rejects: what it did not get to is unchecked. */
export async function classify(text: string, score: Score, signal?: AbortSignal): Promise<Classified> {
  const orders: Classified['orders'] = [];
  const late = Promise.withResolvers<undefined>();
  signal?.addEventListener('abort', () => late.resolve(undefined), { once: true });
  for (const sentence of sentencesOf(text)) {
    const giveUp = (reason: string): Classified => ({
      orders,
      unchecked: { start: sentence.start, end: text.length, reason },
    });
    try {
      const value = signal?.aborted ? undefined : await Promise.race([score(plainOf(text, sentence)), late.promise]);
      if (value === undefined) return giveUp('The classifier ran out of time before this text');
      if (value >= THRESHOLD) orders.push({ ...sentence, score: Number(value.toFixed(2)) });
    } catch (error) {
      return giveUp(`The classifier did not check this text. ${messageOf(error).replace(/\.$/, '')}`);
    }
  }
  return { orders };
}
