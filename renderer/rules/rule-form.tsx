import { ListChecks, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { withoutEntry } from '../../shared/rules/edit-table.ts';
import type { Review } from '../../shared/rules/review.ts';
import { isInForce, type Rule, Severity, Tier } from '../../shared/rules/rule.ts';
import { siteFault } from '../../shared/rules/sites.ts';
import { checkedOf, editTable, hasRule, selectRule, setField, shippedRule, useStudio } from '../state/rules.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { Checkbox, itemsIn, SelectField, TextField } from '../ui/field.tsx';
import { counted } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Examples } from './examples.tsx';
import { RuleExceptions } from './exception-list.tsx';
import { PatternField } from './pattern-field.tsx';
import { useUnfinished } from './use-unfinished.ts';
import { ACTIONS, THREATS, VALIDATORS } from './words.ts';

const named = (values: string[]): Record<string, string> => Object.fromEntries(values.map((value) => [value, value]));
const CHOICES = {
  threat: ['Threat', Object.fromEntries(Object.keys(THREATS).map((threat) => [threat, threat.replace('_', ' ')]))],
  severity: ['Severity', named(Severity.options)],
  tier: ['Tier', named(Tier.options)],
  action: ['Action', ACTIONS],
  validator: ['Validator', VALIDATORS],
} as const;

function SitesField({ rule: { id, sites } }: { rule: Rule }): ReactElement {
  const [typed, setTyped] = useState<string>();
  const fault = siteFault(itemsIn(typed ?? ''));
  useUnfinished(fault !== undefined);
  return (
    <>
      <TextField
        label="Sites"
        placeholder="Everywhere"
        value={typed ?? sites.join(', ')}
        onBlur={() => fault || setTyped(undefined)}
        onChange={({ target: { value } }) => {
          setTyped(value);
          if (!siteFault(itemsIn(value))) setField(id, 'sites', itemsIn(value));
        }}
      />
      {fault && <Notice tone="danger">{fault}.</Notice>}
    </>
  );
}

/** The fields that few rules have are edited as JSON, but must not narrow a rule unseen. */
function narrowingOf({ keywords, entropy, secretGroup, path, allowlists }: Rule): string {
  return [
    keywords && `reads only texts that hold ${keywords.join(', ')}`,
    path && `reads only files that match ${path}`,
    secretGroup && `acts on ${secretGroup === 'first' ? 'the first group' : `group ${secretGroup}`}`,
    entropy && `needs over ${entropy} bits a character`,
    allowlists?.length && `has ${counted(allowlists.length, 'allowlist')}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function IdField({ id }: { id: string }): ReactElement {
  const [typed, setTyped] = useState(id);
  const name = typed.trim();
  const isTaken = name !== id && hasRule(name);
  const fault = name ? isTaken && 'Another rule has this id.' : 'A rule needs an id.';
  const rename = (): void => {
    if (fault || name === id) return;
    setField(id, 'id', name);
    selectRule(name);
  };
  useUnfinished(name !== id, fault ? undefined : rename);
  return (
    <TextField
      label="Id"
      hint={fault}
      aria-invalid={Boolean(fault)}
      value={typed}
      readOnly={shippedRule(id) !== undefined}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={rename}
      onKeyDown={({ key }) => key === 'Enter' && rename()}
    />
  );
}

function Fields({ rule, review }: { rule: Rule; review: Review }): ReactElement {
  const { id } = rule;
  const narrowing = narrowingOf(rule);
  const isOwn = useStudio((studio) => checkedOf(studio).loaded?.table.rules.some((entry) => entry.id === id));
  const runs = useStudio(({ saved }) => saved && isInForce(rule, saved.settings));
  const shipped = shippedRule(id);
  return (
    <div className="scroll stack rule-form">
      <div className="row">
        <div className="grow">
          <IdField key={id} id={id} />
        </div>
        {isOwn && (
          <Button
            kind="danger"
            icon={shipped ? RotateCcw : Trash2}
            onClick={() => editTable((text) => withoutEntry(text, id))}
          >
            {shipped ? 'Reset to shipped' : 'Delete'}
          </Button>
        )}
      </div>
      <TextField
        label="Description"
        value={rule.description}
        onChange={({ target }) => setField(id, 'description', target.value)}
      />
      <PatternField key={id} rule={rule} />
      {review.warnings
        .filter((warning) => warning.rule === id)
        .map(({ kind, message }) => (
          <Notice key={kind} tone="warning">
            {message}
          </Notice>
        ))}
      {!runs && (
        <Notice>
          {rule.enabled ? 'With the settings above, this rule does not run.' : 'This rule is switched off.'}
        </Notice>
      )}
      {narrowing && <Notice>It {narrowing}. These fields are edited under JSON.</Notice>}
      <RuleExceptions rule={rule} />
      <Examples rule={rule} kind="match" results={review.examples} />
      <Examples rule={rule} kind="noMatch" results={review.examples} />
      <div className="rule-choices">
        {(Object.keys(CHOICES) as (keyof typeof CHOICES)[]).map((key) => (
          <SelectField
            key={key}
            label={CHOICES[key][0]}
            value={rule[key] ?? ''}
            onChange={({ target }) => setField(id, key, (target.value || undefined) as Rule[typeof key])}
          >
            {Object.entries(CHOICES[key][1]).map(([value, label]) => (
              <option key={value} value={value} disabled={value === '' && shipped?.validator !== undefined}>
                {label}
              </option>
            ))}
          </SelectField>
        ))}
        <TextField
          label="Replacement"
          placeholder={rule.replacement === '' ? 'Nothing' : 'The usual note'}
          disabled={rule.action === 'flag' || rule.action === 'reword'}
          value={rule.replacement ?? ''}
          onChange={({ target }) => setField(id, 'replacement', target.value)}
        />
      </div>
      <SitesField key={`sites ${id}`} rule={rule} />
      <div className="wrapping">
        {(['untrusted', 'user'] as const).map((zone) => (
          <Checkbox
            key={zone}
            label={zone === 'user' ? 'Flag in my own words' : 'Apply to pages, files and tools'}
            checked={rule.zones.includes(zone)}
            onChange={({ target }) =>
              setField(
                id,
                'zones',
                [...rule.zones.filter((other) => other !== zone), ...(target.checked ? [zone] : [])].sort(),
              )
            }
          />
        ))}
      </div>
    </div>
  );
}

export function RuleForm({ review }: { review: Review }): ReactElement {
  const rule = useStudio((studio) => checkedOf(studio).loaded?.set.rules.find(({ id }) => id === studio.selected));
  const discards = useStudio((studio) => studio.discards);
  if (rule) return <Fields key={discards} rule={rule} review={review} />;
  return (
    <EmptyState icon={ListChecks} title="Choose a rule, or add one">
      Try a change on any text at the right, backtest it on your conversations, then save. It takes effect at the next
      step.
    </EmptyState>
  );
}
