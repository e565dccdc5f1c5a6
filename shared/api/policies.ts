import { z } from 'zod';
import { Verdict } from '../events/verdict.ts';
import { Policies, Policy, Situation } from '../settings/policy.ts';
import { call } from './call.ts';
import { Overview } from './settings.ts';

export const PolicyBacktest = z.object({
  judged: z.number(),
  changed: z.number(),
  /** The first of the verdicts that would change. */
  changes: z.array(
    z.object({
      conversation: z.string(),
      title: z.string(),
      seq: z.number(),
      situation: Situation,
      saved: Verdict.shape.decision,
      draft: Verdict.shape.decision,
    }),
  ),
});
export type PolicyBacktest = z.infer<typeof PolicyBacktest>;

/** What the gate answers to an example, without the policy and with it. */
const Trial = z.object({ applies: z.boolean(), without: Verdict.shape.decision, under: Verdict.shape.decision });

/** `fault` says why the policy can never apply. */
export const PolicyReview = z.object({ fault: z.string().optional(), examples: z.array(Trial) });
export type PolicyReview = z.infer<typeof PolicyReview>;

export const policyCalls = {
  /** The tools that a policy can name. */
  'policies.tools': call(z.void(), z.array(z.object({ name: z.string(), group: z.string() }))),
  'policies.review': call(z.object({ policies: z.array(Policy) }), z.array(PolicyReview)),
  /** Saves what changed since `basedOn`. `keptBoth` names the policies that were saved elsewhere meanwhile too. */
  'policies.save': call(
    z.object({ policies: Policies, basedOn: Policies }),
    z.object({ overview: Overview, keptBoth: z.array(z.string()) }),
  ),
  /** Judges every stored call again, under the saved policies and under these. */
  'policies.backtest': call(z.object({ policies: Policies }), PolicyBacktest),
  /** A policy for an open question, if the user has answered similar ones the same way several times. */
  'policies.offer': call(
    z.object({ id: z.string(), question: z.number() }),
    z.object({ policy: Policy, times: z.number() }).optional(),
  ),
};
