import type { Command } from 'commander';
import { type GuardFlags, portNumber, withGuardFlags } from '../flags.ts';
import { interruption } from '../interruption.ts';

export function register(program: Command): void {
  withGuardFlags(program.command('mcp').description('serve the guarded browser tools to an MCP client, over stdio'))
    .option('--http', 'serve over streamable HTTP instead, and print the address with its token')
    .option('--port <n>', 'the port for --http (default: a free one)', portNumber)
    .action(async ({ http, port, ...flags }: GuardFlags & { http?: boolean; port?: number }) => {
      const options = (await import('../read-flags.ts')).guardOptionsOf(flags);
      const { Workbench } = await import('../../conversation/registry.ts');
      const { ClientConversation } = await import('../../conversation/drivers/mcp-client.ts');
      const { mcpServer, serveMcpOverHttp } = await import('../../conversation/drivers/mcp/mcp-server.ts');
      const ending = interruption();
      const workbench = new Workbench('command');
      const conversation = new ClientConversation(workbench.services, options);
      try {
        if (http || port !== undefined) {
          const { url, token, close } = await serveMcpOverHttp(conversation, port, process.env.CHAPERONE_MCP_TOKEN);
          console.log(`${url}?token=${encodeURIComponent(token)}`);
          await ending;
          close();
        } else {
          const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
          const server = serveStdio(() => mcpServer(conversation));
          await Promise.race([ending, new Promise((resolve) => process.stdin.on('end', resolve).on('close', resolve))]);
          await server.close();
        }
      } finally {
        await conversation.close().finally(() => workbench.close());
      }
    });
}
