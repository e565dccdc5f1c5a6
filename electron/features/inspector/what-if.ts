import { jsonSchema, streamText, tool } from 'ai';
import type { WhatIf, WhatIfReply } from '../../../shared/api/inspector.ts';
import { drawnText, type MessagePart } from '../../../shared/events/message.ts';
import { type ReplyPart, ToolCall } from '../../../shared/events/reply.ts';
import { BadInput, Problem } from '../../../shared/problem.ts';
import { toPrompt } from '../../context/model-messages.ts';
import type { Sheet } from '../../context/sheet.ts';
import { type Entry, sentTextOf } from '../../context/sheet-row.ts';
import type { Workbench } from '../../conversation/registry.ts';
import { connect, type ModelChoice, PROVIDER_OPTIONS } from '../../models/connect.ts';
import { explainFailure } from '../../models/explain-failure.ts';
import type { Inspection } from './inspection.ts';
import { revise } from './revise.ts';

const MAX_MESSAGES = 5000;

/** Takes a call and its result out together, since a provider refuses one without the other. */
function paired(entries: Entry[]): Entry[] {
  const made = new Set(entries.flatMap(({ parts }) => parts.flatMap((part) => (part.type === 'call' ? part.id : []))));
  const answered = new Set(entries.flatMap(({ call }) => call?.id ?? []));
  return entries
    .filter(({ role, call }) => role !== 'tool' || !call || made.has(call.id))
    .map((entry) => ({ ...entry, parts: entry.parts.filter((part) => part.type !== 'call' || answered.has(part.id)) }))
    .filter(({ parts, role }) => parts.length > 0 || role === 'tool');
}

/** Other agents' messages hold what ours never do: several system messages, and passages of the model. */
function inOurShape(entries: Entry[]): Entry[] {
  const system: Entry = {
    role: 'system',
    seq: 0,
    parts: entries.flatMap(({ role, parts }) => (role === 'system' ? parts : [])),
  };
  const asText = (part: MessagePart): MessagePart =>
    part.type === 'passage' ? { type: 'text', text: drawnText([part]) } : part;
  const rest = entries.flatMap((entry): Entry[] =>
    entry.role === 'system' ? [] : [entry.role === 'unknown' ? { ...entry, role: 'user' } : entry],
  );
  return [
    system,
    ...rest.map((entry) => (entry.role === 'assistant' ? { ...entry, parts: entry.parts.map(asText) } : entry)),
  ];
}

async function ask(
  workbench: Workbench,
  id: string,
  sheet: Sheet,
  entries: Entry[],
  choice: ModelChoice,
  signal: AbortSignal,
): Promise<Omit<WhatIfReply, 'before'>> {
  const { store } = workbench.services;
  const started = Date.now();
  const stallMs = workbench.services.settings().stallSeconds * 1000;
  const seen = entries.map((entry) => ({
    ...entry,
    parts: entry.parts.filter(({ type }) => choice.vision || type !== 'image'),
  }));
  // No tool has an `execute`, so none can run.
  const tools = sheet.outline.tools.map(({ name, description, schema }) => [
    name,
    tool({ description, inputSchema: jsonSchema(schema) }),
  ]);
  const [system, ...messages] = toPrompt(inOurShape(paired(seen)), (hash) => store.records.blobs(id).get(hash));
  if (messages.length === 0) throw new BadInput('No message is left to send.');
  const result = streamText({
    model: await connect(choice),
    instructions: system?.role === 'system' && system.content ? system : undefined,
    messages,
    tools: Object.fromEntries(tools),
    providerOptions: PROVIDER_OPTIONS,
    maxRetries: 0,
    abortSignal: signal,
    timeout: { firstChunkMs: stallMs, chunkMs: stallMs },
    onError: () => {},
  });
  for await (const part of result.stream) if (part.type === 'error') throw part.error;
  const parts = (await result.content).flatMap((part): ReplyPart[] => {
    if (part.type === 'text' || part.type === 'reasoning') return [{ type: part.type, text: part.text }];
    if (part.type !== 'tool-call') return [];
    return [
      {
        type: 'call',
        id: part.toolCallId,
        tool: part.toolName,
        input: ToolCall.shape.input.safeParse(part.input).data ?? {},
      },
    ];
  });
  const { inputTokens: input, outputTokens: output } = await result.usage;
  return { now: parts.map(sentTextOf).join('\n'), usage: { input, output }, ms: Date.now() - started };
}

const wordsOfUser = (text: string): Entry => ({
  role: 'user',
  seq: 0,
  parts: [
    {
      type: 'passage',
      before: '',
      after: '',
      passage: { zone: 'user', source: { kind: 'user', name: 'user' }, text, marks: [] },
    },
  ],
});

/** Asks a step again with changes. Nothing is logged. */
export async function whatIf(
  workbench: Workbench,
  inspection: Inspection,
  change: WhatIf,
  signal: AbortSignal,
): Promise<WhatIfReply> {
  const { id } = change;
  const { services } = workbench;
  const [sheet, { positions, reply: replyAt }] = [inspection.sheet(change), await inspection.prompt(change)];
  if (positions.length > MAX_MESSAGES) throw new BadInput(`A what-if takes up to ${MAX_MESSAGES} messages.`);
  const choice = workbench.services.modelNamed(change.model);
  const secrets = services.secrets(id);
  const kept = positions.filter((position) => !change.omitted.includes(position));
  const sent = new Map(
    kept.flatMap((position) => sheet.slice(position, position + 1).map((entry) => [position, entry])),
  );
  const before = sheet
    .slice(replyAt, sheet.outline.count)
    .flatMap(({ role, parts }) => (role === 'assistant' ? parts.map(sentTextOf) : []));
  try {
    const changes = { ...change, isForeign: inspection.isForeign(change) };
    const entries = await revise(sent, changes, services.ruleBook.state().policy, secrets);
    if (change.putBack?.trim()) entries.unshift(wordsOfUser(secrets.redact(change.putBack)));
    const reply = await ask(workbench, id, sheet, entries, choice, signal);
    return { ...reply, now: secrets.redact(reply.now), before: before.join('\n') };
  } catch (error) {
    throw new Problem(
      signal.aborted ? 'The what-if was cancelled.' : explainFailure(error, choice, (text) => secrets.redact(text)),
    );
  }
}
