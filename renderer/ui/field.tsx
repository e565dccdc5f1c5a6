import { type ComponentProps, type ReactElement, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface ControlProps {
  id: string;
  className: string;
  'aria-describedby'?: string;
}

export function Field({
  label,
  hint,
  children,
}: Labelled & { children(props: ControlProps): ReactNode }): ReactElement {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, className: 'input', 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextField({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactElement {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input autoComplete="off" spellCheck={false} {...control} {...input} />}
    </Field>
  );
}

export function SelectField({ label, hint, ...select }: Labelled & ComponentProps<'select'>): ReactElement {
  return (
    <Field label={label} hint={hint}>
      {(control) => <select {...control} {...select} />}
    </Field>
  );
}

export function Checkbox({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactElement {
  const id = useId();
  return (
    <div className="checkbox">
      <input type="checkbox" id={id} aria-describedby={hint ? `${id}-hint` : undefined} {...input} />
      <label htmlFor={id}>{label}</label>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextArea({
  label,
  hint,
  className = '',
  ...area
}: Labelled & ComponentProps<'textarea'>): ReactElement {
  return (
    <Field label={label} hint={hint}>
      {(control) => <textarea spellCheck={false} {...control} className={`input ${className}`} {...area} />}
    </Field>
  );
}

interface Binding {
  name: string;
  value: string;
  onChange(event: { target: { value: string } }): void;
}

/** Gives the props that tie a control to one of some named texts. */
export function bindTo<Name extends string>(
  texts: Record<Name, string>,
  change: (changed: Partial<Record<Name, string>>) => void,
): (name: Name) => Binding {
  return (name) => ({
    name,
    value: texts[name],
    onChange: ({ target }) => change({ [name]: target.value } as Record<Name, string>),
  });
}

/** Splits a list that was typed into one field. */
export const itemsIn = (text: string, separator = /[\s,;]/): string[] =>
  text.split(separator).flatMap((item) => item.trim() || []);
