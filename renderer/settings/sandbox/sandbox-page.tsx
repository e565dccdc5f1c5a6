import { Trash2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import type { OwnSubagent, SandboxSettings } from '../../../shared/settings/sandbox-settings.ts';
import { joinCommand, splitCommand } from '../../../shared/text/command-line.ts';
import { loadStatus, saveSandbox, useSandbox } from '../../state/sandbox.ts';
import { attempt } from '../../state/toast.ts';
import { IconButton } from '../../ui/button.tsx';
import { Checkbox, itemsIn, TextArea, TextField } from '../../ui/field.tsx';
import { RetryNotice } from '../../ui/notice.tsx';
import { Form } from '../form.tsx';
import { SandboxView } from './sandbox-view.tsx';

function OwnSubagents({ subagents }: { subagents: OwnSubagent[] }): ReactElement {
  const without = (name: string): OwnSubagent[] => subagents.filter((subagent) => subagent.name !== name);
  const add = async (field: (name: string) => string): Promise<void> => {
    const name = field('name').trim();
    await saveSandbox({ subagents: [...without(name), { name, command: splitCommand(field('command')) }] });
  };
  return (
    <>
      <h2>Your own subagents</h2>
      <p className="muted">
        Beside the built-in worker and pi, the agent can delegate to any command that reads its task on standard input
        and prints its answer.
      </p>
      <ul className="list" aria-label="Subagents">
        {subagents.map(({ name, command }) => (
          <li key={name}>
            <strong>{name}</strong>
            <code className="grow clip muted">{joinCommand(command)}</code>
            <IconButton
              icon={Trash2}
              label={`Remove ${name}`}
              onClick={() => attempt(saveSandbox({ subagents: without(name) }))}
            />
          </li>
        ))}
      </ul>
      <Form label="Add subagent" clears onSubmit={add}>
        <div className="columns">
          <TextField label="Name" name="name" required placeholder="reviewer" />
          <TextField label="Command" name="command" required placeholder="my-agent --print" />
        </div>
      </Form>
    </>
  );
}

const LISTS = {
  origins: { label: 'Allowed hosts', example: 'https://registry.example' },
  variables: { label: 'Allowed variables', example: 'CI' },
  readable: { label: 'More to read', example: '~/.rustup' },
  writable: { label: 'More to write', example: '~/.cache/builds' },
};

function save(field: (name: string) => string): Promise<void> {
  return saveSandbox({
    ...Object.fromEntries(Object.keys(LISTS).map((name) => [name, itemsIn(field(name), /\n/)])),
    minutes: Number(field('minutes')),
    outputMegabytes: Number(field('outputMegabytes')),
    pi: field('pi'),
    readOnlyGit: field('readOnlyGit') !== '',
    allowUnconfined: field('allowUnconfined') !== '',
    rawCdp: field('rawCdp') !== '',
  });
}

function Allowances({ settings }: { settings: SandboxSettings }): ReactElement {
  const list = (name: keyof typeof LISTS): ReactElement => {
    const lines = settings[name].join('\n');
    return (
      <TextArea
        key={lines}
        label={LISTS[name].label}
        name={name}
        rows={2}
        placeholder={LISTS[name].example}
        defaultValue={lines}
      />
    );
  };
  const amount = { type: 'number', min: 0, step: 'any', required: true };
  return (
    <Form onSubmit={save}>
      <p className="muted">Give one entry a line.</p>
      <div className="columns">
        {list('origins')}
        {list('variables')}
      </div>
      <div className="columns">
        {list('readable')}
        {list('writable')}
      </div>
      <div className="columns">
        <TextField label="Time limit, minutes" name="minutes" {...amount} defaultValue={settings.minutes} />
        <TextField
          label="Output limit, MB"
          name="outputMegabytes"
          {...amount}
          defaultValue={settings.outputMegabytes}
        />
        <TextField label="pi's name or path" name="pi" required defaultValue={settings.pi} />
      </div>
      <Checkbox
        label="Keep all of .git read-only"
        name="readOnlyGit"
        defaultChecked={settings.readOnlyGit}
        hint="Hooks and config always are. With this, programs cannot commit, or add a nested repository that your git would obey."
      />
      <Checkbox
        label="Run without a sandbox where there is none"
        name="allowUnconfined"
        defaultChecked={settings.allowUnconfined}
        hint="Only the variables are then limited. Each program asks first, and can reach all your files and any host."
      />
      <Checkbox
        label="Let scripts send raw DevTools commands"
        name="rawCdp"
        defaultChecked={settings.rawCdp}
        hint="They go round the guard, so each such script asks first."
      />
    </Form>
  );
}

export function SandboxPage(): ReactNode {
  const { status, failure } = useSandbox();
  useEffect(loadStatus, []);

  if (failure) return <RetryNotice onRetry={loadStatus}>{failure}</RetryNotice>;
  if (!status) return null;
  const { settings, fault } = status;
  return (
    <>
      <p className="muted">
        Shell commands and subagents run in a sandbox. They see what is listed here and their own program, and never
        hold an API key.
      </p>
      {fault && <RetryNotice onRetry={loadStatus}>{fault}</RetryNotice>}
      {(!fault || settings.allowUnconfined) && <SandboxView status={status} />}
      <h2>What it may have</h2>
      <Allowances settings={settings} />
      <OwnSubagents subagents={settings.subagents} />
    </>
  );
}
