import { type ReactElement, useState } from 'react';
import { OldOnes } from '../../shared/api/storage.ts';
import { ask } from '../state/api.ts';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/field.tsx';
import { count, counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { useAction } from '../ui/use-action.ts';

export const KINDS: Record<NonNullable<OldOnes['kind']>, string> = {
  task: 'Tasks',
  scheduled: 'Scheduled runs',
  replay: 'Workflow runs and replays',
  tap: 'Tapped conversations',
  import: 'Imported histories',
  mcp: 'Conversations of MCP clients',
  practice: 'Practice runs',
};
export const LOSS = 'Steps, answers, audit entries, downloads and attachments go too, and this cannot be undone.';

const described = ({ days, kind }: OldOnes): string =>
  `${kind ? KINDS[kind] : 'Conversations'} in which nothing has happened for ${counted(days, 'day')}`;

export function OldSection({ rule, onChange }: { rule?: OldOnes; onChange(): void }): ReactElement {
  const [asking, setAsking] = useState<{ old: OldOnes; found: number; isRule: boolean }>();
  const [outcome, setOutcome] = useState('');
  const { error, run } = useAction();
  async function prepare(data: FormData): Promise<void> {
    const old = OldOnes.parse({ days: Number(data.get('days')), kind: data.get('kind') || undefined });
    const [found, isRule] = [await ask('storage.countOld', old), data.has('rule')];
    setOutcome(found > 0 || isRule ? '' : 'None is that old.');
    if (found > 0 || isRule) setAsking({ old, found, isRule });
  }
  async function act({ old, isRule }: NonNullable<typeof asking>): Promise<void> {
    if (isRule) await ask('storage.setExpiry', { expire: old });
    else setOutcome(`Deleted ${counted(await ask('storage.deleteOld', old), 'conversation')}.`);
    onChange();
  }
  const turnOff = <Button onClick={() => run(() => ask('storage.setExpiry', {}).then(onChange))}>Turn off</Button>;
  return (
    <>
      <h2>Old conversations</h2>
      {rule && <Notice action={turnOff}>{described(rule)} are deleted automatically.</Notice>}
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
          run(() => prepare(data));
        }}
      >
        <div className="columns">
          <SelectField label="Which" name="kind" defaultValue={rule?.kind}>
            <option value="">All conversations</option>
            {Object.entries(KINDS).map(([kind, label]) => (
              <option key={kind} value={kind}>
                {label}
              </option>
            ))}
          </SelectField>
          <TextField
            label="Days since their last event"
            name="days"
            type="number"
            required
            min={1}
            max={36_500}
            defaultValue={rule?.days ?? 90}
          />
        </div>
        {error && <Notice tone="danger">{error}</Notice>}
        <div className="row">
          <Button type="submit">Delete now…</Button>
          <Button type="submit" name="rule">
            Delete automatically…
          </Button>
          <span className="muted" role="status">
            {outcome}
          </span>
        </div>
      </form>
      {asking && (
        <ConfirmDialog
          title={
            asking.isRule
              ? 'Delete old conversations automatically?'
              : `Delete ${counted(asking.found, 'conversation')}?`
          }
          verb={asking.isRule ? 'Turn on' : 'Delete'}
          act={() => act(asking)}
          onClose={() => setAsking(undefined)}
        >
          {described(asking.old)} will be deleted
          {asking.isRule &&
            ` from now on, without asking. Today that is ${asking.found > 0 ? count(asking.found) : 'none'}`}
          . {LOSS} Whatever is running or waits for you stays.
        </ConfirmDialog>
      )}
    </>
  );
}
