import { TriangleAlert } from 'lucide-react';
import { type MouseEvent, type ReactElement, type ReactNode, useCallback, useMemo } from 'react';
import type { MapCell } from '../../shared/api/analysis.ts';
import { Zone } from '../../shared/events/passage.ts';
import { ask } from '../state/api.ts';
import { showPosition, useOnScreen } from '../state/inspector.ts';
import { toned } from '../ui/chip.tsx';
import { sliderKeys } from '../ui/inspector/slider-keys.ts';
import { viewOf } from '../ui/inspector/steps.ts';
import type { Inspected } from '../ui/inspector/use-inspected.ts';
import { MARKS, ZONES } from '../ui/legend.tsx';
import { useAnalysis } from './use-analysis.ts';

const TALLEST_CELL = 14;
const MOST_SIGNS = 30;

const SIGNS = { ...MARKS, flaw: { label: 'Error or flaw', icon: TriangleAlert } };
const GRAVEST_FIRST: MapCell['mark'][] = ['rule', 'flaw', 'secret', 'rewrite', 'unchecked', 'hidden', 'cut'];

/** Each zone has a lane of its own, so that its colour is not its only sign. */
function Lanes({ cells }: { cells: MapCell[] }): ReactElement {
  const bands = Map.groupBy(cells.entries(), ([index]) => Math.floor((index / cells.length) * MOST_SIGNS));
  const signs = [...bands.values()].flatMap((band) => {
    const marked = band.flatMap(([index, { mark }]) => (mark ? { index, mark } : []));
    return marked.sort((a, b) => GRAVEST_FIRST.indexOf(a.mark) - GRAVEST_FIRST.indexOf(b.mark)).slice(0, 1);
  });
  const height = cells.length > 100 ? 1 : 0.8;
  return (
    <>
      <svg className="lanes" viewBox={`0 0 4 ${cells.length}`} preserveAspectRatio="none" aria-hidden>
        {Zone.options.map((zone, lane) => (
          <path
            key={zone}
            fill={`var(--zone-${zone})`}
            d={cells.map((cell, at) => (cell.zone === zone ? `M${lane} ${at}h0.85v${height}h-0.85z` : '')).join('')}
          />
        ))}
      </svg>
      {signs.map(({ index, mark }) => {
        const Icon = SIGNS[mark].icon;
        const style = {
          ...toned(mark === 'flaw' ? 'warning' : `mark-${mark}`),
          top: `${((index + 0.5) / cells.length) * 100}%`,
        };
        return <Icon key={index} size={11} className="toned map-sign" style={style} />;
      })}
    </>
  );
}

export function Minimap({ id, inspected: { step, version } }: { id: string; inspected: Inspected }): ReactNode {
  const { upTo, until } = viewOf(id, step);
  const { value: cells } = useAnalysis(
    useCallback(() => ask('inspector.minimap', { id, upTo, until }), [id, upTo, until]),
    version,
  );
  const { first, last } = useOnScreen();
  const lanes = useMemo(() => cells && <Lanes cells={cells} />, [cells]);
  if (!cells?.length) return <div className="minimap" />;
  const cellOf = (at: number): number =>
    Math.max(
      0,
      cells.findLastIndex(({ position }) => position <= at),
    );
  const [from, to] = [cellOf(first), cellOf(last)];
  const go = (index: number): void =>
    showPosition(cells[Math.max(0, Math.min(cells.length - 1, index))]?.position ?? 0);
  const onClick = ({ clientY, currentTarget }: MouseEvent): void => {
    const { top, height } = currentTarget.getBoundingClientRect();
    go(Math.floor(((clientY - top) / height) * cells.length));
  };
  const { zone = 'system', mark } = cells[from] ?? {};
  return (
    <div className="minimap">
      <div
        role="slider"
        tabIndex={0}
        aria-label="Minimap"
        aria-orientation="vertical"
        aria-valuemin={1}
        aria-valuemax={cells.length}
        aria-valuenow={from + 1}
        aria-valuetext={[`Message ${first + 1}`, ZONES[zone].label, mark && SIGNS[mark].label]
          .filter(Boolean)
          .join(', ')}
        title="Lanes from the left: system, user, model, untrusted"
        style={{ maxHeight: cells.length * TALLEST_CELL }}
        onClick={onClick}
        onKeyDown={sliderKeys('vertical', (by) => go(from + by))}
      >
        {lanes}
        <i style={{ top: `${(from / cells.length) * 100}%`, height: `${((to - from + 1) / cells.length) * 100}%` }} />
      </div>
    </div>
  );
}
