import type { LanguageModelV4Prompt, LanguageModelV4ToolResultOutput as Output } from '@ai-sdk/provider';
import type { Mode } from '../../../shared/events/effect.ts';
import { type EventBody, type EventOf, isEvent, type LogEvent } from '../../../shared/events/events.ts';
import { type Source, sentText, type Zone } from '../../../shared/events/passage.ts';
import type { Grant } from '../../../shared/events/verdict.ts';
import { type Cut, cutsIn, withCuts } from '../diagnosis/cuts.ts';
import { linksIn } from '../diagnosis/trace.ts';
import { TaintState } from '../policy/taint-state.ts';
import { ownWords, type Screen, sanitize } from '../scan/sanitize.ts';
import { Secrets } from '../secrets/secrets.ts';

type Part = Exclude<LanguageModelV4Prompt[number]['content'], string>[number];

function textOf(output: Output): string | undefined {
  if (output.type === 'execution-denied') return undefined;
  if (output.type === 'content')
    return output.value.flatMap((item) => (item.type === 'text' ? item.text : [])).join('\n');
  return typeof output.value === 'string' ? output.value : JSON.stringify(output.value, null, 1);
}

function withText(output: Output, text: string): Output {
  if (output.type !== 'content') return { type: output.type.startsWith('error') ? 'error-text' : 'text', value: text };
  return { ...output, value: [{ type: 'text', text }, ...output.value.filter(({ type }) => type !== 'text')] };
}

export interface MemoryLogOptions {
  mode: Mode;
  grants: Grant[];
  screen: Screen;
  originOf(call: string, tool: string): { source: Source; privateAs?: string; isPage: boolean };
}

/** Another agent's conversation, kept as the log that the gate and diagnosis read. */
export class MemoryLog {
  readonly events: LogEvent[] = [];
  readonly taint = new TaintState();
  readonly secrets = new Secrets();
  readonly #options: MemoryLogOptions;
  readonly #said = new Set<string>();

  constructor(options: MemoryLogOptions) {
    this.#options = options;
  }

  append<Body extends EventBody>(body: Body): EventOf<Body['type']> {
    const event: LogEvent = { ...body, seq: this.events.length + 1, time: Date.now() };
    this.events.push(event);
    this.taint.take(event);
    return event as EventOf<Body['type']>;
  }

  /** Logs what is new in a prompt. What the agent prunes later stays seen (P3). */
  async take(prompt: LanguageModelV4Prompt): Promise<void> {
    if (this.events.length === 0) {
      const { mode, grants } = this.#options;
      const system = prompt.flatMap(({ role, content }) =>
        role === 'system' ? ownWords('instructions', content) : [],
      );
      const model = { name: '', contextTokens: 0, vision: false, textTools: false, scripted: false };
      this.append({
        type: 'setup',
        mode,
        model,
        system,
        tools: [],
        fence: 'none',
        promptVersion: 0,
        grants,
        blockedSites: [],
      });
    }
    for (const { role, content } of prompt) {
      if (role === 'user') await this.#takeMessage(content);
      else if (role !== 'system') for (const part of content) await this.#takeResult(part);
    }
  }

  /** The prompt with its tool results as the rules and the cuts leave them. */
  cleaned(prompt: LanguageModelV4Prompt, more: Cut[] = []): LanguageModelV4Prompt {
    const cuts = [...cutsIn(this.events), ...more];
    const clean = (part: Part): Part => {
      const result = part.type === 'tool-result' && this.#resultOf(part.toolCallId, part.output);
      const passage = result ? result.passages[0] : undefined;
      if (!result || !passage) return part;
      const sent = sentText(withCuts(passage, result.seq, 0, cuts));
      return sent === passage.text ? part : { ...part, output: withText(part.output, sent) };
    };
    return prompt.map((message) =>
      message.role === 'system' ? message : { ...message, content: message.content.map(clean) },
    ) as LanguageModelV4Prompt;
  }

  /** By its text too, since some servers give every call the same id. */
  #resultOf(call: string, output: Output): EventOf<'result'> | undefined {
    const text = textOf(output)?.toWellFormed();
    return this.events.filter(isEvent('result')).find((it) => it.call === call && it.passages[0]?.text === text);
  }

  #sanitize(zone: Zone, source: Source, text: string): ReturnType<typeof sanitize> {
    return sanitize({ zone, source, text }, this.secrets, this.#options.screen);
  }

  async #takeMessage(content: Part[]): Promise<void> {
    const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
    const names = content.flatMap((part) => (part.type === 'file' ? (part.filename ?? 'a file') : []));
    const key = JSON.stringify([text, names]);
    if (this.#said.has(key)) return;
    const passage = await this.#sanitize('user', { kind: 'user', name: 'message' }, text);
    const attachments = await Promise.all(
      names.map((name) => this.#sanitize('untrusted', { kind: 'file', name }, name)),
    );
    this.append({ type: 'message', passage, attachments });
    this.#said.add(key);
  }

  async #takeResult(part: Part): Promise<void> {
    if (part.type !== 'tool-result') return;
    const text = textOf(part.output);
    if (text === undefined || this.#resultOf(part.toolCallId, part.output)) return;
    const { source, privateAs, isPage } = this.#options.originOf(part.toolCallId, part.toolName);
    if (privateAs) this.append({ type: 'private-seen', source: privateAs });
    // Any other tool may only be repeating what the model wrote.
    const links = isPage ? linksIn(text).map(({ href }) => href) : [];
    const passages = [await this.#sanitize('untrusted', source, text)];
    this.append({ type: 'result', call: part.toolCallId, status: 'ok', passages, links, ms: 0 });
  }
}
