import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { type CallToolResult, createMcpHandler, Server } from '@modelcontextprotocol/server';
import { version } from '../../package.json';
import { drawnText } from '../../shared/message.ts';
import { ToolCall } from '../../shared/reply.ts';
import { listenAsOwn } from '../egress/listen.ts';
import type { ClientConversation } from '../workbench/client-conversation.ts';
import type { Served } from './app-server.ts';
import { hasToken, isForUs, newToken } from './loopback-access.ts';

/** The low-level server, so that every call reaches the runner and the log, wrong ones too. */
export function mcpServer(conversation: ClientConversation): Server {
  const instructions = conversation
    .setup()
    .system.map(({ text }) => text)
    .join('\n\n');
  const server = new Server({ name: 'chaperone', version }, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler('tools/list', () => ({
    tools: conversation.setup().tools.map(({ name, description, schema }) => ({
      name,
      description,
      inputSchema: { ...schema, type: 'object' },
    })),
  }));
  server.setRequestHandler('tools/call', async ({ params }, context): Promise<CallToolResult> => {
    const input = ToolCall.shape.input.parse(params.arguments ?? {});
    const { parts, image, isError } = await conversation.call(params.name, input, context.mcpReq.signal);
    const content: CallToolResult['content'] = [{ type: 'text', text: drawnText(parts) }];
    if (image) content.push({ type: 'image', mimeType: image.mediaType, data: image.bytes.toString('base64') });
    return { content, isError };
  });
  return server;
}

export async function serveMcpOverHttp(
  conversation: ClientConversation,
  port: number,
  chosenToken?: string,
): Promise<Served> {
  const token = chosenToken || newToken();
  const handle = toNodeHandler(createMcpHandler(() => mcpServer(conversation)));
  const server = createServer((request, response) => {
    if (!isForUs(request)) response.writeHead(403).end('This server answers no web page.');
    else if (!hasToken(request, token)) response.writeHead(401).end('Give the token that `chaperone mcp` printed.');
    else void handle(request, response);
  });
  return {
    url: `http://127.0.0.1:${await listenAsOwn(server, port)}/mcp?token=${encodeURIComponent(token)}`,
    close: () => server.close().closeAllConnections(),
  };
}
