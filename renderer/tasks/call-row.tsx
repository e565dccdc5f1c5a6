import {
  Ban,
  Check,
  CircleSlash,
  Ellipsis,
  Hand,
  LoaderCircle,
  type LucideIcon,
  ShieldCheck,
  ShieldX,
  X,
} from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { denialOf } from '../../shared/events/denials.ts';
import type { BodyOf, EventOf } from '../../shared/events/events.ts';
import { shownReason } from '../../shared/events/verdict.ts';
import { showMarked } from '../state/inspector.ts';
import type { CallStory } from '../state/story.ts';
import { Chip, toned } from '../ui/chip.tsx';
import { counted, duration } from '../ui/format.ts';
import { MarkChips } from '../ui/legend.tsx';
import { PassageText } from '../ui/passage/passage-text.tsx';

type CallState = BodyOf<'result'>['status'] | 'queued' | 'running' | 'asking';

const STATES: Record<CallState, [label: string, icon: LucideIcon, tone: string]> = {
  queued: ['Not started', Ellipsis, 'muted'],
  running: ['Running', LoaderCircle, 'accent'],
  asking: ['Waiting for you', Hand, 'warning'],
  ok: ['Done', Check, 'good'],
  failed: ['Failed', X, 'danger'],
  invalid: ['Not run', X, 'danger'],
  denied: ['Denied', Ban, 'danger'],
  interrupted: ['Interrupted', CircleSlash, 'warning'],
};

function stateOf({ result, isStarted, verdicts }: CallStory): CallState {
  if (result) return result.status;
  if (verdicts.some(({ verdict, answer }) => verdict.decision === 'ask' && !answer)) return 'asking';
  return isStarted ? 'running' : 'queued';
}

function VerdictLine({ verdict, answer }: CallStory['verdicts'][number]): ReactNode {
  const denial = denialOf(verdict, answer);
  if (!denial && !answer) return null;
  const Icon = denial ? ShieldX : ShieldCheck;
  const allowed = `You allowed this ${answer?.choice === 'task' ? 'for the task' : 'once'}.`;
  return (
    <span className="call-note" style={toned(denial ? 'danger' : 'good')}>
      <Icon size={13} />
      <span>
        {verdict.site && <strong>{verdict.site}: </strong>}
        {denial ? shownReason({ ...verdict, reason: denial }).replace('The user denied it', 'You denied it') : allowed}
        {verdict.policy && ` (${verdict.policy})`}
      </span>
    </span>
  );
}

/** Anything longer is a page or a program's output, which the inspector shows. */
const ONE_LINE = /^.{1,300}$/;

/** Why a call failed: Chaperone's message, then the browser's or the server's. */
function Trouble({ passages }: BodyOf<'result'>): ReactElement {
  const note = passages.find(({ zone }) => zone === 'system');
  const cause = passages.find(({ zone }) => zone === 'untrusted');
  return (
    <>
      {note && <span className="call-note">{note.text}</span>}
      {cause && ONE_LINE.test(cause.text) && (
        <span className="call-note">
          <q title="Text from outside">
            <PassageText passage={cause} />
          </q>
        </span>
      )}
    </>
  );
}

/** They are no tab stops, since the key N goes from mark to mark. */
function MarkLinks({ result }: { result: EventOf<'result'> }): ReactNode {
  const marks = result.passages.flatMap((passage) => passage.marks);
  return [...Map.groupBy(marks, ({ kind }) => kind)].map(([kind, alike]) => (
    <button
      key={kind}
      type="button"
      className="chips"
      tabIndex={-1}
      title="Show it in the inspector"
      onClick={() => alike[0] && showMarked(result, alike[0])}
    >
      <MarkChips marks={alike} />
    </button>
  ));
}

export function CallRow({ call }: { call: CallStory }): ReactElement {
  const { tool, input, element, result, verdicts, blocked } = call;
  const state = stateOf(call);
  const [label, Icon, tone] = STATES[state];
  const marks = result?.passages.flatMap((passage) => passage.marks) ?? [];
  const words = Object.entries(input).map(([name, value]) => {
    if (name === 'ref' && element) return element;
    return typeof value === 'string' ? value : `${name}=${JSON.stringify(value)}`;
  });
  return (
    <span className="call">
      <span className="row" style={toned(tone)}>
        <Icon size={14} className={state === 'running' ? 'spin' : undefined} role="img" aria-label={label} />
        <code className="tool-name">{tool}</code>
        <code className="grow clip muted" title={words.join('\n')}>
          {words.join('  ')}
        </code>
        {result && <span className="number">{state === 'ok' ? duration(result.ms) : label}</span>}
      </span>
      {result && /failed|invalid|interrupted/.test(state) && <Trouble {...result} />}
      {verdicts.map((entry) => (
        <VerdictLine key={entry.verdict.seq} {...entry} />
      ))}
      {(marks.length > 0 || blocked.length > 0) && (
        <span className="call-note chips">
          {result && <MarkLinks result={result} />}
          {blocked.length > 0 && (
            <Chip
              tone="warning"
              icon={Ban}
              title={blocked.map(({ target, reason }) => `${target}: ${reason}`).join('\n')}
            >
              {counted(blocked.length, 'request')} blocked
            </Chip>
          )}
        </span>
      )}
    </span>
  );
}
