import { CircleCheck, Info, OctagonAlert, TriangleAlert } from 'lucide-react';
import { type ReactElement, useCallback, useState } from 'react';
import { type Finding, Severity } from '../../shared/api/analysis.ts';
import { ask } from '../state/api.ts';
import { showMessage, showTool } from '../state/inspector.ts';
import { toned } from '../ui/chip.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { ROW, ROWS } from '../ui/focus.ts';
import { count } from '../ui/format.ts';
import { stepAt, viewOf } from '../ui/inspector/steps.ts';
import type { Inspected } from '../ui/inspector/use-inspected.ts';
import { useAnalysis } from './use-analysis.ts';

export const SEVERITIES = {
  high: { label: 'High', Icon: OctagonAlert, tone: 'danger' },
  medium: { label: 'Medium', Icon: TriangleAlert, tone: 'warning' },
  low: { label: 'Low', Icon: Info, tone: 'muted' },
};

export function SeverityCounts({ findings }: { findings: Finding[] }): ReactElement[] {
  return [...Map.groupBy(findings, ({ severity }) => severity)].map(([severity, { length }]) => {
    const { Icon, tone, label } = SEVERITIES[severity];
    return (
      <span key={severity} className="tally">
        <Icon size={13} className="toned" style={toned(tone)} role="img" aria-label={label} />
        {count(length)}
      </span>
    );
  });
}

const keyOf = ({ title, detail }: Finding): string => `${title}\n${detail}`;

/** Says where events are: by their number in the list of messages on screen, and by their step. */
function usePlaces(id: string, { step, steps, version }: Inspected, seqs: number[]): (seq?: number) => string {
  const [{ upTo, until }, sought] = [viewOf(id, step), JSON.stringify(seqs)];
  const load = useCallback(async () => {
    const asked: number[] = JSON.parse(sought);
    const found = await ask('inspector.positions', { id, upTo, until, seqs: asked });
    return new Map(asked.map((seq, index) => [seq, found[index]]));
  }, [id, upTo, until, sought]);
  const { value: positions } = useAnalysis(load, version);
  return (seq) => {
    if (seq === undefined) return '';
    const [position, number] = [positions?.get(seq), stepAt(steps, seq)?.number];
    if (typeof position !== 'number') return number ? `Step ${number}` : '';
    return `Message ${position + 1}${number ? `, step ${number}` : ''}`;
  };
}

interface FindingRowProps {
  finding: Finding;
  /** Which of its occurrences was shown last. Each press shows the next. */
  at?: number;
  place: string;
  onShow(at: number): void;
}

function FindingRow({
  finding: { severity, title, detail, seqs, tool },
  at,
  place,
  onShow,
}: FindingRowProps): ReactElement {
  const { Icon, tone } = SEVERITIES[severity];
  const go = (): void => {
    const next = ((at ?? -1) + 1) % Math.max(1, seqs.length);
    onShow(next);
    if (tool === undefined) showMessage(seqs[next] ?? 0);
    else showTool(tool);
  };
  return (
    <button type="button" className="item" {...ROW} onClick={go}>
      <Icon size={14} className="toned" style={toned(tone)} />
      <span>{title}</span>
      <span className="number">
        {seqs.length > 1 && (at === undefined ? `×${count(seqs.length)}` : `${at + 1} of ${count(seqs.length)}`)}
      </span>
      <span className="item-detail clamp">{[place, detail].filter(Boolean).join(': ')}</span>
    </button>
  );
}

export function FindingsPanel({
  id,
  inspected,
  findings,
}: {
  id: string;
  inspected: Inspected;
  findings: Finding[];
}): ReactElement {
  const [shown, setShown] = useState<Record<string, number>>({});
  const seqOf = (finding: Finding): number | undefined => finding.seqs[shown[keyOf(finding)] ?? 0];
  const placeOf = usePlaces(
    id,
    inspected,
    findings.flatMap((finding) => seqOf(finding) ?? []),
  );
  if (findings.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="Nothing was found">
        No rule hit, exposed credential, broken tool pair, loop or error.
      </EmptyState>
    );
  }
  return (
    <fieldset aria-label="Findings, gravest first" {...ROWS}>
      {Severity.options.map((severity) => {
        const some = findings.filter((finding) => finding.severity === severity);
        return (
          some.length > 0 && (
            <div key={severity}>
              <h3>{SEVERITIES[severity].label}</h3>
              {some.map((finding) => (
                <FindingRow
                  key={keyOf(finding)}
                  finding={finding}
                  at={shown[keyOf(finding)]}
                  place={placeOf(seqOf(finding))}
                  onShow={(at) => setShown({ ...shown, [keyOf(finding)]: at })}
                />
              ))}
            </div>
          )
        );
      })}
    </fieldset>
  );
}
