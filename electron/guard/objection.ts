import type { Grant } from '../../shared/verdict.ts';

/** One reason not to let an effect pass. With grants that would lift it, it asks; without, it denies. */
export interface Objection {
  promise?: string;
  policy?: string;
  reason: string;
  grants?: Grant[];
}
