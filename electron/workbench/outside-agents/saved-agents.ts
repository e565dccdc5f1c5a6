import { randomUUID } from 'node:crypto';
import {
  type AgentDraft,
  type ListedAgent,
  type OutsideAgent,
  OutsideAgentSettings,
} from '../../../shared/outside-agents.ts';
import { BadInput } from '../../../shared/problem.ts';
import { Secrets } from '../../guard/secrets.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { absolutePath, realPath, refuseExposure } from '../../sandbox/paths.ts';
import { changeSettings, readSection } from '../../store/settings-file.ts';
import { secretsAmong, storeCredentials, storedCredentials } from '../credentials.ts';
import type { HomeParts } from '../home-parts.ts';

const SECTION = 'outsideAgents';

/** An agent with all that it takes to start it. */
export interface Terms {
  agent: OutsideAgent;
  keys: Record<string, string>;
  lent?: ModelChoice;
}

const keysOf = ({ vault }: HomeParts, id: string): Record<string, string> =>
  storedCredentials(vault, 'outside-agent', id)?.values ?? {};

export const listAgents = (parts: HomeParts): ListedAgent[] =>
  readSection(parts.home, SECTION, OutsideAgentSettings).agents.map((agent) => ({
    ...agent,
    keys: Object.keys(keysOf(parts, agent.id)),
  }));

export function termsOf(parts: HomeParts, id: string): Terms {
  const agent = readSection(parts.home, SECTION, OutsideAgentSettings).agents.find((saved) => saved.id === id);
  if (!agent) throw new BadInput('That outside agent is no longer in the settings: start a task with another.');
  const model = parts.settings().models.find((saved) => saved.id === agent.model);
  if (agent.model && !model)
    throw new BadInput(`The model that ${agent.name} was lent is gone: choose another in Settings → Outside agents.`);
  return { agent, keys: keysOf(parts, id), lent: model && parts.choiceOf(model) };
}

/** Puts `agent` in the place of the one with this id, or takes that one out. */
function replace(parts: HomeParts, id: string, agent?: OutsideAgent): void {
  const section = readSection(parts.home, SECTION, OutsideAgentSettings);
  const agents = [...new Map([...section.agents.map((saved) => [saved.id, saved] as const), [id, agent]]).values()];
  changeSettings(parts.home, { [SECTION]: { ...section, agents: agents.filter(Boolean) } });
}

export function saveAgent(parts: HomeParts, { id = randomUUID(), keys, ...rest }: AgentDraft): void {
  const agent = { id, ...rest };
  if (listAgents(parts).some((other) => other.id !== id && other.name === agent.name))
    throw new BadInput(`There is an agent called ${agent.name} already: choose another name.`);
  const stored = new Map(Object.entries(keysOf(parts, id)));
  const values = Object.entries(keys).map(([name, typed]) => {
    const value = typed || stored.get(name);
    if (!value) throw new BadInput(`${name} has no value: give one, or remove it.`);
    return [name, value];
  });
  const credentials = { target: 'stdio', values: Object.fromEntries(values) };
  const given = secretsAmong('outside-agent', id, credentials);
  const open = [...agent.command, ...Object.values(agent.variables)].join('\n');
  if (new Secrets([...parts.allSecrets(), ...given]).hide(open) !== open)
    throw new BadInput('The command or a plain variable holds a key or a secret: give it as a secret variable.');
  refuseExposure(
    agent.readable.map((path) => realPath(absolutePath(path))),
    parts.home,
  );
  storeCredentials(parts.vault, 'outside-agent', id, credentials);
  replace(parts, id, agent);
}

export function removeAgent(parts: HomeParts, id: string): void {
  replace(parts, id);
  parts.vault.remove('outside-agent', id);
}
