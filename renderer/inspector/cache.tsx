import {
  CircleCheck,
  CircleHelp,
  Clock,
  DatabaseZap,
  FileDiff,
  type LucideIcon,
  Replace,
  Scissors,
} from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import type { CacheMiss, Report } from '../../shared/api/analysis.ts';
import { ask } from '../state/api.ts';
import { showMessage } from '../state/inspector.ts';
import { toned } from '../ui/chip.tsx';
import { EmptyState, FailedState } from '../ui/empty-state.tsx';
import { ROW, ROWS } from '../ui/focus.ts';
import { count, counted, duration, percent } from '../ui/format.ts';
import { money } from '../ui/inspector/labels.ts';

import { useAnalysis } from './use-analysis.ts';

const ICONS: Record<CacheMiss['cause'], LucideIcon> = {
  model: Replace,
  prefix: FileDiff,
  compaction: Scissors,
  time: Clock,
  unknown: CircleHelp,
};
const AROUND = 40;

function span(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 2) return duration(ms);
  return minutes < 120 ? `${minutes} minutes` : `${Math.round(minutes / 60)} hours`;
}

function causeOf({ cause, broke, idleMs = 0, step }: CacheMiss): string {
  switch (cause) {
    case 'model':
      return 'The model changed';
    case 'prefix':
      return `${broke?.index ? `Message ${broke.index} (${broke.label})` : 'The tools'} changed at character ${count((broke?.offset ?? 0) + 1)}`;
    case 'compaction':
      return 'A compaction rewrote the prompt';
    case 'time':
      return `${span(idleMs)} had passed`;
    case 'unknown':
      return step ? 'The messages and tools were the same' : 'The log does not show why';
  }
}

function MissRow({ miss }: { miss: CacheMiss }): ReactElement {
  const { seq, step, cause, broke, tokens, cost, idleMs } = miss;
  const Icon = ICONS[cause];
  const figures = [
    `${count(tokens)} tokens paid again`,
    cost !== undefined && `${money(cost)} more`,
    cause !== 'time' && idleMs !== undefined && `${span(idleMs)} after the last`,
  ];
  return (
    <button type="button" className="item" {...ROW} onClick={() => showMessage(seq)}>
      <Icon size={14} className="toned" style={toned('warning')} />
      <span>{causeOf(miss)}</span>
      <span className="number">{step && `step ${step}`}</span>
      <span className="item-detail">{figures.filter(Boolean).join(' · ')}</span>
      {broke && cause === 'prefix' && (
        <code className="item-detail difference">
          {broke.same.slice(-AROUND)}
          <del>{broke.was.slice(0, AROUND)}</del>
          <ins>{broke.now.slice(0, AROUND)}</ins>
        </code>
      )}
    </button>
  );
}

export function CachePanel({ id, cache }: { id: string; cache: Report['cache'] }): ReactElement {
  const { requests, input, cached } = cache;
  const { value: misses, error } = useAnalysis(
    useCallback(() => ask('inspector.misses', { id }), [id]),
    cache.misses,
  );
  if (requests === 0) {
    return (
      <EmptyState icon={DatabaseZap} title="No use of a cache is reported">
        No reply here says how many tokens came from a cache. Where there are steps, Compare shows where a prefix
        breaks.
      </EmptyState>
    );
  }
  const costs = misses?.flatMap(({ cost }) => cost ?? []) ?? [];
  const missed = misses?.reduce((sum, { tokens }) => sum + tokens, 0) ?? 0;
  return (
    <>
      <div className="panel-head">
        <p>{`${percent(cached, input)} of ${count(input)} tokens came from the cache, in ${counted(requests, 'request')}.`}</p>
        <div className="stacked" aria-hidden>
          <i style={{ ...toned('good'), flexGrow: cached }} />
          <i style={{ ...toned('line-strong'), flexGrow: input - cached }} />
        </div>
        {misses && missed > 0 && (
          <p className="muted">
            {misses.length < cache.misses ? `The ${misses.length} largest misses` : 'Misses'}: {count(missed)} tokens
            {costs.length > 0
              ? `, ${money(costs.reduce((sum, cost) => sum + cost))} more than hits.`
              : '. For their cost, give this model its prices in Settings.'}
          </p>
        )}
      </div>
      {error && <FailedState title="The misses cannot be explained">{error}</FailedState>}
      {cache.misses === 0 ? (
        <p className="note row">
          <CircleCheck size={14} className="toned" style={toned('good')} /> No request missed much of the one before it.
        </p>
      ) : (
        <fieldset aria-label="Cache misses" {...ROWS}>
          {misses?.map((miss) => (
            <MissRow key={miss.seq} miss={miss} />
          ))}
        </fieldset>
      )}
    </>
  );
}
