import { Box, Pencil, RefreshCw } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import type { ServerView } from '../../../shared/api/mcp-servers.ts';
import type { Overview } from '../../../shared/api/settings.ts';
import { type Access, isWaiting, type McpTool } from '../../../shared/settings/mcp-servers.ts';
import { joinCommand } from '../../../shared/text/command-line.ts';
import { ask } from '../../state/api.ts';
import { applyServers, checkServer, loadServers, useServerDialog, useServers } from '../../state/mcp-servers.ts';
import { attempt } from '../../state/toast.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Chip } from '../../ui/chip.tsx';
import { Checkbox } from '../../ui/field.tsx';
import { Notice, RetryNotice } from '../../ui/notice.tsx';
import { RemoveButton } from '../../ui/remove-button.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { ToolRow } from './tool-row.tsx';

export function ServerCard({ server }: { server: ServerView }): ReactElement {
  const { name, link, tools, enabled, takesPrivateData } = server;
  const check = useServers(({ checks }) => checks[name]);
  const texts = JSON.stringify(tools.map(({ listed, approved }) => (listed ?? approved)?.text ?? ''));
  const screened = useLoaded(
    useCallback(() => ask('outsideTools.screen', { name, texts: JSON.parse(texts) }), [name, texts]),
  );
  const change = (to: { enabled?: boolean; takesPrivateData?: boolean; access?: Record<string, Access> }): void =>
    attempt(applyServers(ask('outsideTools.change', { name, ...to })));
  const approve = (chosen: McpTool[]): void => {
    const shown = Object.fromEntries(chosen.flatMap((tool) => (tool.listed ? [[tool.name, tool.listed]] : [])));
    attempt(applyServers(ask('outsideTools.approve', { name, shown })).finally(loadServers));
  };
  const waiting = tools.filter(isWaiting);
  const remove = (): Promise<Overview> =>
    applyServers(ask('outsideTools.remove', { name })).then(() => ask('settings.get'));
  const where = link.kind === 'http' ? link.url : joinCommand(link.command);

  return (
    <section className="tool-server stack" aria-label={name}>
      <div className="row">
        <strong>{name}</strong>
        <code className="grow clip muted" title={where}>
          {where}
        </code>
        {link.kind === 'stdio' &&
          (link.sandbox ? (
            <Chip tone="good" icon={Box}>
              In the sandbox
            </Chip>
          ) : (
            <Chip tone="warning">No sandbox</Chip>
          ))}
        <IconButton
          icon={RefreshCw}
          label={`Ask ${name} for its tools`}
          disabled={check?.isBusy}
          onClick={() => checkServer(name)}
        />
        <IconButton
          icon={Pencil}
          label={`Edit ${name}`}
          onClick={() => useServerDialog.setState({ open: { edited: name } })}
        />
        <RemoveButton what={name} loss="Its approvals, and its values in the vault, are deleted." remove={remove} />
      </div>
      <div className="columns">
        <Checkbox
          label="Offer its tools to the agent"
          checked={enabled}
          onChange={({ target }) => change({ enabled: target.checked })}
        />
        <Checkbox
          label="Send it private data without asking"
          checked={takesPrivateData}
          onChange={({ target }) => change({ takesPrivateData: target.checked })}
        />
      </div>
      {check?.isBusy && <Notice>Asking for its tools…</Notice>}
      {check?.fault && (
        <RetryNotice onRetry={() => checkServer(name)}>
          Its tools could not be listed. <pre>{check.fault}</pre>
        </RetryNotice>
      )}
      {tools.length === 0 && !check?.isBusy && !check?.fault && (
        <Notice action={<Button onClick={() => checkServer(name)}>Ask again</Button>}>It has listed no tools.</Notice>
      )}
      {waiting.length > 0 && (
        <Notice
          tone="warning"
          action={waiting.length > 1 && <Button onClick={() => approve(waiting)}>Approve all {waiting.length}</Button>}
        >
          The agent gets a tool only once you have read and approved what the server says of it.
        </Notice>
      )}
      <ul aria-label={`Tools of ${name}`}>
        {tools.map((tool, index) => {
          const passage = screened.value?.[index];
          return (
            <ToolRow
              key={tool.name}
              tool={tool}
              // The last value stays while the next loads, and must not be approved in place of the new one.
              screened={passage?.text === (tool.listed ?? tool.approved)?.text ? passage : undefined}
              onApprove={() => approve([tool])}
              onAccess={(access) => change({ access: { [tool.name]: access } })}
            />
          );
        })}
      </ul>
    </section>
  );
}
