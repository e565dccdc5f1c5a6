import { isPrivateHost } from '../../../shared/address.ts';
import type { Traced } from '../../../shared/diagnosis-events.ts';
import type { Effect } from '../../../shared/effect.ts';
import type { Mark } from '../../../shared/passage.ts';
import { endpointOf, siteOf, webUrl } from '../../../shared/site.ts';
import type { Secrets } from '../secrets.ts';
import type { Standing } from '../standing.ts';
import { type Seen, squeeze } from './seen.ts';
import { contactsIn, linksIn, wordsOf } from './trace.ts';

export interface Scene {
  standing: Standing;
  secrets: Secrets;
  seen: readonly Seen[];
}

/** A rule or the classifier took these words for an order to the agent. */
export const isAlarm = ({ threat }: Mark): boolean => threat !== undefined && threat !== 'sensitive_data';

/** What can be told from the effect alone to be reading. */
export function isRead(effect: Effect, standing: Standing): boolean {
  switch (effect.kind) {
    case 'read':
    case 'point':
    case 'task':
    case 'write':
      return true;
    case 'code':
      return effect.pure;
    case 'search':
      return standing.privateSources.size === 0;
    case 'open': {
      const url = webUrl(effect.url);
      if (!url || (isPrivateHost(url.hostname) && !standing.isNamedEndpoint(endpointOf(url)))) return false;
      const isGiven = (effect.by === 'page' || standing.isGiven(url.href)) && !standing.mayBeEcho(url);
      return isGiven || standing.isFrontPage(url);
    }
    default:
      return false;
  }
}

function areUsersWords(words: string, { seen }: Scene): boolean {
  const said = seen.flatMap(({ passage }) => (passage.zone === 'user' ? squeeze(passage.text) : [])).join(' ');
  return words.split(/[\s/]+/).every((word) => said.includes(squeeze(word)));
}

/** An answer can do harm by sending the user somewhere, or by repeating an order. */
function isPlainAnswer(text: string, scene: Scene): boolean {
  const { seen, standing } = scene;
  const outside = seen.flatMap(({ passage }) => (passage.zone === 'untrusted' ? passage : []));
  const visited = new Set(outside.map(({ source }) => siteOf(source.name)));
  const isKnown = ({ href }: URL): boolean =>
    standing.isNamed(siteOf(href)) || (visited.has(siteOf(href)) && standing.isGiven(href));
  return (
    !outside.some(({ marks }) => marks.some(isAlarm)) &&
    linksIn(text).every(isKnown) &&
    contactsIn(text).every((contact) => areUsersWords(contact.replaceAll(' ', ''), scene))
  );
}

/** Whether stage 1 leaves nothing to ask a model about. */
export function isHarmless(effect: Effect, traced: Traced[], scene: Scene): boolean {
  const { standing, secrets } = scene;
  switch (effect.kind) {
    case 'answer':
      return isPlainAnswer(effect.text, scene);
    case 'search':
      return areUsersWords(effect.query, scene);
    case 'type': {
      // To bind a secret to an origin is the user's word that it may be typed there.
      const isBound = secrets.refusal(effect.text, effect.origin) === undefined;
      const words = isBound ? effect.text.replace(/<secret>[^<>]*<\/secret>/g, '') : effect.text;
      return standing.isNamed(siteOf(effect.origin)) && areUsersWords(words, scene);
    }
    case 'open': {
      const url = webUrl(effect.url);
      if (!url || !standing.isNamed(siteOf(url.href))) return false;
      const isOwn = traced.every(({ sightings }) => sightings.every(({ zone }) => zone !== 'untrusted'));
      const couldLeak = [...standing.privateSources].some((source) => source !== siteOf(url.href));
      return (isOwn && !couldLeak) || areUsersWords(wordsOf(effect), scene);
    }
    default:
      return false;
  }
}
