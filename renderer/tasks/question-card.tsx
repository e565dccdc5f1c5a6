import './question-card.css';
import { ShieldQuestionMark } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { isFocusLost } from '../ui/focus.ts';
import { Scroller } from '../ui/scroller.tsx';

/** Takes the focus only if nothing has it, and never onto a button, so that a stray key approves nothing. */
function takeFocus(card: HTMLElement | null): void {
  if (isFocusLost()) card?.focus();
}

interface QuestionCardProps {
  label: string;
  title: string;
  /** They stay in view, however long the rest is. */
  choices: ReactNode;
  children: ReactNode;
}

export function QuestionCard({ label, title, choices, children }: QuestionCardProps): ReactElement {
  return (
    <section ref={takeFocus} className="approval" aria-label={label} tabIndex={-1}>
      <div role="alert">
        <h3 className="row">
          <ShieldQuestionMark size={16} /> {title}
        </h3>
      </div>
      <Scroller className="approval-facts">{children}</Scroller>
      {choices}
    </section>
  );
}
