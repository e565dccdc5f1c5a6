import type { ReactElement } from 'react';
import type { DrawnPassage } from '../../shared/message.ts';
import { PassageActions } from '../rules/studio-links.tsx';
import { PassageText } from './passage-text.tsx';

/** A passage within its fence. */
export function PassageView({ drawn: { passage, before, after } }: { drawn: DrawnPassage }): ReactElement {
  return (
    <PassageActions passage={passage}>
      <pre>
        <span className="fence">{before}</span>
        <PassageText passage={passage} />
        <span className="fence">{after}</span>
      </pre>
    </PassageActions>
  );
}
