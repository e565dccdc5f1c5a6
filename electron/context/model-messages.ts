import type { LanguageModelV4FilePart, LanguageModelV4Message, LanguageModelV4Prompt } from '@ai-sdk/provider';
import { drawnText, type Message, type MessagePart } from '../../shared/events/message.ts';

/** OpenAI's own types require it. */
const DETAIL = { openai: { imageDetail: 'auto' } };

type AssistantContent = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'];

function assistantContent(part: MessagePart): AssistantContent {
  if (part.type === 'call') {
    const { id: toolCallId, tool: toolName, input, providerOptions } = part;
    return [{ type: 'tool-call', toolCallId, toolName, input, providerOptions }];
  }
  if (part.type !== 'text' && part.type !== 'reasoning') return [];
  const { type, text, providerOptions } = part;
  // Providers refuse an empty text, unless it carries a signature.
  return type === 'text' && !text && !providerOptions ? [] : [{ type, text, providerOptions }];
}

/** The one place where our messages become the SDK's. */
export function toPrompt(messages: readonly Message[], readBlob: (hash: string) => Uint8Array): LanguageModelV4Prompt {
  const prompt: LanguageModelV4Prompt = [];
  const unanswered = new Set<string>();
  const images: LanguageModelV4FilePart[] = [];
  for (const [index, { role, parts, call }] of messages.entries()) {
    const [text, last] = [drawnText(parts), prompt.at(-1)];
    for (const part of parts) {
      if (part.type === 'call') unanswered.add(part.id);
      if (part.type !== 'image') continue;
      const data = { type: 'data' as const, data: readBlob(part.blob) };
      images.push({ type: 'file', mediaType: part.mediaType, data, providerOptions: DETAIL });
    }
    if (role === 'system') prompt.push({ role, content: text });
    else if (role === 'assistant') prompt.push({ role, content: parts.flatMap(assistantContent) });
    else if (role === 'tool' && call) {
      const output = { type: 'text' as const, value: text };
      const result = { type: 'tool-result' as const, toolCallId: call.id, toolName: call.tool, output };
      if (last?.role === 'tool') last.content.push(result);
      else prompt.push({ role, content: [result] });
      unanswered.delete(call.id);
    } else prompt.push({ role: 'user', content: text ? [{ type: 'text', text }] : [] });
    // Chat completions would send an image in a tool result as base64 text. After the results it works everywhere.
    if (images.length > 0 && messages[index + 1]?.role !== 'tool')
      prompt.push({ role: 'user', content: images.splice(0) });
  }
  if (unanswered.size > 0) throw new Error(`The history has no result for the call ${[...unanswered].join(', ')}.`);
  return prompt;
}
