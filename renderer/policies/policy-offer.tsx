import { type ReactNode, useCallback } from 'react';
import { ask } from '../api.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { useLoaded } from '../ui/use-loaded.ts';
import { draftPolicy } from './policy-store.ts';

export function PolicyOffer({ id, question }: { id: string; question: number }): ReactNode {
  const { value: offer } = useLoaded(useCallback(() => ask('policies.offer', { id, question }), [id, question]));
  if (!offer) return null;
  return (
    <Notice action={<Button onClick={() => draftPolicy(offer.policy)}>Draft a policy</Button>}>
      You have {offer.policy.decision === 'allow' ? 'allowed' : 'denied'} this {offer.times} times in a row.
    </Notice>
  );
}
