import './acp-agents.css';
import { type ReactNode, useEffect } from 'react';
import { agentOf } from '../../../shared/events/progress.ts';
import { useAgents } from '../../state/acp-agents.ts';
import { useTasks } from '../../state/tasks.ts';

interface AgentPickerProps {
  /** The conversation's id. Its agent cannot be changed once it has begun. */
  id?: string;
  value?: string;
  onChange(agent?: string): void;
  /** The name of the model that our own loop would use. */
  children: ReactNode;
}

export function AgentPicker({ id, value, onChange, children }: AgentPickerProps): ReactNode {
  const agents = useAgents((state) => state.agents);
  const chosen = useTasks(({ events }) => agentOf(events)?.name);
  const isGone = value !== undefined && !agents.some((agent) => agent.id === value);
  useEffect(() => {
    if (isGone) onChange(undefined);
  }, [isGone, onChange]);
  if (id && chosen) return <span className="grow clip number model-name">{chosen}</span>;
  if (id || agents.length === 0) return children;
  return (
    <>
      {value ? <span className="grow" /> : children}
      <select
        className="input agent-picker"
        aria-label="Agent"
        value={value ?? ''}
        onChange={({ target }) => onChange(target.value || undefined)}
      >
        <option value="">Built-in</option>
        {agents.map((agent) => (
          <option key={agent.id} value={agent.id}>
            {agent.name}
          </option>
        ))}
      </select>
    </>
  );
}
