import type { Handlers } from '../../../shared/api/call.ts';
import type { Emit } from '../../../shared/api/index.ts';
import type { ruleCalls } from '../../../shared/api/rules.ts';
import type { Store } from '../../store/store.ts';
import type { RuleBook } from './rule-book.ts';

export function ruleHandlers(_parts: { ruleBook: RuleBook; store: Store; emit: Emit }): Handlers<typeof ruleCalls> {
  return {};
}
