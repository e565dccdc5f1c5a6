import './sandbox.css';
import { Check, RefreshCw, X } from 'lucide-react';
import { type ReactElement, useCallback, useState } from 'react';
import type { SandboxReport, SandboxStatus } from '../../../shared/api/sandbox.ts';
import { ask } from '../../state/api.ts';
import { loadStatus } from '../../state/sandbox.ts';
import { Button } from '../../ui/button.tsx';
import { toned } from '../../ui/chip.tsx';
import { Notice } from '../../ui/notice.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { WorkspacePicker } from '../../ui/workspace-picker.tsx';

function Facts({ writable, readOnly, variables, withheld, origins }: SandboxReport): ReactElement {
  const facts = {
    Writable: [...writable, 'a private /tmp and home'],
    'Read-only': readOnly,
    Variables: variables,
    ...(withheld.length > 0 && { 'Unset or secret': withheld }),
    Hosts: [...origins, 'your model, through the tap'],
  };
  return (
    <dl className="sandbox-facts" aria-label="What a subagent sees">
      {Object.entries(facts).map(([name, items]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd>
            {items.map((item) => (
              <code key={item}>{item}</code>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Checks({ checks }: SandboxReport): ReactElement {
  return (
    <ul className="sandbox-checks" aria-label="Live check">
      {checks.map(({ text, holds }) => {
        const Icon = holds ? Check : X;
        return (
          <li key={text} className="row" style={toned(holds ? 'good' : 'danger')}>
            <Icon size={14} role="img" aria-label={holds ? 'Holds' : 'Fails'} />
            {holds ? text : <strong>{text}</strong>}
          </li>
        );
      })}
    </ul>
  );
}

/** Runs a program in the sandbox whenever the settings or the workspace change, and shows what it found. */
export function SandboxView({ status }: { status: SandboxStatus }): ReactElement {
  const [workspace, setWorkspace] = useState('');
  const check = useCallback(() => status && ask('sandbox.check', { workspace }), [workspace, status]);
  const { value, error } = useLoaded(check);
  return (
    <>
      <div className="row sandbox-heading">
        <h2 className="grow">What a subagent sees</h2>
        <WorkspacePicker value={workspace} onChange={setWorkspace} />
        <Button icon={RefreshCw} onClick={loadStatus}>
          Check again
        </Button>
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
      {value && !status.fault && <Facts {...value} />}
      {value ? <Checks {...value} /> : !error && <p className="muted">Running a program to find out…</p>}
    </>
  );
}
