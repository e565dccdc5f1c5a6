import { homedir } from 'node:os';
import { join } from 'node:path';
import type { McpServer } from '@agentclientprotocol/sdk';
import { networkUnder } from '../../../egress/system-network.ts';
import type { Secrets } from '../../../guard/secrets/secrets.ts';
import type { ModelChoice } from '../../../models/connect.ts';
import { type Launched, launch } from '../../../sandbox/launch.ts';
import { ownNode } from '../../../sandbox/own-node.ts';
import { openTap } from '../../../services/model-proxy/open-tap.ts';
import type { Services } from '../../../services/services.ts';
import { tapVariables } from '../../toolset/sandbox/subagent.ts';
import { type ServedTools, serveMcpOverHttp } from '../mcp/mcp-server.ts';
import type { OfferedTools } from '../mcp/offered-tools.ts';
import { SERVER_NAME } from './our-calls.ts';
import relayCode from './relay-main.ts?worker-script';
import type { Terms } from './saved-agents.ts';

const OUTPUT_BYTES = 256 * 2 ** 20;
const RELAY = '.chaperone-mcp.cjs';
const TAP_WORD = /\{\{(url|token|model)\}\}/g;
/** What an agent outside the sandbox needs in order to find its programs, its sign-in and the network. */
const USERS_VARIABLES = /^(PATH|USER|LOGNAME|SHELL|USERPROFILE|(LOCAL)?APPDATA|XDG_\w+|(HTTPS?|NO)_PROXY)$/i;

/** What an agent's process is wired to. */
export interface Wiring {
  services: Services;
  secrets: Secrets;
  /** The id of the conversation under which the lent model's requests are logged. */
  conversation?: string;
  tools: OfferedTools;
  /** Holds a request to the lent model, or refuses it. */
  mayCallModel(): Promise<void>;
  onRefused(endpoint: string, reason: string): void;
}

export interface AgentProcess extends Launched {
  /** Our MCP server, for an agent that can reach one over HTTP or for one that cannot. */
  server(overHttp: boolean): McpServer;
}

function variablesOf({ agent, keys }: Terms, tap?: ModelChoice): Record<string, string> {
  const words: Record<string, string | undefined> = { url: tap?.baseUrl, token: tap?.key, model: tap?.model };
  const plain = Object.entries(agent.variables)
    .filter(([, value]) => tap || !value.match(TAP_WORD))
    .map(([name, value]) => [name, value.replace(TAP_WORD, (_whole, word: string) => words[word] ?? '')]);
  const users = Object.entries(process.env).filter(([name]) => USERS_VARIABLES.test(name));
  return {
    ...(agent.unconfined && { ...Object.fromEntries(users), HOME: homedir() }),
    ...(tap && tapVariables(tap)),
    ...Object.fromEntries(plain),
    ...keys,
  };
}

function serverOf({ url, token }: ServedTools, home: string, overHttp: boolean): McpServer {
  if (overHttp)
    return { type: 'http', name: SERVER_NAME, url, headers: [{ name: 'Authorization', value: `Bearer ${token}` }] };
  const variables = { CHAPERONE_MCP_URL: url, CHAPERONE_MCP_TOKEN: token };
  const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
  return { name: SERVER_NAME, command: ownNode(), args: [join(home, RELAY)], env };
}

/** Starts an agent with an MCP server and a tap of its own, which are shut before `ended` resolves. */
export async function startAgent(terms: Terms, wiring: Wiring, onModelCall: () => void): Promise<AgentProcess> {
  const { agent, lent } = terms;
  const { services, secrets, conversation, onRefused } = wiring;
  const endpoints: { port: number; token: string; close(): unknown }[] = [];
  const shut = (): Promise<unknown> => Promise.allSettled(endpoints.map((endpoint) => endpoint.close()));
  try {
    const served = await serveMcpOverHttp(wiring.tools);
    endpoints.push(served);
    const tap =
      lent &&
      (await openTap(services, {
        upstream: () => lent,
        ready: wiring.mayCallModel,
        secrets,
        parent: conversation ? { conversation, call: '' } : undefined,
        onChange: onModelCall,
      }));
    if (tap) endpoints.push(tap);
    for (const { token } of endpoints) secrets.learn(token);
    const ports = endpoints.map(({ port }) => port);
    const policy = networkUnder(services.settings());
    // It gets no workspace: our file tools are its way there, so that secrets stay redacted and read mode holds.
    const running = await launch({
      command: agent.command,
      dataFolder: services.home,
      variables: variablesOf(terms, tap && { ...lent, baseUrl: tap.baseUrl, key: tap.token }),
      files: { [RELAY]: relayCode },
      outputBytes: OUTPUT_BYTES,
      ...(agent.unconfined
        ? { unconfined: true }
        : { readable: agent.readable, network: { policy, origins: () => agent.origins, ports, onRefused } }),
    });
    const ended = running.ended.finally(shut);
    return {
      ...running,
      ended,
      stop: () => running.stop().then(() => ended),
      server: (overHttp) => serverOf(served, running.home, overHttp),
    };
  } catch (error) {
    await shut();
    throw error;
  }
}
