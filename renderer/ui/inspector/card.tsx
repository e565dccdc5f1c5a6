import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { toned } from '../chip.tsx';
import { count } from '../format.ts';
import { indented } from './indented.ts';
import { LongText } from './long-text.tsx';

export interface Fold {
  isOpen: boolean;
  onToggle(): void;
}

export function Card({
  isOpen,
  onToggle,
  heading,
  tokens,
  children,
  ...article
}: Fold & ComponentProps<'article'> & { heading: ReactNode; tokens?: number }): ReactElement {
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <article className="message" {...article}>
      <button type="button" className="row" aria-expanded={isOpen} onClick={onToggle}>
        <Chevron size={14} className="muted" />
        {heading}
        {tokens !== undefined && (
          <span className="number" title="An estimate">
            {count(tokens)}
            <span className="unit"> tokens</span>
          </span>
        )}
      </button>
      {isOpen && children}
    </article>
  );
}

/** A card outside the virtual list, which can keep its own fold. */
export function FoldedCard(card: { heading: ReactNode; children: ReactNode }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return <Card {...card} isOpen={isOpen} onToggle={() => setOpen(!isOpen)} />;
}

export function RestCard({ rest, ...fold }: Fold & { rest: string }): ReactElement {
  const heading = (
    <>
      <code className="role">other</code>
      <span className="grow clip muted">What else the file holds</span>
    </>
  );
  return (
    <Card heading={heading} {...fold}>
      <div className="part" style={toned('muted')}>
        {fold.isOpen && <LongText text={indented(rest)} />}
      </div>
    </Card>
  );
}
