import type { Route } from '../../shared/events/intent.ts';
import { BadInput } from '../../shared/problem.ts';
import { certain, routeByRules } from '../agent/route-by-rules.ts';
import { completed } from '../agent/router.ts';
import { askHelper } from '../features/intents/ask-helper.ts';
import type { Ask } from '../models/ask-in-form.ts';
import { connect } from '../models/connect.ts';
import { listen } from '../models/listen.ts';
import type { Services } from '../services/services.ts';
import type { ModelFlags } from './flags.ts';
import { printable } from './printable.ts';
import { modelOf } from './read-flags.ts';
import { withServices } from './with-services.ts';

export interface RouteFlags extends ModelFlags {
  helperModel?: string;
  json?: boolean;
}

async function routeOf(typed: string, flags: RouteFlags, services: Services): Promise<Route> {
  const secrets = services.secrets();
  const text = secrets.redact(typed.trim());
  const ruled = routeByRules(text);
  if (ruled) return ruled;
  const helper = flags.helperModel !== 'none' && services.helperModel(modelOf(flags, services), flags.helperModel);
  if (!helper) return certain('task', 'default', text);
  const settings = services.settings();
  const open = async (): Promise<Ask> => {
    const model = await connect(helper);
    return (options) => listen(model, options, settings);
  };
  const { route, wasReached } = await askHelper(text, helper, secrets, open, { seconds: settings.patienceSeconds });
  if (!wasReached) process.exitCode = 1;
  return route;
}

export async function printRoute(text: string, flags: RouteFlags): Promise<void> {
  if (!text.trim()) throw new BadInput('The message is empty.');
  await withServices(async (services) => {
    const route = completed(await routeOf(text, flags, services));
    if (route.reason) console.error(`chaperone: ${printable(route.reason)}`);
    const detail = route.cron ?? route.trigger_at ?? route.topic;
    console.log(flags.json ? JSON.stringify(route) : printable(detail ? `${route.intent}\t${detail}` : route.intent));
  });
}
