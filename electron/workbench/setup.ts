import type { Mode } from '../../shared/effect.ts';
import type { BodyOf, ModelFacts } from '../../shared/events.ts';
import type { Settings } from '../../shared/settings.ts';
import { siteOf } from '../../shared/site.ts';
import type { Grant } from '../../shared/verdict.ts';
import { PROMPT_VERSION, systemPrompt } from '../agent/prompt.ts';
import type { Secrets } from '../guard/secrets.ts';
import type { ModelChoice } from '../models/connect.ts';
import { browserTools } from '../tools/browser/index.ts';
import { offer } from '../tools/offer.ts';

/** Names a site, and grants commits on it and flows to it. */
export const trustIn = (origin: string): Grant[] => [
  { kind: 'site', origin },
  { kind: 'commit', site: siteOf(origin) },
  { kind: 'flow', from: '*', to: siteOf(origin) },
];

export function factsOf({ model, contextTokens, vision, textTools, scripted = false }: ModelChoice): ModelFacts {
  return { name: model, contextTokens, vision, textTools, scripted };
}

export function setupOf(mode: Mode, model: ModelFacts, { fence, sites }: Settings, secrets: Secrets): BodyOf<'setup'> {
  const tools = offer(browserTools, mode, model);
  const date = new Date().toLocaleDateString('en-CA');
  const textTools = model.textTools ? tools : undefined;
  return {
    type: 'setup',
    mode,
    model,
    system: systemPrompt({ mode, fence, secrets: secrets.usable(), textTools, date, isClient: model.isClient }),
    tools,
    fence,
    promptVersion: PROMPT_VERSION,
    grants: sites.flatMap(({ origin, access }): Grant[] => {
      if (access === 'trusted') return trustIn(origin);
      return access === 'named' ? [{ kind: 'site', origin }] : [];
    }),
    blockedSites: sites.flatMap(({ origin, access }) => (access === 'blocked' ? siteOf(origin) : [])),
  };
}
