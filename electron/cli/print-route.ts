import type { Route } from '../../shared/intent.ts';
import { BadInput } from '../../shared/problem.ts';
import { certain, routeByRules } from '../../shared/route-by-rules.ts';
import { completed } from '../agent/router.ts';
import { Secrets } from '../guard/secrets.ts';
import { connect } from '../models/connect.ts';
import { listen } from '../models/listen.ts';
import type { HomeParts } from '../workbench/home-parts.ts';
import { askHelper } from '../workbench/intents/ask-helper.ts';
import type { ModelFlags } from './flags.ts';
import { printable } from './printable.ts';
import { modelOf } from './read-flags.ts';
import { withParts } from './with-parts.ts';

export interface RouteFlags extends ModelFlags {
  helperModel?: string;
  json?: boolean;
}

async function routeOf(typed: string, flags: RouteFlags, parts: HomeParts): Promise<Route> {
  const secrets = new Secrets(parts.allSecrets());
  const text = secrets.hide(typed.trim());
  const ruled = routeByRules(text);
  if (ruled) return ruled;
  const helper = flags.helperModel !== 'none' && parts.helperModel(modelOf(flags, parts), flags.helperModel);
  if (!helper) return certain('task', 'default', text);
  const { route, wasReached } = await askHelper(text, helper, secrets, async () => {
    const model = await connect(helper);
    return (options) => listen(model, options, parts.settings());
  });
  if (!wasReached) process.exitCode = 1;
  return route;
}

export async function printRoute(text: string, flags: RouteFlags): Promise<void> {
  if (!text.trim()) throw new BadInput('The message is empty.');
  await withParts(async (parts) => {
    const route = completed(await routeOf(text, flags, parts));
    if (route.reason) console.error(`chaperone: ${printable(route.reason)}`);
    const detail = route.cron ?? route.trigger_at ?? route.topic;
    console.log(flags.json ? JSON.stringify(route) : printable(detail ? `${route.intent}\t${detail}` : route.intent));
  });
}
