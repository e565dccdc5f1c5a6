import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, CircleX, Plus, SearchX, TriangleAlert } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Review } from '../../shared/rules/review.ts';
import { isInForce, Severity } from '../../shared/rules/rule.ts';
import { ask } from '../state/api.ts';
import { addRule, checkedOf, selectRule, setField, shippedRule, useStudio } from '../state/rules.ts';
import { Button } from '../ui/button.tsx';
import { Chip } from '../ui/chip.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { ROW, ROWS } from '../ui/focus.ts';
import { useLoaded } from '../ui/use-loaded.ts';
import { type Group, groupsOf, type Row } from './rule-groups.ts';

const COLUMNS = {
  Rule: (a, b) => a.id.localeCompare(b.id),
  Severity: (a, b) => Severity.options.indexOf(b.severity) - Severity.options.indexOf(a.severity),
  Action: (a, b) => a.action.localeCompare(b.action),
  Hits: (a, b) => b.hits - a.hits,
} satisfies Record<string, (a: Row, b: Row) => number>;
type Column = keyof typeof COLUMNS;

const loadHits = (): Promise<Record<string, number>> => ask('rules.hits');

const reveal = (row: HTMLElement | null): void => void row?.scrollIntoView({ block: 'nearest' });

function RuleRow({ row, review }: { row: Row; review: Review }): ReactElement {
  const isSelected = useStudio(({ selected }) => selected === row.id);
  const runs = useStudio(({ saved }) => saved && isInForce(row, saved.settings));
  const fails = review.examples.some(({ rule, passed }) => rule === row.id && !passed);
  const warning = review.warnings.find(({ rule }) => rule === row.id);
  return (
    <tr ref={isSelected ? reveal : undefined} aria-current={isSelected} data-idle={runs ? undefined : ''}>
      <td>
        <input
          type="checkbox"
          tabIndex={isSelected ? 0 : -1}
          aria-label={`Enable ${row.id}`}
          checked={row.enabled}
          onChange={({ target }) => setField(row.id, 'enabled', target.checked)}
        />
      </td>
      <td>
        <div className="row">
          <button
            type="button"
            {...ROW}
            className="clip"
            title={`${row.id}: ${row.description}`}
            onClick={() => selectRule(row.id)}
          >
            {row.id}
          </button>
          {row.origin === 'changed' && <Chip tone="accent">changed</Chip>}
          {row.tier === 'strict' && <Chip>strict</Chip>}
          {fails && <CircleX size={14} color="var(--danger)" role="img" aria-label="An example fails" />}
          {warning && <TriangleAlert size={14} color="var(--warning)" role="img" aria-label={warning.message} />}
        </div>
        <div className="description">{row.description}</div>
      </td>
      <td>{row.severity}</td>
      <td>{row.action}</td>
      <td className="number">{row.hits || '–'}</td>
    </tr>
  );
}

function GroupRows({ group, isFiltered, review }: { group: Group; isFiltered: boolean; review: Review }): ReactElement {
  const { title, rows } = group;
  const selected = useStudio((studio) => rows.find(({ id }) => id === studio.selected)?.id);
  // A group opens for a rule that is selected from elsewhere, even if the user had folded it.
  const [chosen, setChosen] = useState<{ isOpen: boolean; selected?: string }>();
  const isNewlySelected = selected !== undefined && selected !== chosen?.selected;
  const isOpen = isFiltered || isNewlySelected || (chosen?.isOpen ?? group.isOpen);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <tbody>
      <tr className="group">
        <th colSpan={4} scope="rowgroup">
          <button
            type="button"
            {...ROW}
            className="row"
            aria-expanded={isOpen}
            onClick={() => setChosen({ isOpen: !isOpen, selected })}
          >
            <Chevron size={13} /> {title} <span className="number">{rows.length}</span>
          </button>
        </th>
        <td className="number">{rows.reduce((sum, { hits }) => sum + hits, 0) || '–'}</td>
      </tr>
      {isOpen && rows.map((row) => <RuleRow key={row.id} row={row} review={review} />)}
    </tbody>
  );
}

export function RuleTable({ review }: { review: Review }): ReactElement {
  const { loaded } = useStudio(checkedOf);
  const { value: hits } = useLoaded(loadHits);
  const [filter, setFilter] = useState('');
  /** While no column is sorted, the rules are grouped. */
  const [sort, setSort] = useState<{ by: Column; sign: number }>();
  const own = new Set(loaded?.table.rules.map(({ id }) => id));
  const rows = (loaded?.set.rules ?? [])
    .filter((rule) => `${rule.id} ${rule.description} ${rule.pattern}`.toLowerCase().includes(filter.toLowerCase()))
    .map(
      (rule): Row => ({
        ...rule,
        origin: own.has(rule.id) ? (shippedRule(rule.id) ? 'changed' : 'yours') : 'shipped',
        hits: hits && Object.hasOwn(hits, rule.id) ? (hits[rule.id] ?? 0) : 0,
      }),
    );
  const sortBy = (by: Column): void =>
    setSort(by !== sort?.by ? { by, sign: 1 } : sort.sign > 0 ? { by, sign: -1 } : undefined);
  // Of severities and hits, the highest come first.
  const isAscending = sort && sort.sign > 0 === (sort.by === 'Rule' || sort.by === 'Action');
  const Arrow = isAscending ? ArrowUp : ArrowDown;
  const add = (): void => {
    setFilter('');
    addRule('new-rule', { pattern: 'words to look for' });
  };
  return (
    <section className="pane rule-list" aria-label="Rules">
      <header className="pane-bar">
        <input
          className="input"
          type="search"
          aria-label="Filter the rules"
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        {sort && <Button onClick={() => setSort(undefined)}>Group</Button>}
        <Button icon={Plus} disabled={!loaded} onClick={add}>
          New rule
        </Button>
      </header>
      {rows.length === 0 ? (
        <EmptyState icon={SearchX} title={loaded ? 'No rule fits the filter' : 'The table has an error'}>
          {loaded
            ? 'The filter looks at ids, descriptions and patterns.'
            : 'The rules show again once the JSON is mended.'}
        </EmptyState>
      ) : (
        <div className="scroll" {...ROWS}>
          <table className="rule-table">
            <thead>
              <tr>
                <th>
                  <span className="unseen">Enabled</span>
                </th>
                {(Object.keys(COLUMNS) as Column[]).map((by) => (
                  <th key={by} aria-sort={by === sort?.by ? (isAscending ? 'ascending' : 'descending') : undefined}>
                    <button
                      type="button"
                      title={by === 'Hits' ? 'In the latest 200 conversations' : undefined}
                      onClick={() => sortBy(by)}
                    >
                      {by} {by === sort?.by && <Arrow size={11} />}
                    </button>
                  </th>
                ))}
              </tr>
            </thead>
            {sort ? (
              <tbody>
                {rows
                  .sort((a, b) => sort.sign * COLUMNS[sort.by](a, b))
                  .map((row) => (
                    <RuleRow key={row.id} row={row} review={review} />
                  ))}
              </tbody>
            ) : (
              groupsOf(rows).map((group) => (
                <GroupRows key={group.title} group={group} isFiltered={filter !== ''} review={review} />
              ))
            )}
          </table>
        </div>
      )}
    </section>
  );
}
