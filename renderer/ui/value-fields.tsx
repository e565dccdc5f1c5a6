import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { BadInput } from '../../shared/problem.ts';
import { Button, IconButton } from './button.tsx';

/** `value` is null while the one in the vault is kept. */
interface ValueRow {
  key: string;
  name: string;
  value: string | null;
  isSecret: boolean;
}

export const rowOf = (name: string, value: string | null, isSecret = true): ValueRow => ({
  key: crypto.randomUUID(),
  name,
  value,
  isSecret,
});

/** The rows that hold anything. */
export function filledIn(rows: ValueRow[]): ValueRow[] {
  const filled = rows.map((row) => ({ ...row, name: row.name.trim() })).filter(({ name, value }) => name || value);
  if (new Set(filled.map(({ name }) => name)).size < filled.length)
    throw new BadInput('Two values have the same name: remove one.');
  return filled;
}

interface ValueFieldsProps {
  what: 'Variable' | 'Header';
  rows: ValueRow[];
  /** Whether a value may also be kept outside the vault. */
  offersPlain?: boolean;
  onChange(rows: ValueRow[]): void;
}

export function ValueFields({ what, rows, offersPlain, onChange }: ValueFieldsProps): ReactElement {
  const change = (row: ValueRow, typed: Partial<ValueRow>): void =>
    onChange(rows.map((other) => (other === row ? { ...row, ...typed } : other)));
  return (
    <fieldset className="field">
      <legend>{what}s</legend>
      {rows.map((row, index) => (
        <div key={row.key} className="row">
          <input
            className="input mono"
            aria-label={`${what} ${index + 1}: name`}
            placeholder={what === 'Header' ? 'Authorization' : 'API_TOKEN'}
            spellCheck={false}
            readOnly={row.value === null}
            value={row.name}
            onChange={({ target }) => change(row, { name: target.value })}
          />
          <input
            className="input mono"
            // An editor's placeholder is not masked, since the user has to replace it.
            type={!row.isSecret || row.value?.includes('${') ? 'text' : 'password'}
            autoComplete="off"
            aria-label={`${what} ${index + 1}: value`}
            placeholder={
              row.value === null ? 'In the vault; type to replace' : row.isSecret ? 'Goes into the vault' : 'Value'
            }
            value={row.value ?? ''}
            onChange={({ target }) => change(row, { value: target.value })}
          />
          <IconButton
            icon={X}
            label={`Remove ${row.name || `${what.toLowerCase()} ${index + 1}`}`}
            onClick={() => onChange(rows.filter((other) => other !== row))}
          />
        </div>
      ))}
      <div className="row">
        <Button icon={Plus} onClick={() => onChange([...rows, rowOf('', '')])}>
          Add a {offersPlain && 'secret '}
          {what.toLowerCase()}
        </Button>
        {offersPlain && (
          <Button icon={Plus} onClick={() => onChange([...rows, rowOf('', '', false)])}>
            Add a plain one
          </Button>
        )}
      </div>
    </fieldset>
  );
}
