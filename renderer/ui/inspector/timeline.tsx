import { type MouseEvent, type ReactElement, useMemo, useState } from 'react';
import { isEvent, type LogEvent } from '../../../shared/events/events.ts';
import type { Step } from '../../state/story.ts';
import { count, counted, duration } from '../format.ts';
import { money, STAGES } from './labels.ts';
import { sliderKeys } from './slider-keys.ts';
import { stepAt } from './steps.ts';

const LAYERS = ['tools', 'system', 'user', 'model', 'untrusted'] as const;
const [FEWEST_SLOTS, MOST_BARS] = [24, 120];

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const heightOf = ({ request }: Step, layers: readonly (typeof LAYERS)[number][] = LAYERS): number =>
  layers.reduce((total, layer) => total + (request?.tokens[layer] ?? 0), 0);

function chartOf(events: readonly LogEvent[], steps: Step[]) {
  const window = events.findLast(isEvent('setup'))?.model.contextTokens;
  const peak = steps.reduce((most, step) => Math.max(most, heightOf(step)), 1);
  // Against a window that is mostly empty, the bars would be too low to read.
  const top = window && peak > window / 4 ? Math.max(window, peak) : peak * 1.15;
  const span = Math.ceil(steps.length / MOST_BARS);
  // A bar that stands for several steps shows the largest.
  const bars = Array.from({ length: Math.ceil(steps.length / span) }, (_, index) => {
    const some = steps.slice(index * span, (index + 1) * span);
    const step = some.reduce((most, each) => (heightOf(each) > heightOf(most) ? each : most));
    return { step, at: index * span, width: some.length };
  });
  const gap = span > 1 ? 0 : 0.1;
  const paths = LAYERS.map((layer, index) => {
    const [below, upTo] = [LAYERS.slice(0, index), LAYERS.slice(0, index + 1)];
    const drawn = bars.map(({ step, at, width }) => {
      const [from, to] = [1 - heightOf(step, below) / top, 1 - heightOf(step, upTo) / top];
      return `M${at + gap} ${from}h${width - 2 * gap}V${to}h${2 * gap - width}z`;
    });
    return { layer, path: drawn.join('') };
  });
  const cachedLine = ({ step, at, width }: (typeof bars)[0]): string => {
    const { cached, input } = step.reply?.usage ?? {};
    return cached && input
      ? `M${at + 0.1} ${1 - (Math.min(1, cached / input) * heightOf(step)) / top}h${width - 0.2}`
      : '';
  };
  const cached = bars.map(cachedLine).join('');
  const compactions = Map.groupBy(events.filter(isEvent('compaction')), ({ seq }) => stepAt(steps, seq));
  const replies = events.filter((event) => event.type === 'reply' || event.type === 'side-reply');
  const costs = replies.map(({ cost }) => cost).filter((cost) => cost !== undefined);
  return { window, peak, top, paths, cached, compactions, cost: costs.length > 0 ? sum(costs) : undefined };
}

interface TimelineProps {
  events: readonly LogEvent[];
  steps: Step[];
  step: Step;
  onSelect(number: number): void;
}

/** Tokens a step, stacked by zone. */
export function Timeline({ events, steps, step, onSelect }: TimelineProps): ReactElement {
  const { window, peak, top, paths, cached, compactions, cost } = useMemo(
    () => chartOf(events, steps),
    [events, steps],
  );
  const [hovered, setHovered] = useState<Step>();
  const slots = Math.max(FEWEST_SLOTS, steps.length);
  const index = steps.findIndex(({ number }) => number === step.number);
  const select = (at: number): void => onSelect(steps[Math.max(0, Math.min(steps.length - 1, at))]?.number ?? 1);
  const slotAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.floor(((clientX - left) / width) * slots);
  };
  const described = (one: Step): string =>
    [
      `Step ${one.number}: about ${count(heightOf(one))} tokens`,
      LAYERS.map((layer) => `${layer} ${count(heightOf(one, [layer]))}`).join(', '),
      one.reply && `${count(one.reply.usage.cached ?? 0)} cached, ${duration(one.reply.ms)}`,
      ...(compactions.get(one) ?? []).map(({ stage, saved }) => `Compaction: ${STAGES[stage]}, ${count(saved)} saved`),
    ]
      .filter(Boolean)
      .join('\n');
  return (
    <div className="timeline">
      <div
        role="slider"
        tabIndex={0}
        aria-label="Tokens a step"
        aria-valuemin={1}
        aria-valuemax={steps.length}
        aria-valuenow={step.number}
        aria-valuetext={described(step)}
        title={hovered && described(hovered)}
        onMouseMove={(event) => setHovered(steps[slotAt(event)])}
        onClick={(event) => select(slotAt(event))}
        onKeyDown={sliderKeys('horizontal', (by) => select(index + by))}
      >
        <svg viewBox={`0 0 ${slots} 1`} preserveAspectRatio="none" aria-hidden>
          {paths.map(({ layer, path }) => (
            <path
              key={layer}
              d={path}
              fill={layer === 'tools' ? 'var(--line-strong)' : `var(--zone-${layer})`}
              opacity={0.8}
            />
          ))}
          <path d={cached} className="cached" />
          {window && window <= top && <path d={`M0 ${1 - window / top}H${slots}`} className="window" />}
          <rect x={index} width={1} height={1} className="selected" />
        </svg>
        {[...compactions.keys()].map(
          (one) =>
            one && (
              <i key={one.number} data-compaction style={{ left: `${((steps.indexOf(one) + 0.5) / slots) * 100}%` }} />
            ),
        )}
      </div>
      <p className="number">
        <span>peak {window ? `${Math.ceil((peak / window) * 100)}% of the window` : `${count(peak)} tokens`}</span>
        {compactions.size > 0 && <span>▾ {counted(compactions.size, 'compaction')}</span>}
        {cost !== undefined && <span>{money(cost)} in all</span>}
      </p>
    </div>
  );
}
