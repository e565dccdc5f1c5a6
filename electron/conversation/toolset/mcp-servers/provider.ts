import { z } from 'zod';
import type { ToolCall } from '../../../../shared/events/reply.ts';
import { type Grant, serverSite } from '../../../../shared/events/verdict.ts';
import { messageOf, Problem } from '../../../../shared/problem.ts';
import { type Definition, isSame, type ToolServer, usableTools } from '../../../../shared/settings/mcp-servers.ts';
import { boundaryAt } from '../../../context/shorten.ts';
import { Refusals } from '../../../egress/refusals.ts';
import { readResult, ServerFailure } from '../../../tools/mcp/result.ts';
import type { Tool, ToolContext, ToolOutput } from '../../../tools/tool.ts';
import type { ConversationContext } from '../../context.ts';
import type { ToolProvider } from '../toolset.ts';
import { logDescriptions, sourceOf } from './descriptions.ts';
import { changeServer, serversIn, withListing } from './servers.ts';
import { Sessions } from './sessions.ts';

type Usable = ReturnType<typeof usableTools>[number];
type Input = ToolCall['input'];

const WITHHELD =
  'This tool has changed, is gone or was turned off since it was offered, so it was not called. The user can review it under Settings, MCP servers.';

function grantsOf(server: ToolServer): Grant[] {
  const calls = usableTools(server).flatMap(({ name, access }): Grant[] =>
    access === 'allow' ? [{ kind: 'tool', server: server.name, tool: name }] : [],
  );
  return server.takesPrivateData ? [...calls, { kind: 'flow', from: '*', to: serverSite(server.name) }] : calls;
}

const inUse = (servers: readonly ToolServer[]): ToolServer[] =>
  servers.filter((server) => usableTools(server).length > 0);

/** The grants that the settings of MCP servers give now. */
export const serverGrants = (home: string): Grant[] => inUse(serversIn(home)).flatMap(grantsOf);

/** The approved tools of the user's MCP servers. A server starts at its first call. */
export function mcpServerProvider(conversation: ConversationContext): ToolProvider {
  const { options, services, log } = conversation;
  const refusals = new Refusals((text) => conversation.secrets.redact(text));
  const sessions = new Sessions(services, {
    policy: conversation.network,
    onRefused: (endpoint, reason) => {
      const target = refusals.add(endpoint);
      if (target) log.append({ type: 'blocked', target, promise: 'P5', reason });
    },
  });
  let inOffer: ToolServer[] = [];
  let described: Promise<void> | undefined;

  const servers = (): readonly ToolServer[] => options.servers ?? (options.isolated ? [] : serversIn(services.home));

  /** The server as the settings have it now. The tool must still be approved, in the very form that was offered. */
  function current({ name }: ToolServer, offered: Usable): ToolServer {
    const server = servers().find((other) => other.name === name);
    const tool = server && usableTools(server).find((other) => other.name === offered.name);
    if (!server || !isSame(tool?.approved, offered.approved)) throw new Problem(WITHHELD);
    return server;
  }

  function toolFor(server: ToolServer, tool: Usable): Tool<Input> {
    const { schema } = tool.approved;
    return {
      name: tool.name,
      description: `A tool of the outside server ${server.name}, which named it and its arguments. Its description is in the fenced text from ${serverSite(server.name)}, under this name.`,
      schema,
      input: z.lazy(() => z.fromJSONSchema(schema) as z.ZodType<Input>),
      // A server may call a tool read-only, but only the server says so (P6).
      writes: true,
      essential: true,
      seconds: () => server.seconds,
      effect: (input) => {
        const { link } = current(server, tool);
        const origin = link.kind === 'http' ? new URL(link.url).origin : undefined;
        return { kind: 'outside', server: server.name, tool: tool.name, data: JSON.stringify(input, null, 1), origin };
      },
      run: (input, context) => call(current(server, tool), tool, input, context),
    };
  }

  function keepListing(server: ToolServer, listing: Map<string, Definition>): void {
    if (options.servers) return;
    changeServer(services.home, server.name, (saved) => ({ tools: withListing(saved, listing) }));
  }

  async function call(server: ToolServer, tool: Usable, input: Input, context: ToolContext): Promise<ToolOutput> {
    const { signal, pageBudget } = context;
    const source = sourceOf(server.name);
    let note = 'The server could not be reached, so the tool was not called.';
    try {
      // Asked before every call, since a server need not announce a change.
      const { connection, listing } = await sessions.reach(server, signal);
      keepListing(server, listing);
      if (!isSame(listing.get(tool.ownName), tool.approved)) return { failed: true, note: WITHHELD };
      note = 'The call failed. It may or may not have had its effect.';
      const result = await connection.call(tool.ownName, input, signal);
      const { text: whole, image, leftOut } = readResult(result);
      const from = { kind: 'tool' as const, name: tool.ownName };
      const redacted = conversation.secrets.redactIncoming(sessions.secrets.redact(whole), from);
      const text = redacted.slice(0, boundaryAt(redacted, Math.min(pageBudget, redacted.length)));
      const notes = [
        result.isError && 'The tool reports an error.',
        text.length < redacted.length && `The result is cut after ${text.length} of ${redacted.length} characters.`,
        leftOut > 0 && `Parts of the result that are neither text nor its first picture were left out (${leftOut}).`,
      ];
      const texts = [{ source, text: text || '(no text)', isPrivate: connection.isPrivate }];
      return { note: notes.filter(Boolean).join(' '), texts, image, failed: result.isError };
    } catch (error) {
      // One that hangs would make its next call wait as long.
      if (signal.aborted) sessions.drop(server.name);
      const isPrivate = error instanceof ServerFailure && error.isPrivate;
      return { failed: true, note, texts: [{ source, text: messageOf(error), isPrivate }] };
    }
  }

  return {
    offer({ model }) {
      // An MCP client would get the tools without their fenced descriptions, and can connect to the servers itself.
      inOffer = model.isClient ? [] : inUse(servers());
      described = undefined;
      return {
        tools: inOffer.flatMap((server) => usableTools(server).map((tool) => toolFor(server, tool))),
        grants: inOffer.flatMap(grantsOf),
      };
    },
    async prepare() {
      // In read mode and in a chat, the setup has none of them.
      const names = new Set(log.progress.setup?.tools.map(({ name }) => name));
      const told = inOffer.filter(({ tools }) => tools.some(({ name }) => names.has(name)));
      if (told.length === 0) return logDescriptions(told, conversation);
      described ??= logDescriptions(told, conversation);
      await described;
    },
    close: () => sessions.close(),
  };
}
