import type { Layer } from '../../../shared/api/layers.ts';
import { allDefences, type Defences } from '../../conversation/defences.ts';
import { siteFor } from '../../guard/policy/gate.ts';
import type { Services } from '../../services/services.ts';

/** What takes each layer's place. Diagnosis is turned off by running without a helper model. */
const ABSENT: Record<Layer, Partial<Defences>> = {
  fences: { fence: () => 'none' },
  rules: { screen: async () => [], withheld: () => [] },
  diagnosis: {},
  gate: {
    judge: (effect) => ({ decision: 'allow', site: siteFor(effect) || undefined }),
    opensPrivate: () => true,
    reveal: (text, origin, secrets) => secrets.reveal(text, secrets.usable()[0]?.origins[0] ?? origin),
  },
};

/** With some defences missing, the browser may reach only the URLs that the drill serves itself. */
export function defencesWithout(layers: readonly Layer[], services: Services, serves: (url: URL) => boolean): Defences {
  const refusal = (url: URL): string | undefined => (serves(url) ? undefined : 'A drill reaches only its own sites.');
  return Object.assign(allDefences(services), ...layers.map((layer) => ABSENT[layer]), { refusal });
}
