import { expect, test } from 'vitest';
import { isGraphqlQuery, readableBody } from './request-body.ts';

const request = (body, more = {}) => ({
  url: 'https://shop.test/graphql',
  method: 'POST',
  headers: { 'Content-Type': 'application/json' },
  postDataEntries: [{ bytes: Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)).toString('base64') }],
  ...more,
});
const query = { query: '{ items }' };

test.each([
  [query],
  [
    {
      query: 'query A($n: Int) { ...f } fragment f on Q { mutation(text: "mutation {") }',
      variables: { n: 1 },
      operationName: 'A',
    },
  ],
  [[query, query]],
  ['# mutation\n{ items }', { headers: { 'content-type': 'application/graphql' } }],
])('%j is a GraphQL query', (body, more = {}) => {
  expect(isGraphqlQuery(request(body, more))).toBe(true);
});

test.each([
  [{ query: 'mutation { order }' }],
  [{ query: 'subscription { orders }' }],
  [{ query: 'query A { items } mutation B { order }', operationName: 'B' }],
  [{ query: 'query A { a(s: """\\""" """) } #\rmutation B { order }' }],
  [[query, { query: 'mutation { order }' }]],
  ['{"query":"mutation { order }","query":"{ items }"}'],
  [{ ...query, order: 3 }],
  [{ query: 'green tea' }],
  [{ query: 3 }],
  [{ extensions: { persistedQuery: { sha256Hash: 'ab' } } }],
  [[]],
  ['null'],
  [''],
  [query, { method: 'DELETE' }],
  [query, { url: 'https://shop.test/graphql?query=mutation{order}' }],
  [query, { headers: { 'content-type': 'application/x-www-form-urlencoded' } }],
])('%j %j is not', (body, more = {}) => {
  expect(isGraphqlQuery(request(body, more))).toBe(false);
});

test('a long body is cut after its secrets are hidden, and says so', () => {
  const shown = readableBody(request(`${'x'.repeat(19_995)}very-secret${'y'.repeat(50)}`), (text) =>
    text.replace('very-secret', '?'),
  );
  expect(shown).not.toContain('very');
  expect(shown).toMatch(/\(and 46 more characters\)$/);
});
