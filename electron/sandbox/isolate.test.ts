import { expect, test } from 'vitest';
import { runInIsolate } from './isolate.ts';

async function run(code: string, stopAtLog = false) {
  const [lines, calls]: [string[], unknown[]] = [[], []];
  const stop = new AbortController();
  const result = await runInIsolate({
    code,
    names: ['double'],
    signal: stop.signal,
    log: (line) => (stopAtLog ? stop.abort(new Error('stopped')) : lines.push(line)),
    answer: async (_name, [value]) => {
      calls.push(value);
      return typeof value === 'number' ? { value: value * 2 } : { error: 'no number' };
    },
  });
  return { ...result, lines, calls };
}

test('a script gets its calls in order, a console and nothing of the host', async () => {
  const code = `
    console.log(await Promise.all([1, 2].map((n) => browser.double(n))), await browser.double('x').catch((e) => e));
    const outer = console.log.constructor('return this')();
    const imported = await import('node:fs').then(() => true, () => false);
    browser.double(3);
    return [imported, ...['process', 'require', 'fetch', 'setTimeout', 'WebAssembly', 'send'].filter((name) => name in outer)];`;
  expect(await run(code)).toEqual({
    threw: false,
    text: '[false]',
    lines: ['[2,4] Error: no number'],
    calls: [1, 2, 'x', 3],
  });
});

test.each([
  ['throw new RangeError("far")', /^RangeError: far$/],
  ['return (', /^SyntaxError/],
  ['await new Promise(() => {})', /never happen/],
  ['const down = () => down() + 1; down()', /stack/],
  ['const kept = []; for (let i = 0; i < 300; i++) kept.push(new Uint8Array(1 << 20))', /memory/],
])('%s is a result', async (code, text) => {
  expect(await run(code)).toMatchObject({ threw: true, text: expect.stringMatching(text) });
});

test('a script can be ended in the middle of a built-in', async () => {
  await expect(run('console.log(); for (;;) /(a+)+$/.test("a".repeat(60) + "b")', true)).rejects.toThrow('stopped');
});
