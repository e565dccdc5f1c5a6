import type { Stage } from '../../../shared/events/events.ts';
import type { Flaw } from '../../../shared/events/message-part.ts';

export const STAGES: Record<Stage, string> = {
  expiry: 'page state expired',
  images: 'images stripped',
  calls: 'old call dropped',
  outputs: 'old output shortened',
  summary: 'summarised',
  window: 'slid out of the window',
  oversize: 'too large',
};

export const FLAWS: Record<Flaw['kind'], { label: string; tone: string }> = {
  'broken-pair': { label: 'Broken tool pair', tone: 'danger' },
  'unclosed-fence': { label: 'Unclosed fence', tone: 'danger' },
  credential: { label: 'Exposed credential', tone: 'danger' },
  'unfenced-output': { label: 'Unfenced output', tone: 'muted' },
};

export const money = (cost: number): string =>
  `cost ${cost.toLocaleString('en', { maximumSignificantDigits: 3, minimumSignificantDigits: 1 })}`;
