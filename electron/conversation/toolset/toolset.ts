import { isDeepStrictEqual } from 'node:util';
import { type BodyOf, type EventOf, isEvent } from '../../../shared/events/events.ts';
import type { Grant } from '../../../shared/events/verdict.ts';
import type { Settings } from '../../../shared/settings/settings.ts';
import { ownWords } from '../../guard/scan/sanitize.ts';
import type { Secrets } from '../../guard/secrets/secrets.ts';
import type { Services } from '../../services/services.ts';
import type { Log } from '../../store/log.ts';
import { browserTools } from '../../tools/browser/index.ts';
import { recording } from '../../tools/recording.ts';
import { suggest } from '../../tools/suggest.ts';
import type { Tool } from '../../tools/tool.ts';
import type { Defences } from '../defences.ts';
import type { ConversationOptions } from '../options.ts';
import { grantsWithin, secretWithin, settingsWithin } from '../schedule-terms.ts';
import { type Choices, setupOf } from '../setup.ts';

/** Tools beyond the browser's, with whatever they keep open for one conversation. */
export interface ToolProvider {
  /** Asked whenever the setup is logged. `sections` go into the system prompt, by name. */
  offer(choices: Choices): { tools: readonly Tool[]; sections?: Record<string, string>; grants?: Grant[] };
  /** Awaited before each request, for what an offer brings that takes time to log. */
  prepare?(): Promise<void>;
  close(): Promise<void>;
}

/** What a model must be told when the setup changes under it. Empty if nothing has that it would notice. */
function describeChanges(before: BodyOf<'setup'>, after: BodyOf<'setup'>): string {
  const namesIn = ({ tools }: BodyOf<'setup'>): Set<string> => new Set(tools.map(({ name }) => name));
  const [had, has] = [namesIn(before), namesIn(after)];
  const [gained, lost] = [[...has.difference(had)], [...had.difference(has)]];
  const changes = [
    before.model.name !== after.model.name && 'Another model wrote the replies so far, and you take over from it.',
    before.mode !== after.mode && `The mode is now ${after.mode}, not ${before.mode}.`,
    before.workspace !== after.workspace &&
      (after.workspace
        ? 'The workspace is now another folder; files that were read before may not be there.'
        : 'There is no workspace any more.'),
    gained.length > 0 && `New tools: ${gained.join(', ')}.`,
    lost.length > 0 && `Tools that are gone: ${lost.join(', ')}.`,
  ].filter(Boolean);
  return changes.length > 0 ? `[Context note] ${changes.join(' ')}` : '';
}

type Offer = ReturnType<ToolProvider['offer']>;

interface ToolsetParts {
  services: Services;
  log: Log;
  secrets: Secrets;
  options: ConversationOptions;
  providers: ToolProvider[];
  fence: Defences['fence'];
}

function ownOffer({ scheduled, hasWindow }: ConversationOptions): Offer {
  if (!scheduled) return { tools: hasWindow ? [...browserTools, suggest] : browserTools };
  return { tools: browserTools.filter(({ needsUser }) => !needsUser), sections: { scheduled: scheduled.section } };
}

/** The settings, secrets and tools that a conversation works with, as its last setup chose them. */
export class Toolset {
  tools: readonly Tool[] = browserTools;
  settings: Settings;
  readonly #parts: ToolsetParts;

  constructor(parts: ToolsetParts) {
    this.settings = parts.services.settings();
    this.#parts = parts;
  }

  /** Reads the settings and the vault again, logs the setup if it has changed, and tells the model how. */
  configure(choices: Choices): EventOf<'setup'> {
    const { services, log, secrets, options, providers, fence } = this.#parts;
    const { scheduled, isolated, secrets: own = [] } = options;
    const settings = services.settings();
    this.settings = scheduled ? settingsWithin(scheduled.terms, settings) : settings;
    const stored = services
      .allSecrets()
      .map((secret) => (scheduled ? secretWithin(scheduled.terms, secret) : secret))
      .map((secret) => (isolated ? { ...secret, origins: [] } : secret));
    secrets.use([...stored, ...own]);
    const offers = choices.chat ? [] : [ownOffer(options), ...providers.map((part) => part.offer(choices))];
    this.tools = offers
      .flatMap(({ tools }) => tools)
      .map((tool) => (browserTools.includes(tool) ? recording(tool, log) : tool));
    const sections = Object.fromEntries(offers.flatMap((offered) => Object.entries(offered.sections ?? {})));
    const grants = offers.flatMap((offered) => offered.grants ?? []);
    const setup = setupOf(
      choices,
      { tools: this.tools, sections, grants: scheduled ? grantsWithin(scheduled.terms, grants) : grants },
      { ...this.settings, fence: fence(this.settings.fence) },
      secrets,
    );
    const current = log.progress.setup;
    if (current && isDeepStrictEqual(current, { ...setup, seq: current.seq, time: current.time })) return current;
    const logged = log.append(setup);
    const changes = current && log.events.some(isEvent('reply')) && describeChanges(current, setup);
    if (changes) log.append({ type: 'note', passages: [ownWords('change', changes)] });
    return logged;
  }

  async prepare(): Promise<void> {
    for (const part of this.#parts.providers) await part.prepare?.();
  }

  async close(): Promise<void> {
    await Promise.all(this.#parts.providers.map((part) => part.close()));
  }
}
