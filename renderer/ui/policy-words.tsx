import { Ban, Check, Hand } from 'lucide-react';
import type { ReactElement } from 'react';
import { ANY, type Policy, type Situation } from '../../shared/settings/policy.ts';
import { formOf } from '../../shared/settings/typed-policy.ts';
import { Chip } from './chip.tsx';

export const DECISIONS = {
  allow: { label: 'Allow', icon: Check, tone: 'good' },
  ask: { label: 'Ask', icon: Hand, tone: 'warning' },
  deny: { label: 'Deny', icon: Ban, tone: 'danger' },
};

export function DecisionChip({
  decision,
  label = DECISIONS[decision].label,
}: {
  decision: Policy['decision'];
  label?: string;
}): ReactElement {
  const { icon, tone } = DECISIONS[decision];
  return (
    <Chip tone={tone} icon={icon}>
      {label}
    </Chip>
  );
}

export const describeSituation = ({ tool, site, seen, url, method, write }: Situation): string => {
  const place = site.startsWith('mcp:') || !url ? site : url.replace(/^\w+:\/\/|\/?(?:[?#].*)?$/g, '');
  const sent = [write, method].filter(Boolean).join(' by ');
  return `${tool}${place && ` on ${place}`}${sent && ` (${sent})`}${seen.length > 0 ? `, after data from ${seen.join(', ')}` : ''}`;
};

export function describePolicy(policy: Policy): string {
  const { tool, source, destination, writes, methods } = formOf(policy);
  const sent = [writes.join(', '), methods.join(', ')].filter(Boolean).join(' by ');
  return describeSituation({
    tool: `${tool === ANY ? 'any tool' : tool}${sent && ` (${sent})`}`,
    site: destination === ANY ? 'any site' : destination,
    seen: source ? [source === ANY ? 'any private source' : source] : [],
  });
}
