import { validateModelMessages } from 'ai';
import { convertToLanguageModelPrompt } from 'ai/internal';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawnText } from '../../shared/events/message.ts';
import { fitContext } from './fit.ts';
import { historyOf, messagesOf } from './messages.ts';
import { toPrompt } from './model-messages.ts';
import { tokensOfAll } from './tokens.ts';

const TASK = 'Find the cheapest kettle.';
const words = (count, word = 'word ') => word.repeat(count);
const FENCE = /<(untrusted_content|file_content) nonce="([0-9a-f]{16})"[^>]*>.*?<\/\1 nonce="\2">/gs;

/** A conversation that is fitted before each request, as the loop does. */
function conversation({ window, fence = 'plain', expiry = 'batches', summarise, attachment, task = TASK }) {
  const events = [];
  const append = (body) => events[events.push({ ...body, seq: events.length + 1, time: 0 }) - 1];
  const passage = (zone, text, kind = 'site') => ({
    zone,
    text,
    source: { kind, name: 'a' },
    marks: [],
    nonce: events.length.toString(16).padStart(16, '0'),
  });
  const say = (text, file) =>
    append({
      type: 'message',
      passage: passage('user', text),
      attachments: file ? [passage('untrusted', file, 'file')] : [],
    });
  append({
    type: 'setup',
    fence,
    tools: [],
    system: [passage('system', 'Be careful.')],
    model: { contextTokens: window, vision: true },
  });
  say(task, attachment);
  const summaries = [];
  const compact = () =>
    fitContext({
      log: { events, append },
      expiry,
      summarise:
        summarise &&
        (async (_exchanges, _budget, isPartial) => {
          summaries.push(isPartial);
          const text = summarise();
          return text && [passage('untrusted', text)];
        }),
    });
  async function step({ text = '', results = [] }) {
    await compact();
    const request = append({ type: 'request', upTo: events.length });
    const calls = results.map((_, index) => ({
      type: 'call',
      id: `c${request.seq}_${index}`,
      tool: 'read',
      input: {},
    }));
    const parts = [
      { type: 'reasoning', text: 'Hm.' },
      ...(text || calls.length === 0 ? [{ type: 'text', text: text || 'Done.' }] : []),
      ...calls,
    ];
    append({ type: 'reply', request: request.seq, parts, usage: {} });
    for (const [index, { page, image, isPageState }] of results.entries()) {
      append({
        type: 'result',
        call: calls[index].id,
        passages: [passage('untrusted', page)],
        isPageState,
        image: image ? { blob: 'b', mediaType: 'image/png' } : undefined,
      });
    }
  }
  const repeat = async (count, taken) => {
    for (let index = 0; index < count; index++) await step(taken);
    await compact();
  };
  const stages = () => [...new Set(events.flatMap((event) => event.stage ?? []))];
  const sent = () =>
    messagesOf(events)
      .map(({ parts }) => drawnText(parts))
      .join('\n');
  return { events, say, step, compact, repeat, stages, summaries, sent };
}

const page = (count, more) => ({ results: [{ page: words(count), ...more }] });

test.each([
  ['nothing while it fits', [], 3, page(100)],
  ['images', ['images'], 4, page(20, { image: true })],
  ['old calls', ['calls'], 16, page(200)],
  ['old outputs too', ['calls', 'outputs'], 4, page(900)],
  ['a summary at last', ['calls', 'summary'], 16, { ...page(10), text: words(200) }],
])('the cheapest stage that is enough is taken: %s', async (_name, expected, steps, step) => {
  const { repeat, stages } = conversation({ window: 4500, summarise: () => 'In short.' });
  await repeat(steps, step);
  expect(stages()).toEqual(expected);
});

test.each([
  ['fails', () => undefined],
  ['is longer than what it sums up', () => words(9000)],
  ['cannot be had', undefined],
])('the window slides when a summary %s', async (_name, summarise) => {
  const { repeat, stages } = conversation({ window: 4500, summarise });
  await repeat(16, { ...page(10), text: words(200) });
  expect(stages()).toEqual(['calls', 'window']);
});

test('a turn that is cut in half gets a summary of its own, after the message that began it', async () => {
  const { step, say, repeat, summaries, sent } = conversation({ window: 9000, summarise: () => 'In short.' });
  await step({ text: words(1600) });
  say('Now a toaster.');
  await repeat(12, { ...page(10), text: words(440) });
  expect(summaries).toEqual([false, true]);
  expect(sent()).toMatch(/kettle.*In short.*Now a toaster.*In short/s);
});

test('old page states go in batches, or each after its step, and the decisions stay', async () => {
  const count = async (expiry) => {
    const { repeat, events } = conversation({ window: 100_000, expiry });
    await repeat(21, page(500, { isPageState: true }));
    expect(messagesOf(events).filter(({ role }) => role === 'assistant')).toHaveLength(21);
    return events.filter(({ stage }) => stage === 'expiry').length;
  };
  expect([await count('batches'), await count('each-step')]).toEqual([2, 20]);
});

test('a message that is too large loses its image, then its tail at a character boundary, and spares the history', async () => {
  const { step, compact, stages, sent, events } = conversation({ window: 3000 });
  await step({ results: [{ page: 'The first page.' }] });
  await step({ results: [{ page: words(4000, '👩‍👩‍👧'), image: true }] });
  await compact();
  expect(stages()).toEqual(['oversize']);
  expect(sent()).toMatch(/The first page.*it\.\n(👩‍👩‍👧)+\n\[The rest is too long.*A picture was left out/su);
  expect(historyOf(events).at(-1).cut).toMatchObject({ stage: 'oversize', isDropped: false });
});

test('opening messages that do not fit say what to shrink', async () => {
  await expect(conversation({ window: 1000, task: words(2000) }).compact()).rejects.toThrow(
    /task 2\d\d\d.*shorten the task/,
  );
});

test('the count that a provider reports corrects the estimate', async () => {
  const { repeat, compact, events, stages } = conversation({ window: 4500 });
  await repeat(8, page(200));
  expect(stages()).toEqual([]);
  events.findLast(({ type }) => type === 'request').tokens = { untrusted: 2000 };
  events.findLast(({ type }) => type === 'reply').usage = { input: 4000 };
  await compact();
  expect(stages()).toContain('calls');
});

const text = fc
  .tuple(fc.oneof(fc.nat(60), fc.nat(2500)), fc.constantFrom('word ', '水壶，', '😀', '{"a":1},'))
  .map(([count, word]) => words(count, word));
const result = fc.record({ page: text, image: fc.boolean(), isPageState: fc.boolean() });
const move = fc.oneof(
  { weight: 6, arbitrary: fc.record({ text, results: fc.array(result, { maxLength: 3 }) }) },
  { weight: 1, arbitrary: fc.record({ message: text, file: text }) },
);
const settings = fc.record({
  window: fc.integer({ min: 1500, max: 20_000 }),
  fence: fc.constantFrom('plain', 'loud'),
  expiry: fc.constantFrom('batches', 'each-step'),
  attachment: text,
  summarise: fc.option(
    text.map((summary) => () => summary),
    { nil: undefined },
  ),
});

test('any history under any budget gives valid pairs, whole fences, the task, and a fit', async () => {
  const property = fc.asyncProperty(settings, fc.array(move, { maxLength: 16, size: 'max' }), async (chosen, moves) => {
    const { events, say, step, compact, sent } = conversation(chosen);
    for (const taken of moves) {
      const [before, logged] = [messagesOf(events), events.length];
      if ('message' in taken) say(`Also: ${taken.message}`, taken.file);
      else await step(taken);
      await compact();
      const messages = messagesOf(events);
      expect(tokensOfAll(messages)).toBeLessThanOrEqual(chosen.window * 0.8);
      expect(drawnText(messages[1].parts)).toContain(TASK);
      expect(sent().replace(FENCE, '')).not.toMatch(/nonce=/);
      expect(sent().isWellFormed()).toBe(true);
      if (!events.slice(logged).some(({ stage }) => stage)) expect(messages.slice(0, before.length)).toEqual(before);

      const [, ...converted] = toPrompt(messages, () => new Uint8Array(1));
      await validateModelMessages({ messages: converted });
      // The SDK's own last step, which joins results and drops empty texts, finds nothing left to do.
      expect(await convertToLanguageModelPrompt({ prompt: { messages: converted }, supportedUrls: {} })).toEqual(
        converted,
      );
      const count = (type) => converted.flatMap(({ content }) => content).filter((part) => part.type === type).length;
      expect(count('tool-call')).toBe(count('tool-result'));
      expect(
        historyOf(events)
          .filter(({ cut }) => !cut?.isDropped)
          .map(({ cut: _cut, ...message }) => message),
      ).toEqual(messages);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});
