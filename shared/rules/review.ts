import { z } from 'zod';

export const ExampleResult = z.object({
  rule: z.string(),
  text: z.string(),
  expect: z.enum(['match', 'noMatch']),
  outcome: z.enum(['hit', 'miss', 'unchecked']),
  passed: z.boolean(),
});
export type ExampleResult = z.infer<typeof ExampleResult>;

export const Warning = z.object({
  rule: z.string(),
  kind: z.enum(['slow', 'empty-match', 'shadowed']),
  message: z.string(),
});
export type Warning = z.infer<typeof Warning>;

export const Review = z.object({ examples: z.array(ExampleResult), warnings: z.array(Warning) });
export type Review = z.infer<typeof Review>;
