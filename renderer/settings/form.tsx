import { type ReactElement, type ReactNode, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { useAction } from '../ui/use-action.ts';

interface FormProps {
  label: string;
  /** Empty the fields once they are saved. */
  clears?: boolean;
  /** `field` gives what a named field holds. */
  onSubmit(field: (name: string) => string): Promise<void>;
  children: ReactNode;
}

/** A form that keeps what was typed when saving fails. */
export function Form({ label, clears, onSubmit, children }: FormProps): ReactElement {
  const { isBusy, error, run } = useAction();
  const [isSaved, setSaved] = useState(false);
  return (
    <form
      className="stack"
      onChange={() => setSaved(false)}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const data = new FormData(form);
        run(async () => {
          await onSubmit((name) => String(data.get(name) ?? ''));
          if (clears) form.reset();
          else setSaved(true);
        });
      }}
    >
      {children}
      {error && <Notice tone="danger">{error}</Notice>}
      <div className="row">
        <Button kind="primary" type="submit" disabled={isBusy}>
          {label}
        </Button>
        <span className="muted" role="status">
          {isSaved && 'Saved.'}
        </span>
      </div>
    </form>
  );
}
