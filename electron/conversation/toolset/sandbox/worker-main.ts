// The built-in subagent. It is bundled whole and runs inside the sandbox, where the tap is its only model.

import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { isStepCount, type ModelMessage, pruneMessages, streamText, tool } from 'ai';
import { messageOf, Problem } from '../../../../shared/problem.ts';
import { draw } from '../../../context/fences.ts';
import { newNonce } from '../../../guard/scan/sanitize.ts';
import { connect, type ModelChoice, PROVIDER_OPTIONS } from '../../../models/connect.ts';
import { Workspace } from '../../../sandbox/workspace.ts';
import { pageBudgetOf } from '../../../tools/offer.ts';
import { fileOperations } from '../../../tools/sandbox/file-operations.ts';
import { abridge, SHELL, SHELL_SECONDS } from '../../../tools/sandbox/programs.ts';
import { shellLine } from './subagent.ts';

const MAX_STEPS = 100;

type Output = { note?: string; text?: string };

/** Its output goes to a file, since a pipe would stay open for as long as a server that it started. */
async function runShell(line: string, seconds: number, budget: number): Promise<Output> {
  const path = join(homedir(), `${randomBytes(8).toString('hex')}.out`);
  const file = openSync(path, 'w');
  const [program = '', ...args] = shellLine(line);
  const child = spawn(program, args, { stdio: ['ignore', file, file], timeout: seconds * 1000, killSignal: 'SIGKILL' });
  closeSync(file);
  const [status] = await once(child, 'exit');
  const note = status === null ? 'The command was ended.' : `The command exited with status ${status}.`;
  return { note, text: abridge(readFileSync(path, 'utf8'), budget) };
}

async function resultOf(name: string, work: Promise<Output>): Promise<string> {
  const { note = '', text } = await work.catch(
    (error): Output => (error instanceof Problem ? { note: error.message } : { text: messageOf(error) }),
  );
  if (!text) return note;
  const nonce = newNonce();
  const { before, after } = draw(
    { zone: 'untrusted', source: { kind: 'tool', name }, text, marks: [], nonce },
    'plain',
  );
  return `${note}\n${before}${text}${after}`.trim();
}

async function work(): Promise<string> {
  const model: ModelChoice = JSON.parse(readFileSync(join(homedir(), 'model.json'), 'utf8'));
  const budget = pageBudgetOf(model) / 2;
  const { signal } = new AbortController();
  // No secret is known in here: the tap takes them out of each request.
  const files = { workspace: new Workspace(process.cwd()), redact: (text: string) => text, budget, signal };
  const tools = Object.fromEntries(
    fileOperations.map(({ name, description, input, run }) => [
      name,
      tool({ description, inputSchema: input, execute: (given) => resultOf(name, run(given, files)) }),
    ]),
  );
  const shell = tool({
    description: SHELL.description,
    inputSchema: SHELL.input,
    execute: ({ command, seconds = SHELL_SECONDS }) => resultOf('shell', runShell(command, Math.ceil(seconds), budget)),
  });
  const isLong = (messages: ModelMessage[]): boolean => JSON.stringify(messages).length > model.contextTokens * 2.5;
  const result = streamText({
    model: await connect(model),
    prompt: await text(process.stdin),
    tools: { ...tools, shell },
    toolCallConcurrency: 1,
    providerOptions: PROVIDER_OPTIONS,
    stopWhen: isStepCount(MAX_STEPS),
    prepareStep: ({ messages }) =>
      isLong(messages) ? { messages: pruneMessages({ messages, toolCalls: 'before-last-4-messages' }) } : undefined,
    onError: () => {},
    onWarning: () => {},
  });
  for await (const part of result.stream) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'tool-call') console.error(`> ${part.toolName} ${JSON.stringify(part.input)}`);
  }
  if ((await result.finishReason) === 'tool-calls') throw new Problem(`It reached its limit of ${MAX_STEPS} steps.`);
  return (await result.finalStep).text;
}

work().then(
  (answer) => process.stdout.write(answer, () => process.exit(0)),
  (error) => process.stderr.write(`${messageOf(error)}\n`, () => process.exit(1)),
);
