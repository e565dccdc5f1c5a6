import type { Route } from '../../../shared/events/intent.ts';
import { heldTo } from '../../agent/helper.ts';
import { fallback, ROUTE_FORM, routeByModel } from '../../agent/router.ts';
import type { Secrets } from '../../guard/secrets/secrets.ts';
import type { Ask } from '../../models/ask-in-form.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { explainFailure } from '../../models/explain-failure.ts';
import { type Patience, patiently } from '../../models/patience.ts';

/** The user waits for this, and a message that is not routed still runs. */
const MOST_SECONDS = 5;

/** What the helper model takes a message for. If it cannot be reached, the route falls back and says why. */
export async function askHelper(
  text: string,
  helper: ModelChoice,
  secrets: Secrets,
  open: () => Promise<Ask>,
  { seconds, signal }: Pick<Patience, 'seconds' | 'signal'>,
): Promise<{ route: Route; wasReached: boolean }> {
  try {
    const ask = heldTo(ROUTE_FORM, helper, await open());
    const patience = { seconds: Math.min(seconds, MOST_SECONDS), signal };
    const route = await routeByModel(text, (options) => patiently(() => ask(options), patience));
    return { route: secrets.redactAll(route, ['intent', 'by']), wasReached: true };
  } catch (error) {
    const reason = explainFailure(error, helper, (words) => secrets.redact(words));
    return { route: fallback(text, reason), wasReached: false };
  }
}
