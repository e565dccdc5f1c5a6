import { expect, test } from 'vitest';
import { z } from 'zod';
import { readArguments } from './read-arguments.ts';

const schema = z.object({ text: z.string(), part: z.number().optional(), submit: z.boolean().optional() });

test('a quoted number or truth value is read as one only where one is wanted', () => {
  expect(readArguments(schema, { text: '007', part: '2', submit: 'false' }).data).toEqual({
    text: '007',
    part: 2,
    submit: false,
  });
  expect(readArguments(schema, { text: 7, part: null }).data).toEqual({ text: '7' });
  expect(readArguments(schema, { text: '', part: 'two' }).success).toBe(false);
});
