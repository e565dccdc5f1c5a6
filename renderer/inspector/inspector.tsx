import './inspector.css';
import { ChevronLeft, ChevronRight, ScanSearch } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { selectStep, usePlace } from '../place.ts';
import type { Step } from '../tasks/story.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { Legend } from '../ui/legend.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { MessageList } from './message-list.tsx';
import { RawView } from './raw-view.tsx';

function Stepper({ number, stepCount }: { number: number; stepCount: number }): ReactElement {
  const isPinned = usePlace(({ step }) => step !== undefined);
  return (
    <span className="stepper">
      <IconButton
        icon={ChevronLeft}
        label="Previous step"
        disabled={number <= 1}
        onClick={() => selectStep(number - 1)}
      />
      <span className="number">
        Step {number} of {stepCount}
      </span>
      <IconButton
        icon={ChevronRight}
        label="Next step"
        disabled={number >= stepCount}
        onClick={() => selectStep(number + 1)}
      />
      {isPinned && (
        <Button kind="quiet" onClick={() => selectStep()}>
          Follow latest
        </Button>
      )}
    </span>
  );
}

export function Inspector({ id, step, steps }: { id?: string; step?: Step; steps: Step[] }): ReactElement {
  const [view, setView] = useState<'messages' | 'raw'>('messages');
  const Content = view === 'raw' ? RawView : MessageList;
  return (
    <section className="pane" aria-label="Inspector">
      <header className="pane-bar">
        <h2>Inspector</h2>
        {step && <Stepper number={step.number} stepCount={steps.length} />}
        <span className="grow" />
        {step && (
          <Segmented
            label="Inspector view"
            value={view}
            options={{ messages: 'Messages', raw: 'Raw' }}
            onChange={setView}
          />
        )}
        <Legend />
      </header>
      {id && step ? (
        <Content key={id} id={id} step={step} />
      ) : (
        <EmptyState icon={ScanSearch} title="Nothing has been sent yet">
          For each step, this shows every message that the model got, where its text came from, and what was hidden or
          blocked.
        </EmptyState>
      )}
    </section>
  );
}
