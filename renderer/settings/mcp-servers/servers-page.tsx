import { Plug, Plus } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import type { ToolUsage } from '../../../shared/api/mcp-servers.ts';
import { ask } from '../../state/api.ts';
import { loadServers, openToolServer, useServerDialog, useServers } from '../../state/mcp-servers.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { count, duration } from '../../ui/format.ts';
import { Notice, RetryNotice } from '../../ui/notice.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { ServerCard } from './server-card.tsx';
import { AddServerDialog, EditServerDialog } from './server-dialog.tsx';
import './mcp-servers.css';

const HEADINGS = ['Tool', 'Calls', 'Errors', 'Denied', 'Median', '95th percentile'];

const load = (): Promise<ToolUsage[]> => ask('outsideTools.usage');
const time = (ms?: number): string => (ms === undefined ? '–' : duration(ms));

function UsageTable(): ReactNode {
  const { value: rows, error } = useLoaded(load);
  if (error) return <Notice tone="danger">{error}</Notice>;
  if (!rows) return null;
  if (rows.length === 0) return <p className="muted">No tool has been called yet.</p>;
  return (
    <table className="tool-usage" aria-label="Calls by tool">
      <thead>
        <tr>
          {HEADINGS.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ tool, calls, errors, denied, medianMs, slowMs }) => (
          <tr key={tool}>
            <td>
              <code>{tool}</code>
            </td>
            <td>{count(calls)}</td>
            <td>{count(errors)}</td>
            <td>{count(denied)}</td>
            <td>{time(medianMs)}</td>
            <td>{time(slowMs)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ServersPage(): ReactElement {
  const { servers, failure } = useServers();
  const { open } = useServerDialog();
  useEffect(loadServers, []);
  const edited = servers?.find(({ name }) => name === open?.edited);
  const add = (
    <Button kind="primary" icon={Plus} onClick={() => openToolServer()}>
      Add a server
    </Button>
  );
  return (
    <>
      <p className="muted">
        The agent can call the tools of MCP servers. What a server says is untrusted like a page, each call asks unless
        you allow it, and a call that holds a secret is denied.
      </p>
      {failure && <RetryNotice onRetry={loadServers}>{failure}</RetryNotice>}
      {servers?.map((server) => (
        <ServerCard key={server.name} server={server} />
      ))}
      {servers?.length === 0 ? (
        <EmptyState icon={Plug} title="No servers yet" action={add}>
          Give a program to start or an address, or paste the mcpServers JSON that you use elsewhere.
        </EmptyState>
      ) : (
        servers && <div>{add}</div>
      )}
      <h2>Calls, errors and latency</h2>
      <p className="muted">
        Of every tool, built in or not, in the last 200 conversations. Waiting for you or for diagnosis is not counted.
      </p>
      <UsageTable />
      {edited && <EditServerDialog server={edited} />}
      {open && !open.edited && <AddServerDialog name={open.name} />}
    </>
  );
}
