import { Newspaper } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ScheduleOverview } from '../../shared/api/schedules.ts';
import { timeIn } from '../../shared/settings/schedule.ts';
import { ask } from '../state/api.ts';
import { ownZone } from '../state/schedules.ts';
import { askToNotify } from '../state/system-notification.ts';
import { attempt } from '../state/toast.ts';
import { EmptyState } from '../ui/empty-state.tsx';
import { Checkbox } from '../ui/field.tsx';
import { ResultItem } from './result-item.tsx';

export function Digests({ overview }: { overview: ScheduleOverview }): ReactElement {
  const { digests, digestPlan } = overview;
  const [at, setAt] = useState(digestPlan?.at ?? '18:00');
  const plan = (time?: string): void =>
    attempt(ask('schedules.digest', { plan: time ? { at: time, zone: ownZone() } : undefined }));
  return (
    <>
      <div className="row digest-plan">
        <Checkbox
          label="Make a digest each day at"
          checked={digestPlan !== undefined}
          onChange={({ target }) => {
            askToNotify();
            plan(target.checked ? at || '18:00' : undefined);
          }}
        />
        <input
          type="time"
          className="input"
          aria-label="Time of the digest"
          value={at}
          onChange={({ target }) => {
            setAt(target.value);
            if (digestPlan && target.value) plan(target.value);
          }}
        />
        <span className="muted">{digestPlan?.zone ?? ownZone()}</span>
      </div>
      {digests.length === 0 ? (
        <EmptyState icon={Newspaper} title="No digest yet">
          A digest gathers a day’s results in one notification, in place of one for each run that went well.
        </EmptyState>
      ) : (
        <div className="scroll">
          {digests.map(({ id, time, lines }) => (
            <article key={id}>
              <h3 className="digest-day">{timeIn(digestPlan?.zone ?? ownZone(), time)}</h3>
              <ul>
                {lines.map(({ tally, latest }) => (
                  <ResultItem key={latest.id} result={latest} tally={tally} overview={overview} />
                ))}
              </ul>
            </article>
          ))}
        </div>
      )}
    </>
  );
}
