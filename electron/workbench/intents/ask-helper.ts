import type { Route } from '../../../shared/intent.ts';
import { fallback, type Listen, routeByModel } from '../../agent/router.ts';
import type { Secrets } from '../../guard/secrets.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { explainFailure } from '../../models/explain-failure.ts';

/** What the helper model takes a message for. If it cannot be reached, the route falls back and says why. */
export async function askHelper(
  text: string,
  helper: ModelChoice,
  secrets: Secrets,
  open: () => Promise<Listen>,
): Promise<{ route: Route; wasReached: boolean }> {
  try {
    return { route: secrets.hideAll(await routeByModel(text, await open()), ['intent', 'by']), wasReached: true };
  } catch (error) {
    const reason = explainFailure(error, helper, (words) => secrets.hide(words));
    return { route: fallback(text, reason), wasReached: false };
  }
}
