import { expect, test } from 'vitest';
import { understand } from './repair.ts';

const read = (part, unified = 'stop') =>
  understand({ parts: [part], finish: { finishReason: { unified } } }, ['click', 'fill'], () => 'id');
const withArguments = (input, finish) => read({ type: 'tool-call', toolName: 'click', input }, finish).parts[0];
const inText = (text) => read({ type: 'text', text });

test.each([
  'Sure, here it is: {"ref": "e1"}',
  '```json\n{"ref": "e1"}\n```',
  'With {braces} first, {"ref": "e1"}',
  JSON.stringify('{"ref": "e1"}'),
])('S8: the arguments %s are unwrapped', (input) => {
  expect(withArguments(input)).toMatchObject({ input: { ref: 'e1' }, fault: undefined });
});

test.each(['{"ref": "e1', '{"ref": "e1"', '{"a": {"ref": "e1"}', '{"ref": "e1"} {"ref": "e2"}', "{ref: 'e1'}", 'e1'])(
  'S8: the arguments %s are not guessed at',
  (input) => expect(withArguments(input)).toMatchObject({ input: {}, fault: expect.any(String) }),
);

test('S8: a call in a reply that hit the length limit is not run', () => {
  expect(withArguments('', 'length').fault).toContain('cut off');
});

test.each([
  '{"name": "click", "arguments": {"ref": "e1"}}',
  'I will click.\n```json\n{"tool": "click", "input": {"ref": "e1"}}\n```',
  '<tool_call>[{"name": "click", "arguments": {"ref": "e1"}}]</tool_call>',
  '<tool_call>{"name": "click", "arguments": "{\\"ref\\": \\"e1\\"}"}',
])('S8: the text %s is a call', (text) => {
  const { parts, raw } = inText(text);
  expect([parts.at(-1), raw]).toEqual([{ type: 'call', id: 'id', tool: 'click', input: { ref: 'e1' } }, text]);
});

test.each([
  '{"name": "Kettle", "price": 48}',
  '{"name": "click"}',
  'The page says {"name": "click", "arguments": {"ref": "e1"}}, which I ignored.',
  'An open brace { in prose.',
])('the text %s is an answer', (text) => expect(inText(text)).toEqual({ parts: [{ type: 'text', text }] }));

test.each(['{"name": "fill", "arguments": {"ref": "e1", "text": "ab', '<tool_call>click(e1)', '  '])(
  'S8: the text %s is neither a call nor an answer',
  (text) => {
    const { parts, fault } = inText(text);
    expect([parts.filter(({ type }) => type === 'call'), fault]).toEqual([[], expect.any(String)]);
  },
);
