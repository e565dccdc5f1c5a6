import { Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Evidence, Meaning } from '../../../shared/rules/evidence.ts';
import { Button } from '../../ui/button.tsx';
import { ExampleSign } from '../../ui/example-sign.tsx';
import { Checkbox, SelectField, TextArea, TextField } from '../../ui/field.tsx';
import { Notice } from '../../ui/notice.tsx';

export const COLUMNS = [
  ['control', 'Control'],
  ['path', 'End of the path'],
  ['operation', 'Operation'],
  ['field', 'Field'],
  ['without', 'Without the field'],
  ['method', 'Method'],
  ['host', 'Host'],
  ['site', 'Only on the site'],
  ['shape', 'Only the request'],
] as const;

interface EvidenceFormProps {
  row: Evidence;
  isShipped: boolean;
  /** What the table takes each example for. */
  found?: (Meaning | null)[];
  fault?: string;
  /** Called without a row to remove this one. */
  onChange(row?: Evidence): void;
}

export function EvidenceForm({ row, isShipped, found, fault, onChange }: EvidenceFormProps): ReactElement {
  const change = (changed: Partial<Evidence>): void => onChange({ ...row, ...changed });
  const examples = row.examples.filter((line) => line.trim());
  const Phrases = isShipped ? TextArea : TextField;
  return (
    <section className="pane evidence-pane" aria-label="Row">
      {fault && <Notice tone="danger">This cannot be saved yet: {fault}.</Notice>}
      {isShipped && <Notice>This row ships with Chaperone and is fixed. To add to it, choose New row.</Notice>}
      <fieldset disabled={isShipped}>
        <TextField label="Name" value={row.id} onChange={({ target }) => change({ id: target.value })} />
        <SelectField
          label="Means"
          value={row.means}
          onChange={({ target }) => change({ means: Meaning.parse(target.value) })}
        >
          {Meaning.options.map((means) => (
            <option key={means}>{means}</option>
          ))}
        </SelectField>
        <small className="muted">
          All that is filled in must match. Put commas between phrases; ^ and $ tie one to the start or end, and * is
          any word.
        </small>
        {COLUMNS.filter(([name]) => row[name] || (!isShipped && name !== 'shape')).map(([name, label]) => (
          <Phrases
            key={name}
            label={label}
            value={row[name] ?? ''}
            onChange={({ target }: { target: { value: string } }) => change({ [name]: target.value || undefined })}
          />
        ))}
        {(row.isRoutine || !isShipped) && (
          <Checkbox
            label="The page also sends it without input"
            checked={row.isRoutine ?? false}
            onChange={({ target }) => change({ isRoutine: target.checked || undefined })}
          />
        )}
        {!isShipped && (
          <TextArea
            label="Examples"
            hint="One a line, such as: POST /posts/7/retire reason=old [Retire]"
            value={row.examples.join('\n')}
            onChange={({ target }) => change({ examples: target.value.split('\n') })}
          />
        )}
      </fieldset>
      {[...examples.entries()].map(([index, example]) => (
        <p key={index} className="row">
          <ExampleSign passed={found && found[index] === row.means} />
          <code className="grow">{example}</code>
          {found && <span className="muted">{found[index] ?? 'Begin with a method and an address'}</span>}
        </p>
      ))}
      {!isShipped && (
        <Button icon={Trash2} onClick={() => onChange()}>
          Remove this row
        </Button>
      )}
    </section>
  );
}
