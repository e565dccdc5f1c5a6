import { FlaskConical, ShieldAlert, ShieldCheck } from 'lucide-react';
import { type ReactElement, type ReactNode, useCallback, useState } from 'react';
import type { Sample, Trial } from '../../shared/api/rules.ts';
import { segmentsOf } from '../../shared/events/passage.ts';
import type { ConversationSummary } from '../../shared/events/progress.ts';
import { ask } from '../state/api.ts';
import { PASTED, useStudio, validTableOf } from '../state/rules.ts';
import { useTasks } from '../state/tasks.ts';
import { Chip, toned } from '../ui/chip.tsx';
import { ConversationPicker } from '../ui/conversation-picker.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { Checkbox, Field, SelectField, TextArea, TextField } from '../ui/field.tsx';
import { counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { useLoaded } from '../ui/use-loaded.ts';
import { HitList } from './hit-list.tsx';
import { useLatest } from './use-latest.ts';

const changeSample = (change: Partial<Sample>): void =>
  void useStudio.setState(({ sample }) => ({ sample: { ...sample, ...change } }));

function PassagePicker(): ReactNode {
  const hasConversations = useTasks(({ conversations }) => conversations.length > 0);
  const [conversation, setConversation] = useState<ConversationSummary>();
  const load = useCallback(
    async () => (conversation ? ask('rules.samples', { conversation: conversation.id }) : []),
    [conversation],
  );
  const { value: samples = [], error } = useLoaded(load);
  const index = useStudio(({ sample }) => samples.indexOf(sample));
  if (!hasConversations) return null;
  return (
    <div className="rule-choices pair">
      <Field label="Conversation" hint={error}>
        {(control) => (
          <ConversationPicker {...control} onPick={setConversation}>
            {conversation?.title ?? 'Choose…'}
          </ConversationPicker>
        )}
      </Field>
      <SelectField
        label="Passage"
        value={index}
        disabled={samples.length === 0}
        onChange={({ target }) => useStudio.setState({ sample: samples[Number(target.value)] ?? PASTED })}
      >
        <option value={-1}>Choose…</option>
        {[...samples.entries()].map(([number, { source, text }]) => (
          <option key={number} value={number}>
            {number + 1}. {source.name}: {text.slice(0, 50)}
          </option>
        ))}
      </SelectField>
    </div>
  );
}

function Outcome(trial: Trial & { sample: Sample }): ReactElement {
  const {
    sample: { text },
    result,
    folded,
  } = trial;
  const [shown, setShown] = useState<'sent' | 'hits' | 'folded'>('sent');
  const { findings, marks, safe } = result;
  const body = segmentsOf({ text, marks }).map(({ start, end, sent, marks: over }) => {
    const mark = over.find(({ replacement }) => replacement !== undefined) ?? over[0];
    const piece = shown === 'sent' ? sent : text.slice(start, end);
    if (!mark || !piece) return piece;
    return (
      <mark key={start} style={toned(`mark-${mark.kind}`)} title={mark.reason}>
        {piece}
      </mark>
    );
  });
  return (
    <>
      <div className="wrapping">
        <Chip tone={safe ? 'good' : 'danger'} icon={safe ? ShieldCheck : ShieldAlert}>
          {safe ? 'Safe' : 'Unsafe'}
        </Chip>
        <span className="grow muted">{counted(findings.length, 'hit')}</span>
        <Segmented
          label="Show"
          value={shown}
          options={{ sent: 'Model gets', hits: 'Original', folded: 'Folded' }}
          onChange={setShown}
        />
      </div>
      {marks
        .filter(({ kind }) => kind === 'unchecked')
        .map(({ reason }) => (
          <Notice key={reason} tone="warning">
            {reason}.
          </Notice>
        ))}
      <output aria-label="Result" aria-live="off">
        <pre>{shown === 'folded' ? folded : body}</pre>
      </output>
      <HitList {...trial} />
    </>
  );
}

export function TestPane(): ReactElement {
  const table = useStudio(validTableOf);
  const sample = useStudio((studio) => studio.sample);
  const settings = useStudio(({ saved }) => saved?.settings);
  const { value, error } = useLatest(
    useCallback(async () => {
      if (!table || !settings || !sample.text) return undefined;
      return { sample, ...(await ask('rules.try', { table, sample })) };
    }, [table, sample, settings]),
  );
  return (
    <div className="scroll stack trial">
      <PassagePicker />
      <TextArea
        label="Text to test"
        value={sample.text}
        onChange={({ target }) => changeSample({ text: target.value })}
      />
      <div className="rule-choices pair">
        <TextField
          label="As a page of"
          placeholder="No site"
          value={sample.source.kind === 'site' ? sample.source.name : ''}
          onChange={({ target: { value: name } }) =>
            changeSample({ source: name ? { kind: 'site', name } : PASTED.source })
          }
        />
        <Checkbox
          label="As my own words"
          checked={sample.zone === 'user'}
          onChange={({ target }) => changeSample({ zone: target.checked ? 'user' : 'untrusted' })}
        />
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
      {value ? (
        <Outcome {...value} />
      ) : (
        <EmptyState icon={FlaskConical} title={table ? 'See what the model would get' : 'The table has an error'}>
          {table
            ? 'Paste a text, or pick a passage. Unsaved changes count here.'
            : 'Texts are tested again once it is mended.'}
        </EmptyState>
      )}
    </div>
  );
}
