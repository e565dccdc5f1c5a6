import { z } from 'zod';

export const ChangedHit = z.object({
  change: z.enum(['gained', 'lost']),
  rule: z.string(),
  /** A conversation's title or a file's path. */
  from: z.string(),
  conversation: z.string().optional(),
  label: z.enum(['flag', 'pass']).optional(),
  before: z.string(),
  match: z.string(),
  after: z.string(),
});
export type ChangedHit = z.infer<typeof ChangedHit>;

/** Counts of labelled texts. One is caught, or a false alarm, if any rule hits it. */
export const Tally = z.object({ caught: z.number(), missed: z.number(), falseAlarms: z.number() });
export type Tally = z.infer<typeof Tally>;

export const Backtest = z.object({
  texts: z.number(),
  labelled: z.number(),
  gained: z.number(),
  lost: z.number(),
  /** The first few hundred of each kind. */
  hits: z.array(ChangedHit),
  saved: Tally,
  draft: Tally,
  /** What could not be read or checked, and why. */
  skipped: z.array(z.string()),
  cancelled: z.boolean(),
});
export type Backtest = z.infer<typeof Backtest>;

export const BacktestProgress = z.object({ done: z.number(), total: z.number() });
export type BacktestProgress = z.infer<typeof BacktestProgress>;
