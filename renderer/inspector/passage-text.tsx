import './marks.css';
import { type ReactNode, useMemo } from 'react';
import { type Passage, segmentsOf } from '../../shared/passage.ts';
import { MarkedText } from './marked-text.tsx';

/** A passage as the model got it, with its marks in place. What was withheld stays in view, struck through. */
export function PassageText({ passage }: { passage: Passage }): ReactNode {
  const segments = useMemo(() => segmentsOf(passage), [passage]);
  return segments.map((segment) =>
    segment.marks.length === 0 ? segment.sent : <MarkedText key={segment.start} passage={passage} segment={segment} />,
  );
}
