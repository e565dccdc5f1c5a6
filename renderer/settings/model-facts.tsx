import { type ReactElement, useState } from 'react';
import { Effort, type ModelSettings, type Rates } from '../../shared/settings/settings.ts';
import { Checkbox, SelectField, TextField } from '../ui/field.tsx';

type Price = ModelSettings['price'];

const RATES: [keyof Rates, string][] = [
  ['input', 'Price of input'],
  ['cached', 'Of cached input'],
  ['cacheWrite', 'Of cache writes'],
  ['output', 'Of output'],
];

const EFFORTS: Record<Effort, string> = { none: 'As little as it can', low: 'Low', medium: 'Medium', high: 'High' };

const textsOf = (price: Price): Record<string, string> =>
  Object.fromEntries(RATES.map(([name]) => [name, `${price?.[name] ?? ''}`]));

const optional = (text?: string): number | undefined => (text ? Number(text) : undefined);

/** Keeps the typed texts itself, since a half-typed price has no value as a `Price`. */
function PriceFields({ price, onChange }: { price: Price; onChange(price: Price): void }): ReactElement {
  const [typed, setTyped] = useState<Record<string, string>>();
  const shown = typed ?? textsOf(price);
  const change = (next: Record<string, string>): void => {
    setTyped(next);
    const { input, output, cached, cacheWrite } = next;
    const rates = {
      input: Number(input),
      output: Number(output),
      cached: optional(cached),
      cacheWrite: optional(cacheWrite),
    };
    onChange(input || output ? rates : undefined);
  };
  const tier = price?.tiers?.[0];
  return (
    <div className="field">
      <div className="columns">
        {RATES.map(([name, label]) => (
          <TextField
            key={name}
            label={label}
            name={name}
            type="number"
            min={0}
            step="any"
            value={shown[name]}
            onChange={({ target }) => change({ ...shown, [name]: target.value })}
          />
        ))}
      </div>
      <small>
        Per million tokens. Prices that were filled in are in US dollars
        {tier ? `, and rise above ${tier.above.toLocaleString('en')} tokens of input` : ''}.
      </small>
    </div>
  );
}

/** The fields that choosing a model fills in. */
export function ModelFacts({
  model,
  change,
}: {
  model: ModelSettings;
  change(changed: Partial<ModelSettings>): void;
}): ReactElement {
  const reasons = model.reasoning !== false;
  return (
    <>
      <div className="columns">
        <TextField
          label="Window, in tokens"
          name="contextTokens"
          type="number"
          min={1024}
          value={model.contextTokens || ''}
          onChange={({ target }) => change({ contextTokens: Number(target.value) })}
        />
        <TextField
          label="Output limit"
          name="outputTokens"
          type="number"
          min={1}
          placeholder="The server's"
          value={model.outputTokens ?? ''}
          onChange={({ target }) => change({ outputTokens: optional(target.value) })}
        />
        <SelectField
          label="Reasoning effort"
          disabled={!reasons}
          value={(reasons && model.effort) || ''}
          onChange={({ target }) => change({ effort: Effort.safeParse(target.value).data })}
        >
          <option value="">{reasons ? 'Default' : 'None'}</option>
          {Effort.options.map((effort) => (
            <option key={effort} value={effort}>
              {EFFORTS[effort]}
            </option>
          ))}
        </SelectField>
      </div>
      {!model.file && <PriceFields key={model.provider} price={model.price} onChange={(price) => change({ price })} />}
      <div className="columns">
        <Checkbox
          label="It takes images"
          checked={model.vision}
          onChange={({ target }) => change({ vision: target.checked })}
        />
        <Checkbox
          label="It can reason"
          checked={reasons}
          onChange={({ target }) => change({ reasoning: target.checked })}
        />
      </div>
    </>
  );
}
