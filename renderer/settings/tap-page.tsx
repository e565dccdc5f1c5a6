import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import type { TapState } from '../../shared/api/histories.ts';
import type { Overview } from '../../shared/api/settings.ts';
import { placeOf } from '../../shared/settings/settings.ts';
import { ask } from '../state/api.ts';
import { activeModelOf, editModel } from '../state/settings.ts';
import { attempt } from '../state/toast.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { SelectField, TextField } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { Form } from './form.tsx';

function Copyable({ label, value }: { label: string; value: string }): ReactElement {
  return (
    <div className="copyable">
      <TextField label={label} value={value} readOnly onFocus={({ target }) => target.select()} />
      <CopyButton label={`Copy the ${label}`} text={value} />
    </div>
  );
}

export function TapPage({ overview }: { overview: Overview }): ReactNode {
  const [tap, setTap] = useState<TapState>();
  useEffect(() => attempt(ask('tap.get').then(setTap)), []);
  const { models } = overview.settings;
  const stop = <Button onClick={() => attempt(ask('tap.stop').then(setTap))}>Stop the tap</Button>;
  return (
    <>
      <p className="muted">
        The tap is a model proxy. Point any agent at it, and its prompts appear live under Tasks, grouped into
        conversations. The tap forwards each call unchanged to a provider of yours and adds your key, so the agent needs
        none.
      </p>
      <p className="muted">
        An agent that has its own sign-in, such as Claude Code, keeps it if you start it in a terminal with{' '}
        <code>chaperone tap -- claude</code>. That needs no model here.
      </p>
      {models.length === 0 && (
        <Notice action={<Button onClick={() => editModel()}>Connect a model</Button>}>
          Connect a model first: the tap forwards to its provider.
        </Notice>
      )}
      {tap === null && models.length > 0 && (
        <Form
          label="Start the tap"
          onSubmit={(field) => ask('tap.start', { model: field('model'), port: Number(field('port')) }).then(setTap)}
        >
          <SelectField
            label="Forward to"
            name="model"
            defaultValue={activeModelOf(overview)?.id}
            hint="The agent must speak this provider’s API, and names the model itself."
          >
            {models.map(({ id, baseUrl, model }) => (
              <option key={id} value={id}>
                {baseUrl} (the provider of {model})
              </option>
            ))}
          </SelectField>
          <TextField label="Port" name="port" type="number" min={1} max={65_535} placeholder="Any free one" />
        </Form>
      )}
      {tap && (
        <>
          <Notice tone="good" action={stop}>
            The tap forwards to{' '}
            {models.filter(({ id }) => id === tap.model).map(placeOf)[0] ?? 'a model that has been removed'} until
            Chaperone is closed.
          </Notice>
          <Copyable label="Base URL" value={tap.baseUrl} />
          <Copyable label="API key" value={tap.token} />
          <p className="muted">
            Most agents take these as <code>OPENAI_BASE_URL</code> and <code>OPENAI_API_KEY</code>, or as{' '}
            <code>ANTHROPIC_BASE_URL</code> and <code>ANTHROPIC_API_KEY</code>. Whoever has this key can spend on your
            account while the tap runs.
          </p>
        </>
      )}
    </>
  );
}
