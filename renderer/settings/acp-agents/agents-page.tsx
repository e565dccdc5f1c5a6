import { Pencil, Plus } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { Overview } from '../../../shared/api/settings.ts';
import { AGENT_PRESETS, type ListedAgent } from '../../../shared/settings/acp-agents.ts';
import { joinCommand } from '../../../shared/text/command-line.ts';
import { applyAgents, loadAgents, useAgents } from '../../state/acp-agents.ts';
import { ask } from '../../state/api.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Notice, RetryNotice } from '../../ui/notice.tsx';
import { RemoveButton } from '../../ui/remove-button.tsx';
import { useAction } from '../../ui/use-action.ts';
import { AgentDialog, type Editing } from './agent-dialog.tsx';

function AgentRow({ agent, onEdit }: { agent: ListedAgent; onEdit(): void }): ReactElement {
  const { id, name, command, unconfined } = agent;
  const { isBusy, error, run } = useAction();
  const [found, setFound] = useState<string>();
  const check = (): void => run(() => ask('agents.check', { id }).then(setFound));
  const remove = (): Promise<Overview> => applyAgents(ask('agents.remove', { id })).then(() => ask('settings.get'));
  return (
    <li className="agent-row">
      <strong>{name}</strong>
      <code className="grow clip muted">{joinCommand(command)}</code>
      {unconfined && <Chip tone="warning">No sandbox</Chip>}
      <Button aria-label={`Check ${name}`} disabled={isBusy} onClick={check}>
        {isBusy ? 'Checking…' : 'Check'}
      </Button>
      <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
      <RemoveButton
        what={name}
        loss="Its secret variables are deleted. Its conversations stay, but take no more messages."
        remove={remove}
      />
      {!isBusy && (error ?? found) && <Notice tone={error ? 'danger' : 'good'}>{error ?? found}</Notice>}
    </li>
  );
}

export function AgentsPage({ overview }: { overview: Overview }): ReactElement {
  const { agents, failure } = useAgents();
  const [editing, setEditing] = useState<Editing>();
  useEffect(loadAgents, []);
  return (
    <>
      <p className="muted">
        An agent that speaks the Agent Client Protocol can drive a task in place of the built-in one: add it here, then
        pick it in the composer. It runs in the sandbox, and reaches the browser only through the gate. Its own prompts
        are not visible, unless you lend it a model.
      </p>
      {failure && <RetryNotice onRetry={loadAgents}>{failure}</RetryNotice>}
      <ul className="list" aria-label="ACP agents">
        {agents.map((agent) => (
          <AgentRow key={JSON.stringify(agent)} agent={agent} onEdit={() => setEditing({ agent })} />
        ))}
      </ul>
      <div className="row">
        {AGENT_PRESETS.map((preset) => (
          <Button key={preset.name} icon={Plus} onClick={() => setEditing({ preset })}>
            {preset.name}
          </Button>
        ))}
        <Button icon={Plus} onClick={() => setEditing({})}>
          Another agent
        </Button>
      </div>
      {editing && <AgentDialog {...editing} models={overview.settings.models} onClose={() => setEditing(undefined)} />}
    </>
  );
}
