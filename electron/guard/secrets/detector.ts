import { isInForce, type Rule, type RuleSet, RuleSettings } from '../../../shared/rules/rule.ts';
import type { Where } from '../../../shared/rules/scan-result.ts';
import { type Credential, createCredentialSearch, joined } from '../scan/rules/credentials.ts';
import { isExcepted } from '../scan/rules/scope.ts';
import { ownRulesOf, SHIPPED } from '../scan/rules/shipped.ts';
import { runTimed } from '../scan/rules/time-limit.ts';

export interface Rules {
  set: RuleSet;
  settings: RuleSettings;
}

export const DEFAULT_RULES: Rules = { set: SHIPPED, settings: RuleSettings.parse({}) };

export type Detected = Credential & { rule: Rule };

/** The credentials in a text, in order and apart. */
export type Detector = (text: string, where?: Where) => Detected[];

/** Exports and imports are searched even with the rules switched off, and imports by the strict rules too. */
const SWITCHES = { task: {}, export: { rules: true }, import: { rules: true, strict: true } };
export type Purpose = keyof typeof SWITCHES;

const ANYWHERE: Where = { zone: 'untrusted', source: { kind: 'tool', name: '' } };

function createDetector({ rules, terms }: RuleSet, settings: RuleSettings): Detector {
  const hides = (rule: Rule): boolean => rule.credential === true && rule.action !== 'flag' && rule.action !== 'reword';
  const set = { rules: rules.filter((rule) => hides(rule) && isInForce(rule, settings)), terms };
  const [searchesIn, ownRules] = [createCredentialSearch(set), new Set(ownRulesOf(set))];
  return (text, where = ANYWHERE) => {
    const searches = searchesIn(text, where);
    for (const { rule, search } of searches) if (!ownRules.has(rule)) search();
    // A rule that is stopped here is stopped again in the scan that follows, which marks the text as unchecked.
    runTimed(
      searches.flatMap(({ rule, search }) => (ownRules.has(rule) ? search : [])),
      text.length,
    );
    return joined(
      searches.flatMap(({ rule, spans }) =>
        spans.filter((span) => !isExcepted(rule, text, span, where)).map((span) => ({ ...span, rule })),
      ),
    );
  };
}

const compiled = new WeakMap<Rules, Partial<Record<Purpose, Detector>>>();

/** The credential rules of a table as one function. It is compiled once for each object, so keep the object. */
export function detectorOf(rules: Rules, purpose: Purpose): Detector {
  const detectors = compiled.get(rules) ?? {};
  compiled.set(rules, detectors);
  detectors[purpose] ??= createDetector(rules.set, { ...rules.settings, ...SWITCHES[purpose] });
  return detectors[purpose];
}
