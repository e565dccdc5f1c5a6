import {
  Bot,
  CircleDashed,
  Cog,
  Copy,
  File,
  FileQuestion,
  Globe,
  Inbox,
  type LucideIcon,
  Scissors,
  User,
  Wrench,
} from 'lucide-react';
import { type CSSProperties, type ReactElement, type ReactNode, useState } from 'react';
import type { Breakdown, Compaction, Share, ShareKind } from '../../shared/api/analysis.ts';
import { showOnly, showTool } from '../state/inspector.ts';
import { toned } from '../ui/chip.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { ROW, ROWS } from '../ui/focus.ts';
import { count, counted, percent } from '../ui/format.ts';

const FIRST = 5;
const SIGNS: Record<ShareKind, [LucideIcon, tone: string]> = {
  system: [Cog, 'zone-system'],
  definitions: [Wrench, 'zone-system'],
  user: [User, 'zone-user'],
  summary: [Scissors, 'mark-cut'],
  model: [Bot, 'zone-model'],
  results: [Globe, 'zone-untrusted'],
  other: [FileQuestion, 'mark-hidden'],
  unlogged: [CircleDashed, 'muted'],
};

interface Scale {
  total: number;
  tone: string;
}

/** The end of a long path tells one file from another. */
const shortened = (label: string): string => label.replace(/^(?:[a-z]:)?[/\\].+(?=(?:[/\\][^/\\]+){2}$)/i, '…');

function ShareRow({
  share,
  Icon,
  total,
  tone,
  onOpen,
}: Scale & { share: Share; Icon?: LucideIcon; onOpen?(): void }): ReactElement {
  const { label, tokens, seqs, isNeverCalled } = share;
  const style = { ...toned(tone), '--share': `${(tokens / total) * 100}%` } as CSSProperties;
  const cells = (
    <>
      {Icon ? <Icon size={13} className="toned" /> : <span />}
      <span className="row">
        <span className="clip" title={label}>
          {shortened(label)}
        </span>
        {isNeverCalled && <span className="number">never called</span>}
        {!Icon && seqs.length > 1 && <span className="number">×{count(seqs.length)}</span>}
      </span>
      <span className="number">{count(tokens)}</span>
      <span className="number">{percent(tokens, total)}</span>
    </>
  );
  const look = { className: 'share', style, 'data-group': Icon && '' };
  return onOpen ? (
    <button type="button" {...look} {...ROW} onClick={onOpen}>
      {cells}
    </button>
  ) : (
    <div {...look}>{cells}</div>
  );
}

function Shares({ shares, ...scale }: Scale & { shares: Share[] }): ReactElement {
  const [isWhole, setWhole] = useState(shares.length <= FIRST + 1);
  return (
    <>
      {(isWhole ? shares : shares.slice(0, FIRST)).map((share) => (
        <ShareRow
          key={share.label + share.seqs[0]}
          share={share}
          {...scale}
          onOpen={() => (share.seqs.length > 0 ? showOnly(share.seqs, share.label) : showTool(share.label))}
        />
      ))}
      {!isWhole && shares.length > FIRST && (
        <button type="button" className="link more" {...ROW} onClick={() => setWhole(true)}>
          {count(shares.length - FIRST)} more
        </button>
      )}
    </>
  );
}

function NeverCalled({ items }: { items: Share[] }): ReactNode {
  const idle = items.filter(({ isNeverCalled }) => isNeverCalled);
  const tokens = idle.reduce((sum, share) => sum + share.tokens, 0);
  return (
    idle.length > 0 && (
      <p className="share-note">{`${counted(idle.length, 'tool')} never called: ${count(tokens)} tokens in each request.`}</p>
    )
  );
}

interface BreakdownPanelProps {
  breakdown: Breakdown;
  step?: number;
  /** An import's compactions. The user can see the prompt as it was before any of them. */
  compactions: Compaction[];
  before?: number;
  onBefore(seq?: number): void;
}

export function BreakdownPanel({ breakdown, step, compactions, before, onBefore }: BreakdownPanelProps): ReactElement {
  const { tokens: total, groups, files, repeats } = breakdown;
  if (total === 0) {
    return (
      <EmptyState icon={Inbox} title="The prompt is empty">
        This shows what its tokens are spent on.
      </EmptyState>
    );
  }
  const views = [
    { heading: 'Files', Icon: File, shares: files },
    { heading: 'Repeats', Icon: Copy, shares: repeats },
  ];
  return (
    <>
      <div className="panel-head">
        <div className="row">
          <span className="grow muted">{`${step ? `The prompt of step ${step}` : before ? 'The prompt' : 'The last prompt'} holds about ${count(total)} tokens, by Chaperone’s estimate.`}</span>
          {compactions.length > 0 && (
            <select
              className="picker"
              aria-label="Which prompt"
              value={before ?? ''}
              onChange={({ target }) => onBefore(Number(target.value) || undefined)}
            >
              {compactions.map(({ seq }, index) => (
                <option key={seq} value={seq}>
                  before compaction {index + 1}
                </option>
              ))}
              <option value="">at the end</option>
            </select>
          )}
        </div>
        <div className="stacked" aria-hidden>
          {groups.map(({ kind, tokens, label }) => (
            <i key={kind} title={label} style={{ ...toned(SIGNS[kind][1]), flexGrow: tokens }} />
          ))}
        </div>
      </div>
      <fieldset aria-label="Shares of the prompt" {...ROWS}>
        {groups.map((group) => {
          const { kind, seqs, label, items } = group;
          const [Icon, tone] = SIGNS[kind];
          const open = kind === 'definitions' ? () => showTool('') : () => showOnly(seqs, label);
          return (
            <div key={kind}>
              <ShareRow
                share={group}
                Icon={Icon}
                total={total}
                tone={tone}
                onOpen={kind === 'unlogged' ? undefined : open}
              />
              {kind === 'unlogged' && (
                <p className="share-note">
                  The provider counted this much more: mostly the system prompt and tools that the file leaves out.
                </p>
              )}
              <NeverCalled items={items} />
              <Shares shares={items} total={total} tone={tone} />
            </div>
          );
        })}
        {views.map(
          ({ heading, Icon, shares }) =>
            shares.length > 0 && (
              <div key={heading}>
                <h3>
                  <Icon size={12} /> {heading}
                </h3>
                <Shares shares={shares} total={total} tone="accent" />
              </div>
            ),
        )}
      </fieldset>
    </>
  );
}
