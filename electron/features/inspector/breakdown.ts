import type { Breakdown, MapCell, Share, ShareKind } from '../../../shared/api/analysis.ts';
import type { ToolDefinition } from '../../../shared/events/reply.ts';
import { tokensOfTools } from '../../context/tokens.ts';
import { type Digest, isSummary } from './digest.ts';

const LABELS: Record<ShareKind, string> = {
  system: 'System prompt',
  definitions: 'Tool definitions',
  user: 'User messages',
  summary: 'Summaries',
  model: 'Replies and calls',
  results: 'Tool results',
  other: 'Other text',
  unlogged: 'Not in the log',
};
const MAX_LISTED = 50;
const LEAST_REPEAT = 50;
/** Up to here, a provider's count can differ from ours by its tokenizer alone. */
const ESTIMATE_ERROR = 1.3;
const MAX_CELLS = 300;

const sum = (some: readonly { tokens: number }[]): number => some.reduce((total, { tokens }) => total + tokens, 0);
const largestFirst = <Item extends Share>(shares: Item[]): Item[] => shares.sort((a, b) => b.tokens - a.tokens);
const shareOf = (label: string, messages: Digest[]): Share => ({
  label,
  tokens: sum(messages),
  seqs: messages.map(({ seq }) => seq),
});

function sharesBy(messages: readonly Digest[], labelOf: (message: Digest) => string | undefined): Share[] {
  const shares = [...Map.groupBy(messages, labelOf)].flatMap(([label, some]) => (label ? shareOf(label, some) : []));
  return largestFirst(shares);
}

function kindOf(message: Digest): ShareKind {
  if (isSummary(message)) return 'summary';
  if (message.role === 'system') return 'system';
  if (message.role === 'assistant') return 'model';
  if (message.call || message.role === 'tool') return 'results';
  return message.isTurn ? 'user' : 'other';
}

/** Beside its tools' results, an agent adds files, reminders and the output of hooks by itself. */
function originOf({ call, file, source }: Digest): string {
  if (call?.tool) return call.tool;
  if (file) return 'Attached files';
  return call || !source || source === 'tool' ? 'Unnamed tool' : `Attached ${source}`;
}

/** Agents' logs often lack the system prompt and the tools, which then show only in the provider's count. */
function unloggedIn(prompt: readonly Digest[], toolTokens: number): number {
  const at = prompt.findLastIndex(({ usage, compaction }) => usage?.input || compaction);
  const [reported, estimated] = [prompt[at]?.usage?.input ?? 0, toolTokens + sum(prompt.slice(0, Math.max(0, at)))];
  return reported > estimated * ESTIMATE_ERROR ? reported - estimated : 0;
}

/** What a prompt is made of. `all` is the whole conversation, which says what was called. */
export function breakdownOf(prompt: readonly Digest[], tools: ToolDefinition[], all: readonly Digest[]): Breakdown {
  const calls = new Map(all.flatMap(({ calls }) => calls.map((call) => [call.id, call])));
  const called = new Set(all.flatMap(({ calls, call }) => [call?.tool, ...calls.map(({ tool }) => tool)]));
  const definitions = tools.map((tool) => ({
    label: tool.name,
    tokens: tokensOfTools([tool]),
    seqs: [],
    isNeverCalled: !called.has(tool.name),
  }));
  // Counted as one, as the request's total is: each by itself is rounded up.
  const toolTokens = tokensOfTools(tools);
  const groups = [
    ...[...Map.groupBy(prompt, kindOf)].map(([kind, messages]) => ({
      kind,
      ...shareOf(LABELS[kind], messages),
      items: kind === 'results' ? sharesBy(messages, originOf) : [],
    })),
    ...(['definitions', 'unlogged'] as const).map((kind) => ({
      kind,
      label: LABELS[kind],
      tokens: kind === 'definitions' ? toolTokens : unloggedIn(prompt, toolTokens),
      seqs: [],
      items: kind === 'definitions' ? largestFirst(definitions) : [],
    })),
  ].filter(({ tokens }) => tokens > 0);
  const fileOf = ({ file, call, calls: made }: Digest): string | undefined =>
    (call && calls.get(call.id)?.file) ?? file ?? (made.length === 1 ? made[0]?.file : undefined);
  const repeats = [...Map.groupBy(prompt, ({ hash }) => hash).values()].flatMap(([first, ...copies]) =>
    first && copies.length > 0 && first.tokens >= LEAST_REPEAT
      ? { ...shareOf(fileOf(first) ?? first.gist, [first, ...copies]), tokens: sum(copies) }
      : [],
  );
  return {
    tokens: sum(groups),
    groups: largestFirst(groups),
    files: sharesBy(prompt, fileOf).slice(0, MAX_LISTED),
    repeats: largestFirst(repeats).slice(0, MAX_LISTED),
  };
}

const GRAVEST_FIRST = ['rule', 'flaw', 'secret', 'rewrite', 'unchecked', 'hidden', 'cut'] as const;

/** Each cell has the zone of its largest message and the gravest of its marks. */
export function minimapOf(messages: readonly Digest[]): MapCell[] {
  const size = Math.ceil(messages.length / MAX_CELLS) || 1;
  return Array.from({ length: Math.ceil(messages.length / size) }, (_, index) => {
    const run = messages.slice(index * size, (index + 1) * size);
    const kinds = new Set<string>(run.flatMap(({ marks }) => marks.map(({ kind }) => kind)));
    if (run.some(({ cut, compaction }) => cut ?? compaction)) kinds.add('cut');
    if (run.some(({ flaws, isError }) => isError || flaws?.some(({ kind }) => kind !== 'unfenced-output')))
      kinds.add('flaw');
    const { zone } = run.reduce((largest, message) => (message.tokens > largest.tokens ? message : largest));
    return { position: index * size, zone, mark: GRAVEST_FIRST.find((kind) => kinds.has(kind)) };
  });
}
