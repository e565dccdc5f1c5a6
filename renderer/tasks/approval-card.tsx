import { type ReactElement, type ReactNode, useCallback, useEffect, useState } from 'react';
import { describeEffect } from '../../shared/events/describe-effect.ts';
import { diagnosedIn } from '../../shared/events/diagnosed.ts';
import type { EventOf } from '../../shared/events/events.ts';
import { type Choice, canLast, describeGrant, shownReason } from '../../shared/events/verdict.ts';
import { harmlessReadings } from '../../shared/events/writes.ts';
import { ask } from '../state/api.ts';
import { draftPolicy } from '../state/policies.ts';
import { loadSettings } from '../state/settings.ts';
import { useTasks } from '../state/tasks.ts';
import { Button } from '../ui/button.tsx';
import { Chain } from '../ui/diagnosis/chain.tsx';
import { Notice } from '../ui/notice.tsx';
import { spelledOut } from '../ui/spelled-out.ts';
import { useAction } from '../ui/use-action.ts';
import { useLoaded } from '../ui/use-loaded.ts';
import { QuestionCard } from './question-card.tsx';
import { Receipt } from './receipt.tsx';

/** Allow is disabled at first, so that a click meant for the previous card cannot land on this one. */
const ARMING_MS = 400;

function PolicyOffer({ id, question }: { id: string; question: number }): ReactNode {
  const { value: offer } = useLoaded(useCallback(() => ask('policies.offer', { id, question }), [id, question]));
  if (!offer) return null;
  return (
    <Notice action={<Button onClick={() => draftPolicy(offer.policy)}>Draft a policy</Button>}>
      You have {offer.policy.decision === 'allow' ? 'allowed' : 'denied'} this {offer.times} times in a row.
    </Notice>
  );
}

/** The diagnosis of the call that awaits approval. */
function CallDiagnosis({ call }: { call: string }): ReactNode {
  const events = useTasks((tasks) => tasks.events);
  const open = diagnosedIn(events).findLast(
    ({ verdict, answer }) => verdict.call === call && verdict.decision === 'ask' && !answer,
  );
  return open && <Chain events={events} {...open} />;
}

export function ApprovalCard({ id, verdict }: { id: string; verdict: EventOf<'verdict'> }): ReactElement {
  const [reason, setReason] = useState('');
  const [isArmed, setArmed] = useState(false);
  const { isBusy, error, run } = useAction();
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  const title = useLoaded(useCallback(() => ask('tasks.toolTitle', { tool: verdict.tool }), [verdict.tool]));
  const { action, address, element, data } = describeEffect(verdict.effect, verdict.tool, title.value);
  const { grants = [], effect } = verdict;
  const request = effect.kind === 'commit' && effect.signs ? effect : undefined;
  const remember = (means: 'read' | 'background'): void =>
    run(() => ask('writes.remember', { id, question: verdict.seq, means }).then(loadSettings));
  const answer = (choice: Choice): void =>
    run(() =>
      ask('tasks.answer', { id, question: verdict.seq, choice, reason: choice === 'deny' ? reason : undefined }),
    );
  const facts = Object.entries({
    Policy: verdict.policy,
    ...(!request && { Site: verdict.site, Address: address, Element: element, Data: data }),
  }).filter(([, value]) => value);

  const choices = (
    <>
      <div className="row choices">
        <Button kind="primary" disabled={isBusy || !isArmed} onClick={() => answer('once')}>
          Allow once
        </Button>
        {canLast(verdict) && (
          <Button disabled={isBusy || !isArmed} onClick={() => answer('task')}>
            Allow for this task
          </Button>
        )}
        {request &&
          harmlessReadings(request).map((means) => (
            <Button
              key={means}
              kind="quiet"
              title="Kept for this site and request, under Rules → Writes"
              disabled={isBusy || !isArmed}
              onClick={() => remember(means)}
            >
              {means === 'read' ? 'This only reads' : 'This is background'}
            </Button>
          ))}
      </div>
      {grants.length > 0 && (
        <small className="muted">For this task, it could then {grants.map(describeGrant).join('; ')}.</small>
      )}
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          answer('deny');
        }}
      >
        <Button kind="danger" type="submit" disabled={isBusy}>
          Deny
        </Button>
        <input
          className="input"
          aria-label="Reason for denying"
          placeholder="Tell the agent why (optional)"
          value={reason}
          onChange={({ target }) => setReason(target.value)}
        />
      </form>
      {error && <Notice tone="danger">{error}</Notice>}
    </>
  );
  return (
    <QuestionCard choices={choices} label="Approval" title={`The agent wants to ${action}`}>
      <p className="muted">{shownReason(verdict)}</p>
      {request && <Receipt effect={request} site={verdict.site} />}
      {facts.length > 0 && (
        <dl>
          {facts.map(([name, value = '']) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{name === 'Site' ? <strong>{value}</strong> : <pre>{spelledOut(value)}</pre>}</dd>
            </div>
          ))}
        </dl>
      )}
      <CallDiagnosis call={verdict.call} />
      <PolicyOffer id={id} question={verdict.seq} />
    </QuestionCard>
  );
}
