import { SearchX } from 'lucide-react';
import { type ReactElement, type ReactNode, useCallback, useRef, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import { useInspector, useOnScreen } from '../../state/inspector.ts';
import type { Step } from '../../state/story.ts';
import { attempt } from '../../state/toast.ts';
import { EmptyState, FailedState } from '../empty-state.tsx';
import { Notice } from '../notice.tsx';
import { useLoaded } from '../use-loaded.ts';
import { type Fold, RestCard } from './card.tsx';
import { Figures } from './figures.tsx';
import { FilterBar, isFiltering } from './filter-bar.tsx';
import { type Listing, listingOf, OF_A_STEP, OF_AN_IMPORT } from './listing.ts';
import { MessageCard, type Target } from './message-card.tsx';
import { useRow } from './rows.ts';
import { viewOf } from './steps.ts';
import { ToolsCard } from './tools-card.tsx';
import { useNavigation } from './use-navigation.ts';

interface ListRowProps {
  listing: Listing;
  index: number;
  target?: Target;
  foldOf(key: number, startsOpen: boolean): Fold;
}

function ListRow({ listing, index, target, foldOf }: ListRowProps): ReactElement {
  const { rows, filter } = listing;
  const row = useRow(rows, index);
  if (!row) return <div className="message waiting" />;
  // What is the same at every step, or was not sent, starts folded.
  const startsFolded =
    (row.role === 'system' || Boolean(row.cut?.isDropped)) && !isFiltering(filter) && rows.view.upTo !== undefined;
  const position = rows.positionAt(index);
  return <MessageCard rows={rows} position={position} row={row} target={target} {...foldOf(position, !startsFolded)} />;
}

function noteOnScreen(scroller: Element | null): void {
  const { top = 0, bottom = 0 } = scroller?.getBoundingClientRect() ?? {};
  const cards = [...(scroller?.querySelectorAll<HTMLElement>('[data-position]') ?? [])].filter((card) => {
    const box = card.getBoundingClientRect();
    return box.bottom > top + 2 && box.top < bottom;
  });
  const [first, last] = [cards[0]?.dataset, cards.at(-1)?.dataset];
  if (first && last)
    useOnScreen.setState({ first: Number(first.position), last: Number(last.position), seq: Number(first.seq) });
}

interface MessageListProps {
  id: string;
  step?: Step;
  version: number;
  aside?: ReactNode;
}

export function MessageList({ id, step, version, aside }: MessageListProps): ReactNode {
  const { upTo, until } = viewOf(id, step);
  const filter = useInspector((state) => state.filter);

  const { value: listing, error } = useLoaded(
    // biome-ignore lint/correctness/useExhaustiveDependencies: the version says when to look again
    useCallback(() => listingOf({ id, upTo, until }, filter), [id, upTo, until, filter, version]),
  );
  const [opened, setOpened] = useState<Record<number | string, boolean>>({});
  const box = useRef<HTMLDivElement>(null);
  const unfold = (key: number | string): void => setOpened((folds) => ({ ...folds, [key]: true }));
  const { target, soughtTool, remounts, jump } = useNavigation({ listing, upTo, box, unfold });

  if (error) {
    return <FailedState title="These messages cannot be shown">{error}</FailedState>;
  }
  if (!listing) return null;

  const { outline, rows, start } = listing;
  const isFiltered = isFiltering(listing.filter);
  const foldOf = (key: number | string, startsOpen: boolean): Fold => {
    const isOpen = opened[key] ?? startsOpen;
    return { isOpen, onToggle: () => setOpened({ ...opened, [key]: !isOpen }) };
  };
  const contentOf = (index: number): ReactNode => {
    const position = rows.positionAt(index);
    const isTop = index === 0 && !isFiltered;
    return (
      <>
        {isTop &&
          outline.warnings?.map((warning) => (
            <Notice key={warning} tone="warning" className="banner">
              {warning}
            </Notice>
          ))}
        {isTop && outline.rest && <RestCard rest={outline.rest} {...foldOf('rest', false)} />}
        {isTop && outline.tools.length > 0 && (
          <ToolsCard view={rows.view} outline={outline} sought={soughtTool} {...foldOf('tools', false)} />
        )}
        {position === outline.sent && (
          <p className="divider">
            {step?.request ? 'Sent up to here · the reply and its results follow' : 'This call'}
          </p>
        )}
        <ListRow
          listing={listing}
          index={index}
          foldOf={foldOf}
          target={position === target?.position ? target : undefined}
        />
      </>
    );
  };
  return (
    <>
      <Figures outline={outline} step={step} shown={isFiltered ? rows.count : undefined} />
      <FilterBar outline={outline} onJump={(way) => attempt(jump(listing, way))} />
      {rows.count === 0 ? (
        <EmptyState icon={SearchX} title="No message matches">
          Change the search or clear the filters.
        </EmptyState>
      ) : (
        <div ref={box} className="message-list">
          <Virtuoso
            key={JSON.stringify([rows.view.upTo, step && outline.count, listing.filter, remounts])}
            className="scroll"
            role="region"
            aria-label="Messages"
            totalCount={rows.count}
            initialTopMostItemIndex={target ? rows.indexOf(target.position) : start}
            defaultItemHeight={80}
            increaseViewportBy={(step ? OF_A_STEP : OF_AN_IMPORT).overscan}
            itemContent={contentOf}
            followOutput={!step && !isFiltered}
            onScroll={({ currentTarget }) => noteOnScreen(currentTarget)}
            itemsRendered={() => requestAnimationFrame(() => noteOnScreen(box.current))}
          />
          {aside}
        </div>
      )}
    </>
  );
}
