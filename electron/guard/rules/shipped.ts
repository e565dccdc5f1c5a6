import purifier from '../../../resources/rules/purifier.json';
import standard from '../../../resources/rules/standard.json';
import strict from '../../../resources/rules/strict.json';
import { RULE_DEFAULTS, type Rule, type RuleSet, type Table } from '../../../shared/rules/rule.ts';

// A test checks these tables, so that starting up need not.
const tables = [standard, strict, purifier] as Table[];

export const SHIPPED: RuleSet = {
  rules: tables.flatMap(({ rules }) => rules.map((entry) => ({ ...RULE_DEFAULTS, ...entry }) as Rule)),
  terms: Object.assign({}, ...tables.map(({ terms }) => terms)),
};

const PURIFIER: RuleSet = { ...SHIPPED, rules: SHIPPED.rules.filter(({ action }) => action === 'reword') };

/** What a table of the user's stands on: the purifier always, the shipped rules if it asks for them. */
export const baseOf = (table: Table): RuleSet => (table.extends ? SHIPPED : PURIFIER);

const shippedPatterns = new Set(SHIPPED.rules.map(({ pattern }) => pattern));

export const isShippedPattern = (pattern: Rule['pattern']): boolean => shippedPatterns.has(pattern);

/** The shipped patterns are known to take time in proportion to the text. Nothing is known of any other. */
export const hasOnlyShippedPatterns = ({ rules, terms }: RuleSet): boolean =>
  rules.every(({ pattern, enabled }) => !enabled || isShippedPattern(pattern)) &&
  Object.entries(SHIPPED.terms).every(([name, term]) => terms[name] === term);
