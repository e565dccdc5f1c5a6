import { FileBadge, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { BrowserOverview } from '../../shared/api/browser.ts';
import { ask } from '../state/api.ts';
import { useIsLimitSought } from '../state/browsers.ts';
import { base64Of } from '../state/files.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Checkbox, TextField } from '../ui/field.tsx';
import { FilePicker } from '../ui/file-picker.tsx';
import { counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { useAction } from '../ui/use-action.ts';
import { useLoaded } from '../ui/use-loaded.ts';
import { Form } from './form.tsx';

const load = (): Promise<BrowserOverview> => ask('browser.get');

export function BrowserSection(): ReactNode {
  const loaded = useLoaded(load);
  const [changed, setChanged] = useState<BrowserOverview>();
  const { error, run } = useAction();
  const isSought = useIsLimitSought();
  const overview = changed ?? loaded.value;
  if (!overview) return loaded.error && <Notice tone="danger">{loaded.error}</Notice>;
  const change = (asking: () => Promise<BrowserOverview>): void => run(() => asking().then(setChanged));
  const add = ([file]: File[]): void =>
    file && change(async () => ask('certificates.add', { base64: await base64Of(file) }));
  return (
    <>
      <h2>Certificates</h2>
      <p className="muted">
        Add your company's certificate authority to open the sites that it signed. Names and dates are still checked.
        {overview.fromEnvironment > 0 &&
          ` NODE_EXTRA_CA_CERTS adds ${counted(overview.fromEnvironment, 'certificate')}.`}
      </p>
      <ul className="list" aria-label="Certificates">
        {overview.certificates.map(({ fingerprint, name, expires }) => (
          <li key={fingerprint}>
            <strong className="clip">{name}</strong>
            <code className="grow clip muted" title={`SHA-256 ${fingerprint}`}>
              {fingerprint.slice(0, 23)}…
            </code>
            <span className="muted">
              {expires < Date.now() ? 'Expired' : 'Until'}{' '}
              {new Date(expires).toLocaleDateString([], { dateStyle: 'medium' })}
            </span>
            <IconButton
              icon={Trash2}
              label={`Remove ${name}`}
              onClick={() => change(() => ask('certificates.remove', { fingerprint }))}
            />
          </li>
        ))}
      </ul>
      <div className="row">
        <FilePicker aria-label="Certificate file" accept=".pem,.crt,.cer,.der" onPick={add}>
          {(open) => (
            <Button icon={FileBadge} onClick={open}>
              Add a certificate…
            </Button>
          )}
        </FilePicker>
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
      <h2>The agent's browser</h2>
      <Checkbox
        label="Show it as a window of its own"
        hint="The same gate holds. This and the certificates count for browsers that start from now on."
        checked={overview.headed}
        onChange={({ target: { checked } }) => change(() => ask('browser.setHeaded', { headed: checked }))}
      />
      <Form
        onSubmit={(field) =>
          ask('browser.setLimits', { limit: Number(field('limit')), keepMinutes: Number(field('keepMinutes')) }).then(
            setChanged,
          )
        }
      >
        <div className="columns">
          <TextField
            label="Browsers at once"
            name="limit"
            type="number"
            required
            min={1}
            max={64}
            defaultValue={overview.limit}
            autoFocus={isSought}
            onFocus={() => useIsLimitSought.setState(false)}
            hint="Further tasks wait in a queue."
          />
          <TextField
            label="Minutes to keep a finished task's pages"
            name="keepMinutes"
            type="number"
            required
            min={0}
            max={1440}
            step="any"
            defaultValue={overview.keepMinutes}
            hint="Frozen, for a follow-up. They close sooner if a task is waiting."
          />
        </div>
      </Form>
    </>
  );
}
