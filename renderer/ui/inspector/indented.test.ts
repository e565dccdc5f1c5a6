import { expect, test } from 'vitest';
import { indented } from './indented.ts';

test('indenting changes no number', () => {
  expect(indented('{"id":12345678901234567891,"n":1.0}')).toBe('{\n  "id": 12345678901234567891,\n  "n": 1.0\n}');
  expect(indented('{oops')).toBe('{oops');
});
