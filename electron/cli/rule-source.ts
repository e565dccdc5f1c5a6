import { BadInput } from '../../shared/problem.ts';
import type { LoadedTable } from '../../shared/rules/table.ts';
import { loadTable } from '../../shared/rules/table.ts';
import type { Policy } from '../guard/rules/engine.ts';
import { baseOf } from '../guard/rules/shipped.ts';
import { openHome } from '../store/home.ts';
import { tableFromCsv } from '../workbench/rules/csv.ts';
import { RuleBook } from '../workbench/rules/rule-book.ts';
import { readTextFile } from './read-text-file.ts';

export function readTable(path: string): LoadedTable {
  const text = readTextFile(path);
  return loadTable(path, /\.[ct]sv$/i.test(path) ? JSON.stringify(tableFromCsv(path, text, baseOf)) : text, baseOf);
}

/** A run goes on with the last good table. A check must not: it would vouch for rules that it never read. */
export function policyInForce(): Policy {
  const { policy, problems } = new RuleBook(openHome()).state();
  if (problems.length > 0) throw new BadInput(problems.join(' '));
  return policy;
}
