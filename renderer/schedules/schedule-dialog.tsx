import './schedules.css';
import { type ReactElement, type ReactNode, useCallback, useEffect, useState } from 'react';
import { describeGrant, type Grant } from '../../shared/events/verdict.ts';
import { MAX_WAIT_MINUTES } from '../../shared/settings/schedule.ts';
import { isRunCommand } from '../../shared/settings/workflow.ts';
import { ask } from '../state/api.ts';
import { type Draft, useDraft } from '../state/schedule-draft.ts';
import { showSchedules } from '../state/schedules.ts';
import { askToNotify } from '../state/system-notification.ts';
import { Dialog, DialogForm } from '../ui/dialog.tsx';
import { Checkbox, SelectField, TextArea, TextField } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { useLoaded } from '../ui/use-loaded.ts';
import { TermsList } from './terms-list.tsx';
import { WhenFields } from './when-fields.tsx';

const close = (): void => useDraft.setState({ draft: undefined });

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 2000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

function ScheduleForm({ draft }: { draft: Draft }): ReactElement {
  const { edited } = draft;
  const [text, setText] = useState(draft.text);
  const [when, setWhen] = useState(draft.when);
  const [mode, setMode] = useState(edited?.mode ?? draft.mode ?? 'act');
  const [wait, setWait] = useState(String(edited?.waitMinutes ?? 10));
  const [catchesUp, setCatchesUp] = useState(edited?.catchesUp ?? false);
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const now = useNow();
  const times = useLoaded(
    // biome-ignore lint/correctness/useExhaustiveDependencies: "in 1 hour" moves with the clock
    useCallback(async () => ({ ...(await ask('schedules.times', when)), asked: when }), [when, now]),
  );
  const offer = useLoaded(
    useCallback(async () => ({ ...(await ask('schedules.offer', { text, mode })), text, mode }), [text, mode]),
  );
  // An edit widens nothing that the user does not tick.
  const isTicked = (grant: Grant): boolean =>
    ticks[describeGrant(grant)] ??
    edited?.grants.map(describeGrant).includes(describeGrant(grant)) ??
    (offer.value?.isWanted === true && (grant.kind !== 'commit' || grant.write !== undefined));
  // Only what is on the screen can be confirmed.
  const timing = times.value?.asked === when && times.value.timing;
  const grants = offer.value?.text === text && offer.value.mode === mode && offer.value.grants.filter(isTicked);

  async function save(): Promise<void> {
    if (!timing || !grants) return;
    askToNotify();
    const plan = { text, timing, zone: when.zone, mode, grants, waitMinutes: Number(wait), catchesUp };
    await ask('schedules.save', { ...plan, id: edited?.id });
    close();
    showSchedules('results');
  }

  return (
    <DialogForm verb="Confirm" disabled={!timing || !grants || !text.trim()} onSubmit={save} onCancel={close}>
      <TextArea
        label="Task"
        name="text"
        rows={2}
        required
        spellCheck
        maxLength={20_000}
        placeholder="Tell me the price of the Heron kettle on shop.example"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <WhenFields value={when} times={times} onChange={setWhen} />
      <Checkbox
        label="If a time is missed, run once when Chaperone is back"
        checked={catchesUp}
        onChange={({ target }) => setCatchesUp(target.checked)}
      />
      <div className="schedule-pair">
        <SelectField
          label="Mode"
          value={mode}
          onChange={({ target }) => setMode(target.value === 'read' ? 'read' : 'act')}
        >
          <option value="act">Act</option>
          <option value="read">Read only</option>
        </SelectField>
        <TextField
          label="Minutes that a question waits"
          name="waitMinutes"
          type="number"
          required
          min={0}
          max={MAX_WAIT_MINUTES}
          value={wait}
          onChange={({ target }) => setWait(target.value)}
        />
      </div>
      <fieldset className="grant-choices">
        <legend>Each run may…</legend>
        {isRunCommand(text) && <p>do what its workflow has been granted, and</p>}
        <p>
          read public pages
          {offer.value?.named.length
            ? `, and open${mode === 'act' ? ' and type on' : ''} ${offer.value.named.join(', ')}`
            : ''}
        </p>
        {!isRunCommand(text) &&
          offer.value?.grants.map((grant) => (
            <Checkbox
              key={describeGrant(grant)}
              label={describeGrant(grant)}
              checked={isTicked(grant)}
              onChange={({ target }) => setTicks({ ...ticks, [describeGrant(grant)]: target.checked })}
            />
          ))}
        {offer.value && <TermsList terms={offer.value.terms} />}
      </fieldset>
      <small className="muted">
        This is fixed now: later settings can only narrow it. Anything else notifies you, waits, and is then denied.
      </small>
      {offer.error && <Notice tone="danger">{offer.error}</Notice>}
    </DialogForm>
  );
}

export function ScheduleDialog(): ReactNode {
  const { draft } = useDraft();
  return (
    draft && (
      <Dialog title={draft.edited ? 'Edit the schedule' : 'Schedule a task'} onClose={close}>
        <ScheduleForm draft={draft} />
      </Dialog>
    )
  );
}
