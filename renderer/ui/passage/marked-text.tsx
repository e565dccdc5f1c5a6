import { Popover } from 'radix-ui';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
import type { Mark, Passage, Segment } from '../../../shared/events/passage.ts';
import { toned } from '../chip.tsx';
import { MARKS, MarkChip } from '../legend.tsx';
import { HitActions } from './studio-links.tsx';

const LEAVE_MS = 150;
const SHOWN_LENGTH = 160;

function MarkDetails({ passage, mark }: { passage: Passage; mark: Mark }): ReactElement {
  const original = passage.text.slice(mark.start, mark.end);
  return (
    <div className="mark-details">
      <div className="row">
        <MarkChip kind={mark.kind} />
        <code className="clip muted">{[mark.rule, mark.threat].filter(Boolean).join(' · ')}</code>
      </div>
      <p>{mark.reason}</p>
      {mark.replacement !== undefined && original && (
        <>
          <small className="muted">The original, which the model did not get</small>
          <pre>{original}</pre>
        </>
      )}
      <HitActions passage={passage} mark={mark} />
    </div>
  );
}

/** One marked stretch. Hovering shows why; a click or Enter keeps that open and moves the focus into it. */
export function MarkedText({
  passage,
  segment: { marks, sent, start, end },
}: {
  passage: Passage;
  segment: Segment;
}): ReactNode {
  const [state, setState] = useState<'closed' | 'hovered' | 'pinned'>('closed');
  const anchor = useRef<HTMLElement>(null);
  const leaving = useRef(0);
  const mark = marks.find(({ replacement }) => replacement !== undefined) ?? marks[0];
  // A mark's replacement is drawn with its first segment, so its later ones draw nothing.
  if (!mark || (!sent && mark.replacement)) return null;
  const Icon = MARKS[mark.kind].icon;
  const withheld = passage.text.slice(start, end);
  const hover = {
    onMouseEnter: (): void => {
      clearTimeout(leaving.current);
      setState((now) => (now === 'closed' ? 'hovered' : now));
    },
    onMouseLeave: (): void => {
      leaving.current = window.setTimeout(() => setState((now) => (now === 'hovered' ? 'closed' : now)), LEAVE_MS);
    },
  };
  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: a button cannot wrap across lines with the text around it */}
      <span
        ref={anchor}
        role="button"
        tabIndex={0}
        className="mark"
        data-mark={mark.kind}
        style={toned(`mark-${mark.kind}`)}
        onClick={() => setState('pinned')}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' && event.key !== ' ') return;
          // Otherwise the same key would press the popover's first button.
          event.preventDefault();
          setState('pinned');
        }}
        {...hover}
      >
        {mark.start === start && <Icon size={12} role="img" aria-label={MARKS[mark.kind].label} />}
        {sent || <del>{withheld.length > SHOWN_LENGTH ? `${withheld.slice(0, SHOWN_LENGTH)}…` : withheld}</del>}
      </span>
      {state !== 'closed' && anchor.current && (
        <Popover.Root key={state} open onOpenChange={() => setState('closed')}>
          <Popover.Anchor virtualRef={{ current: anchor.current }} />
          <Popover.Portal>
            <Popover.Content
              className="popup stack"
              aria-label="Why this is marked"
              sideOffset={4}
              collisionPadding={8}
              onOpenAutoFocus={(event) => state === 'hovered' && event.preventDefault()}
              onCloseAutoFocus={(event) => event.preventDefault()}
              onEscapeKeyDown={() => anchor.current?.focus()}
              {...hover}
            >
              {marks.map((each) => (
                <MarkDetails key={`${each.kind} ${each.rule} ${each.start}`} passage={passage} mark={each} />
              ))}
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      )}
    </>
  );
}
