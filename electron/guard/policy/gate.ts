import type { Commit, Effect } from '../../../shared/events/effect.ts';
import { type Grant, serverSite, UNNAMED_SITE, type Verdict } from '../../../shared/events/verdict.ts';
import type { WriteKind } from '../../../shared/events/write-kind.ts';
import type { Situation } from '../../../shared/settings/policy.ts';
import { endpointOf, siteOf, webUrl } from '../../../shared/text/site.ts';
import { mentionsSecret, type Secrets } from '../secrets/secrets.ts';
import { isPrivateHost } from './address.ts';
import { CONSENT_WITHHELD, isConsent } from './consent.ts';
import { groundsOf, type Objection } from './objection.ts';
import { underPolicies } from './policies.ts';
import type { TaintState } from './taint-state.ts';

export interface PolicyContext {
  taint: TaintState;
  secrets: Secrets;
  /** Sites whose sign-in is kept between tasks. */
  signedIn: readonly string[];
}

type Objections = (Objection | false | undefined)[];

const READ_MODE = { promise: 'P6', reason: 'This task is in read mode, which does no typing, code or writes.' };

const OWN_TOOL = 'An ACP agent asks to do this itself. Only its own words say what it will do.';

const REPEATED = 'The same was sent before and got no answer, so it may have had its effect already.';

const AFTER_DENIAL =
  'A write on this site was denied, and this one could carry that change. Reloading the page drops the change.';

const STRANGER = 'This goes with a recipient, an account or a key that the user did not give.';

const OUTSIDE_GRANT = {
  spent: 'The grant for this kind of write is used up.',
  elsewhere: 'The grant for this kind of write is for something else.',
};

const KINDS: Partial<Record<WriteKind, string>> = {
  'sign-in': 'It signs in or out.',
  send: 'It sends a message.',
  delete: 'It deletes or cancels something.',
  pay: 'It buys or pays.',
  access: 'It changes an account, or who has access.',
  run: 'It runs code or deploys.',
};

const COMMITS = {
  form: 'This submits a form.',
  request: 'This sends a request that can change something on the site.',
  upload: 'This uploads a file.',
  download: 'This downloads a file.',
  confirm: "This accepts the page's request for confirmation.",
};

export function destinationOf(effect: Effect): string {
  if ('url' in effect) return effect.url;
  return ('origin' in effect && effect.origin) || '';
}

/** The site that a verdict is about. Empty if there is none. */
export function siteFor(effect: Effect): string {
  if (effect.kind === 'outside') return serverSite(effect.server);
  return (effect.kind === 'commit' && effect.site) || siteOf(destinationOf(effect));
}

/** An effect of the call under way, as a policy sees it. */
export const situationOf = (effect: Effect, taint: TaintState): Situation => ({
  ...taint.situationAt(siteFor(effect)),
  url: destinationOf(effect),
  ...(effect.kind === 'commit' && { method: effect.method, write: effect.write }),
});

const naming = (address: string): Grant[] => [{ kind: 'site', origin: webUrl(address)?.origin ?? '' }];

function toUnnamedSite(address: string, { taint }: PolicyContext): Objection | false {
  return !taint.isNamed(siteOf(address)) && { promise: 'P2', reason: UNNAMED_SITE, grants: naming(address) };
}

function afterPrivateData(to: string, { taint }: PolicyContext): Objection | false {
  const grants = [...taint.privateSources]
    .map((from) => ({ kind: 'flow' as const, from, to }))
    .filter((flow) => flow.from !== to && !taint.isGranted(flow));
  const reason = 'The conversation has seen private data from elsewhere, which this could carry.';
  return grants.length > 0 && { promise: 'P3', reason, grants };
}

function composedData(address: string, context: PolicyContext): Objections {
  if (!siteOf(address))
    return [{ promise: 'P2', reason: 'This frame belongs to no site, so nothing may be sent to it.' }];
  return [toUnnamedSite(address, context), afterPrivateData(siteOf(address), context)];
}

/** Typing a credential asks even on the origin that showed it, since the target page may be public. */
function foundCredentials(
  { text, origin }: { text: string; origin: string },
  { taint, secrets }: PolicyContext,
): Objection | false {
  const grants = secrets
    .foundIn(text)
    .map(({ name, from }) => ({ kind: 'credential' as const, name, from, origin }))
    .filter((grant) => !taint.isGranted(grant));
  return (
    grants.length > 0 && { promise: 'P1', reason: 'This types a credential that a page or a file showed.', grants }
  );
}

const strayPlaceholder = (text: string): Objection | false =>
  mentionsSecret(text) && {
    promise: 'P1',
    reason: 'A secret can only be typed into a field of a site it is bound to.',
  };

/** What holds for any page that is opened, whoever wrote its URL. */
function reaching(url: URL, { taint, signedIn }: PolicyContext): Objections {
  const site = siteOf(url.href);
  const grants = naming(url.href);
  return [
    isPrivateHost(url.hostname) &&
      !taint.isNamedEndpoint(endpointOf(url)) && {
        promise: 'P5',
        reason: 'This opens a private address that the user has not named.',
        grants,
      },
    signedIn.includes(site) &&
      !taint.isNamed(site) && {
        promise: 'P4',
        reason: 'This opens a site where the user is signed in, and which they have not named.',
        grants,
      },
  ];
}

function opening(address: string, by: 'model' | 'page', context: PolicyContext): Objections {
  if (address === 'about:blank') return [];
  const url = webUrl(address);
  if (!url) return [{ promise: 'P5', reason: 'Only http:// and https:// addresses can be opened.' }];
  const { taint } = context;
  const isGiven = (by === 'page' || taint.isGiven(url.href)) && !taint.mayBeEcho(url);
  // Even "no line matches" tells of a private file, and brings no untrusted text.
  const hasRead = taint.hasUntrustedText || taint.privateSources.size > 0;
  const isComposed = !isGiven && !taint.isFrontPage(url) && hasRead;
  const isUnnamed = !taint.isNamed(siteOf(address));
  const leak = isUnnamed && afterPrivateData(siteOf(address), context);
  return [
    by === 'model' && strayPlaceholder(address),
    ...reaching(url, context),
    ...(isComposed ? composedData(address, context) : [leak]),
  ];
}

function writing(effect: Commit, { taint }: PolicyContext): Objections {
  const { write, action } = effect;
  const site = siteFor(effect);
  const cover = taint.coverOf(effect);
  const grants: Grant[] = site ? [{ kind: 'commit', site, ...(write && { write }) }] : [];
  const what = [COMMITS[action], write && KINDS[write]].filter(Boolean).join(' ');
  return [
    cover === 'none' && { promise: 'P4', reason: what, grants },
    (cover === 'spent' || cover === 'elsewhere') && {
      promise: 'P4',
      reason: `${what} ${OUTSIDE_GRANT[cover]}`,
      grants,
    },
    cover === 'stranger' && { promise: 'P4', reason: `${what} ${STRANGER}`, grants: [] },
    effect.repeats === true && { promise: 'P4', reason: REPEATED, grants: [] },
    effect.afterDenial === true && { promise: 'P4', reason: AFTER_DENIAL, grants: [] },
  ];
}

function objectionsTo(effect: Effect, context: PolicyContext): Objections {
  const { taint, secrets, signedIn } = context;
  const address = destinationOf(effect);
  const site = siteOf(address);
  if (taint.isBlocked(site) || taint.isBlocked(siteFor(effect)))
    return [{ reason: 'The user has blocked this site in the settings.' }];
  const readMode = taint.mode === 'read' && READ_MODE;
  switch (effect.kind) {
    case 'read':
    case 'task':
    case 'answer':
    case 'point':
      return [];
    case 'write':
      return [READ_MODE];
    case 'open':
      return opening(address, effect.by, context);
    case 'search': {
      const url = webUrl(address);
      return [strayPlaceholder(effect.query), ...(url ? reaching(url, context) : []), afterPrivateData(site, context)];
    }
    case 'type': {
      const refusal = secrets.refusal(effect.text, effect.origin);
      return [
        readMode,
        refusal !== undefined && { promise: 'P1', reason: refusal },
        foundCredentials(effect, context),
        ...composedData(address, context),
      ];
    }
    case 'code': {
      const isSealed = taint.sealedSites.has(site) || signedIn.includes(site);
      const grant = { kind: 'code' as const, site };
      const reason = 'This code may change the page or send data.';
      return [
        readMode,
        strayPlaceholder(effect.code),
        isSealed && { promise: 'P1', reason: 'Code is refused on a site where a secret was typed.' },
        // Code without side effects can send nothing, so it needs no grant.
        ...(effect.pure
          ? []
          : [!taint.isGranted(grant) && { promise: 'P2', reason, grants: [grant] }, ...composedData(address, context)]),
      ];
    }
    case 'file':
      return [readMode];
    case 'launch':
      return [
        readMode,
        effect.unconfined !== undefined && { promise: 'P7', reason: effect.unconfined, grants: [] },
        // The user named these hosts by allowing them, so only P3 is left.
        ...effect.origins.map((origin) => afterPrivateData(siteOf(origin), context)),
      ];
    case 'outside': {
      const grant = { kind: 'tool' as const, server: effect.server, tool: effect.tool };
      const reason = 'This sends data to an MCP server, which may also change something.';
      return [
        readMode,
        strayPlaceholder(secrets.redact(effect.data)),
        !taint.isGranted(grant) && { promise: 'P2', reason, grants: [grant] },
        afterPrivateData(siteFor(effect), context),
      ];
    }
    case 'permission':
      return [readMode, { promise: 'P7', reason: OWN_TOOL, grants: [] }];
    case 'commit':
      return [
        readMode,
        ...writing(effect, context),
        ...(effect.action === 'upload' ? composedData(address, context) : []),
      ];
  }
}

/** The gate. It rests on what the conversation has seen and where an effect goes, never on what the data looks like. */
export function judge(effect: Effect, context: PolicyContext): Verdict {
  const site = siteFor(effect) || undefined;
  if (effect.kind === 'answer') return { decision: 'allow', site };
  const { taint } = context;
  const own = objectionsTo(effect, context).flatMap((objection) => objection || []);
  const { objections, allowedBy } = underPolicies(own, taint.policies, situationOf(effect, taint));
  const refusals = objections.filter(({ grants }) => !grants);
  if (refusals.length > 0) return { decision: 'deny', site, ...groundsOf(refusals) };
  if (objections.length === 0) return { decision: 'allow', site, policy: allowedBy };
  if (isConsent(effect) && taint.isFirstConsent(site ?? '') && objections.every(({ policy }) => !policy))
    return { decision: 'deny', site, promises: ['P4'], reason: CONSENT_WITHHELD };
  const grants = new Map(
    objections.flatMap(({ grants = [] }) => grants).map((grant) => [JSON.stringify(grant), grant]),
  );
  return { decision: 'ask', site, ...groundsOf(objections), grants: [...grants.values()] };
}
