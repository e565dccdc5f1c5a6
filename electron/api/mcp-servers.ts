import type { Handlers } from '../../shared/api/call.ts';
import type { mcpServerCalls, ServerView } from '../../shared/api/mcp-servers.ts';
import { BadInput, messageOf, Problem } from '../../shared/problem.ts';
import { isSame, MAX_MCP_TOOLS, type ToolServer, usableTools } from '../../shared/settings/mcp-servers.ts';
import { allDefences } from '../conversation/defences.ts';
import type { Workbench } from '../conversation/registry.ts';
import { sourceOf } from '../conversation/toolset/mcp-servers/descriptions.ts';
import {
  changeServer,
  credentialsFor,
  removeServer,
  saveServer,
  serverNamed,
  serversIn,
  withListing,
} from '../conversation/toolset/mcp-servers/servers.ts';
import { Sessions } from '../conversation/toolset/mcp-servers/sessions.ts';
import { recentUsage } from '../conversation/toolset/mcp-servers/usage.ts';
import { Refusals } from '../egress/refusals.ts';
import { networkUnder } from '../egress/system-network.ts';
import { sanitize } from '../guard/scan/sanitize.ts';
import type { Services } from '../services/services.ts';

function withinLimit(servers: ToolServer[]): void {
  if (servers.flatMap(usableTools).length > MAX_MCP_TOOLS)
    throw new BadInput(`Models take up to ${MAX_MCP_TOOLS} tools of MCP servers: turn some off, or approve fewer.`);
}

function viewsOf(services: Services): ServerView[] {
  return serversIn(services.home).map((server) => {
    const { values, query } = credentialsFor(services, server);
    return { ...server, valueNames: Object.keys(values), hasQuery: query !== undefined };
  });
}

/** Starts or reaches a server just to list its tools. */
async function listTools(services: Services, name: string, closed: AbortSignal): Promise<void> {
  const server = serverNamed(services.home, name);
  const refused = new Refusals((text) => sessions.secrets.redact(text), 5);
  const sessions: Sessions = new Sessions(services, {
    onRefused: (endpoint) => refused.add(endpoint),
    policy: networkUnder(services.settings()),
  });
  const limit = AbortSignal.timeout(Math.round(server.seconds * 1000));
  try {
    const { listing } = await sessions.reach(server, AbortSignal.any([closed, limit]));
    changeServer(services.home, name, (saved) => ({ tools: withListing(saved, listing) }));
  } catch (error) {
    const cause = limit.aborted ? `It did not answer within ${server.seconds} seconds.` : messageOf(error);
    throw new Problem(refused.after(sessions.secrets.redact(cause)));
  } finally {
    await sessions.close();
  }
}

export function mcpServerHandlers({ services }: Workbench, closed: AbortSignal): Handlers<typeof mcpServerCalls> {
  const change = (name: string, how: (server: ToolServer) => Partial<ToolServer>): ServerView[] => {
    changeServer(services.home, name, how, withinLimit);
    return viewsOf(services);
  };
  return {
    'outsideTools.list': () => viewsOf(services),
    'outsideTools.save'({ draft, isNew }) {
      saveServer(services, draft, isNew);
      return viewsOf(services);
    },
    'outsideTools.remove'({ name }) {
      removeServer(services, name);
      return viewsOf(services);
    },
    async 'outsideTools.check'({ name }) {
      await listTools(services, name, closed);
      return viewsOf(services);
    },
    'outsideTools.change': ({ name, enabled, takesPrivateData, access = {} }) =>
      change(name, (server) => ({
        enabled: enabled ?? server.enabled,
        takesPrivateData: takesPrivateData ?? server.takesPrivateData,
        tools: server.tools.map((tool) => ({ ...tool, access: access[tool.name] ?? tool.access })),
      })),
    'outsideTools.approve': ({ name, shown }) =>
      change(name, ({ tools }) => ({
        tools: tools.map((tool) => {
          const approved = shown[tool.name];
          if (approved && !isSame(approved, tool.listed))
            throw new Problem(`${tool.name} has changed again since it was shown: read it anew.`);
          return approved ? { ...tool, approved, access: tool.access === 'off' ? 'ask' : tool.access } : tool;
        }),
      })),
    'outsideTools.screen': ({ name, texts }) => {
      const [secrets, { screen }] = [services.secrets(), allDefences(services)];
      return Promise.all(
        texts.map((text) => sanitize({ zone: 'untrusted', source: sourceOf(name), text }, secrets, screen)),
      );
    },
    'outsideTools.usage': () => recentUsage(services.store),
  };
}
