import type { BodyOf, FenceStyle, ModelFacts } from '../../shared/events/events.ts';
import type { Grant } from '../../shared/events/verdict.ts';
import type { Settings } from '../../shared/settings/settings.ts';
import { blockedIn, siteOf } from '../../shared/text/site.ts';
import { PROMPT_VERSION, systemPrompt } from '../agent/prompt.ts';
import type { Secrets } from '../guard/secrets/secrets.ts';
import type { ModelChoice } from '../models/connect.ts';
import { offer } from '../tools/offer.ts';
import type { Tool } from '../tools/tool.ts';
import { bare } from './schedule-terms.ts';

/** Names a site, and grants commits on it and flows to it. */
export const trustIn = (origin: string): Grant[] => [
  { kind: 'site', origin },
  { kind: 'commit', site: siteOf(origin) },
  { kind: 'flow', from: '*', to: siteOf(origin) },
];

export function factsOf({ model, contextTokens, vision, textTools, scripted = false }: ModelChoice): ModelFacts {
  return { name: model, contextTokens, vision, textTools, scripted };
}

/** What the user has chosen for a conversation. */
export type Choices = Pick<BodyOf<'setup'>, 'mode' | 'chat' | 'model' | 'workspace'>;

export function setupOf(
  { mode, chat, model, workspace }: Choices,
  equipped: { tools: readonly Tool[]; sections: Record<string, string>; grants: Grant[] },
  { fence, sites, policies, example, context }: Omit<Settings, 'fence'> & { fence: FenceStyle },
  secrets: Secrets,
): BodyOf<'setup'> {
  const tools = offer(equipped.tools, mode, model);
  const date = new Date().toLocaleDateString('en-CA');
  const textTools = model.textTools ? tools : undefined;
  return {
    type: 'setup',
    mode,
    ...(chat && { chat }),
    ...(workspace && { workspace }),
    model,
    system: systemPrompt({
      mode,
      chat,
      fence,
      secrets: secrets.usable(),
      textTools,
      date,
      example,
      context: secrets.redact(context.trim()),
      isClient: model.isClient,
      more: equipped.sections,
    }),
    tools,
    fence,
    promptVersion: PROMPT_VERSION,
    grants: sites
      .flatMap(({ origin, access }): Grant[] => {
        if (access === 'trusted') return trustIn(origin);
        return access === 'named' ? [{ kind: 'site', origin }] : [];
      })
      .concat(equipped.grants),
    policies: bare(policies),
    blockedSites: blockedIn(sites),
  };
}
