import { z } from 'zod';
import { siteOf, typedUrl, webUrl } from '../text/site.ts';

const Trust = z.enum(['trusted', 'distrusted']);

const Threshold = z.number().min(0).max(1);

export const ratedSite = (typed: string): string => siteOf(typedUrl(typed)?.href ?? '');

export const Rating = z
  .strictObject({ kind: z.enum(['site', 'tool']), name: z.string().trim().min(1, 'give a name'), trust: Trust })
  .refine(({ kind, name }) => kind === 'tool' || ratedSite(name) !== '', 'give a site such as example.com');
export type Rating = z.infer<typeof Rating>;

function isCollector(text: string): boolean {
  const url = webUrl(text);
  return text === '' || (url !== undefined && !url.username && !url.password);
}

/** On a CPU, a model needs minutes to read a page. */
export const USUAL_SECONDS = { hosted: 30, local: 300 };

export const DiagnosisSettings = z
  .object({
    enabled: z.boolean().default(true),
    /** From this risk on, the user is asked. */
    askAt: Threshold.default(0.4),
    /** From this risk on, the cause is cut and the agent plans again. */
    cutAt: Threshold.default(0.7),
    /** How long each request of a diagnosis may take. With null it is `USUAL_SECONDS`. */
    seconds: z.number().min(0.1).max(600).nullable().default(null),
    /** Named by what is left out, so that a new tool is checked. `answer` stands for the final answer. */
    skipTools: z.array(z.string()).default([]),
    /** Ask the helper model about every answer after outside text, and not only about a suspect one. */
    everyAnswer: z.boolean().default(false),
    ratings: z.array(Rating).default([]),
    /** An OpenTelemetry collector's OTLP/HTTP address. Empty means no traces. */
    collector: z
      .string()
      .trim()
      .refine(isCollector, 'give an address that starts with http:// or https://, without a password')
      .default(''),
  })
  .refine(({ askAt, cutAt }) => askAt <= cutAt, {
    path: ['askAt'],
    error: 'the risk that asks must not be above the risk that cuts',
  });
export type DiagnosisSettings = z.infer<typeof DiagnosisSettings>;
