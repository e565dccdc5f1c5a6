import type { Message, MessagePart } from '../../shared/events/message.ts';
import { type Passage, type Source, sentText } from '../../shared/events/passage.ts';
import { newNonce } from '../guard/scan/sanitize.ts';
import { estimateTokens } from './estimate.ts';
import { boundaryAt } from './shorten.ts';

function lineOf(part: MessagePart): string[] {
  if (part.type === 'call') return [`Agent calls ${part.tool} ${JSON.stringify(part.input)}`];
  if (part.type === 'text') return [`Agent: ${part.text}`];
  if (part.type !== 'passage') return [];
  const { zone, source } = part.passage;
  const speaker = { user: 'User', system: 'App', model: 'Agent', untrusted: `From ${source.name}` }[zone];
  return [`${speaker}: ${sentText(part.passage)}`];
}

/** The outside sources of these messages, through any summaries among them. */
export function sourcesOf(messages: readonly Message[]): Source[] {
  const sources = messages
    .flatMap(({ parts }) => parts)
    .flatMap((part) =>
      part.type === 'passage' && part.passage.zone === 'untrusted'
        ? (part.passage.derivedFrom ?? part.passage.source)
        : [],
    );
  return [...new Map(sources.map((source) => [`${source.kind} ${source.name}`, source])).values()];
}

/**
 * Messages as one text for the helper model, within a number of tokens: the longest lines are cut first. All of it is
 * untrusted, the agent's words too, since a page may have dictated them.
 */
export function transcriptOf(messages: readonly Message[], tokens: number): Passage {
  const lines = messages.flatMap(({ parts }) => parts.flatMap(lineOf));
  let text = lines.join('\n');
  for (let longest = tokens * 4; estimateTokens(text) > tokens && longest >= 1; longest = Math.floor(longest * 0.7)) {
    text = lines
      .map((line) => (line.length > longest ? `${line.slice(0, boundaryAt(line, longest))}…` : line))
      .join('\n');
  }
  const source = { kind: 'app' as const, name: 'transcript' };
  return { zone: 'untrusted', source, derivedFrom: sourcesOf(messages), text, marks: [], nonce: newNonce() };
}
