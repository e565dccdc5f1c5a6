import { createServer } from 'node:http';
import type { Duplex } from 'node:stream';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  type CallToolResult,
  createMcpHandler,
  type InputRequiredResult,
  inputRequired,
  Server,
  type ToolAnnotations,
} from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../../../package.json';
import { drawnText } from '../../../../shared/events/message.ts';
import { ToolCall } from '../../../../shared/events/reply.ts';
import { listenAsOwn } from '../../../egress/listen.ts';
import { hasToken, isForUs, newToken } from '../../../egress/loopback-access.ts';
import { browserToolNamed } from '../../../tools/browser/index.ts';
import { callerOf, reportProgress } from './caller.ts';
import type { OfferedTools } from './offered-tools.ts';

export interface ServedTools {
  port: number;
  token: string;
  /** Without the token. */
  url: string;
  close(): void;
}

/** A click is offered in read mode too, yet can submit a form. Only a tool that leaves the browser as it is only reads. */
function annotationsOf(name: string): ToolAnnotations | undefined {
  const declared = browserToolNamed(name);
  if (!declared) return undefined;
  const readOnlyHint = !declared.writes && declared.replays === false;
  const words = name.replaceAll('_', ' ');
  const title = words.charAt(0).toUpperCase() + words.slice(1);
  return { title, readOnlyHint, destructiveHint: !readOnlyHint, openWorldHint: true };
}

/** The low-level server, so that every call reaches the runner and the log, wrong ones too. */
export function mcpServer(offered: OfferedTools): Server {
  const instructions = offered
    .setup()
    .system.map(({ text }) => text)
    .join('\n\n');
  const server = new Server({ name: 'chaperone', version }, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler('tools/list', () => ({
    tools: offered.setup().tools.map(({ name, description, schema }) => ({
      name,
      description,
      inputSchema: { ...schema, type: 'object' },
      annotations: annotationsOf(name),
    })),
  }));
  server.setRequestHandler('tools/call', async ({ params }, context): Promise<CallToolResult | InputRequiredResult> => {
    const input = ToolCall.shape.input.parse(params.arguments ?? {});
    const progress = reportProgress(offered, context);
    const called = offered.call(params.name, input, context.mcpReq.signal, callerOf(server, context));
    const { parts, image, isError, notes = [], form } = await called.finally(() => clearInterval(progress));
    if (form) return inputRequired({ inputRequests: { [form.id]: inputRequired.elicit(form.params) } });
    const text = [...notes, drawnText(parts)].filter(Boolean).join('\n\n');
    const content: CallToolResult['content'] = [{ type: 'text', text }];
    if (image) content.push({ type: 'image', mimeType: image.mediaType, data: image.bytes.toString('base64') });
    return { content, isError };
  });
  return server;
}

/** Streamable HTTP. A request to upgrade to `mcp-stdio` gets the stdio transport instead, for a relay in a sandbox. */
export async function serveMcpOverHttp(offered: OfferedTools, wanted = 0, chosenToken?: string): Promise<ServedTools> {
  const token = chosenToken || newToken();
  const handle = toNodeHandler(createMcpHandler(() => mcpServer(offered)));
  const relays = new Set<Duplex>();
  const server = createServer(
    { shouldUpgradeCallback: ({ headers }) => headers.upgrade === 'mcp-stdio' },
    (request, response) => {
      if (!isForUs(request)) response.writeHead(403).end('This server answers no web page.');
      else if (!hasToken(request, token)) response.writeHead(401).end('Give the token that `chaperone mcp` printed.');
      else void handle(request, response);
    },
  );
  server.on('upgrade', (request, socket) => {
    socket.on('error', () => {});
    if (!isForUs(request) || !hasToken(request, token)) return void socket.end('HTTP/1.1 401 Unauthorized\r\n\r\n');
    relays.add(socket);
    socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: mcp-stdio\r\n\r\n');
    const served = serveStdio(() => mcpServer(offered), { transport: new StdioServerTransport(socket, socket) });
    socket.on('end', () => socket.destroy());
    socket.on('close', () => {
      relays.delete(socket);
      void served.close();
    });
  });
  const port = await listenAsOwn(server, wanted);
  return {
    port,
    token,
    url: `http://127.0.0.1:${port}/mcp`,
    close: () => {
      server.close().closeAllConnections();
      for (const socket of relays) socket.destroy();
    },
  };
}
