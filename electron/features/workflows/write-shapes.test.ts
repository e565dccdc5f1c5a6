import { expect, test } from 'vitest';
import { fits, shapeOf, shapesOf } from './write-shapes.ts';

const write = (method, path, kind = 'edit') => ({
  kind: 'commit',
  action: 'request',
  method,
  url: `https://notes.test${encodeURI(path)}`,
  write: kind,
});

test.each([
  ["/notes/Draft of 'New note'", "/notes/Draft of 'New note 1'", true],
  ['/files/Untitled.ipynb', '/files/Untitled12.ipynb', true],
  ['/files/Copy (2).txt', '/files/Copy (3).txt', true],
  ['/api/v1/notes', '/api/v2/notes', false],
  ['/api/v1', '/api/v2', false],
  ['/Book 1/notes', '/Book 2/notes', false],
  ['/notes/New note', '/notes/Old note', false],
])('a write to %s allows one to %s: %s', (recorded, sent, isAllowed) => {
  const [shape] = shapesOf([write('POST', recorded)], []);
  expect(fits(write('POST', sent), shape, [])).toBe(isAllowed);
});

test('a list that the app stores after every click is one write, and not the one that a run must end with', () => {
  const sent = [write('PUT', '/open'), write('DELETE', '/notes/7', 'delete'), write('PUT', '/open', 'delete')];
  const [list, removal] = shapesOf(sent, []);
  expect([list, removal]).toMatchObject([
    { path: '/open', kind: 'edit', count: 1 },
    { path: '/notes/*', kind: 'delete' },
  ]);
  expect(fits(sent[2], list, [])).toBe(true);
  expect(fits(write('DELETE', '/notes/8', 'pay'), removal, [])).toBe(false);
});

test('a recorded write does not allow one to a name that differs only in an escape that is not UTF-8', () => {
  const writeTo = (name) => ({ kind: 'commit', action: 'request', method: 'PUT', url: `http://shop.test/${name}` });
  const allowed = shapeOf(writeTo('B%E4r'), []);
  expect(['B%E4r', 'B%F6r'].map((name) => fits(writeTo(name), allowed, []))).toEqual([true, false]);
});
