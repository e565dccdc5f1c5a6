import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startHub } from '../../../e2e/fixtures/hub.ts';
import { bytesSoFar, downloadFile } from './download-file.ts';
import { lookUp } from './look-up.ts';

const WEIGHTS = Buffer.from('GGUF and then some weights');
const REPOS = {
  'lab/m': { 'm-Q8_0.gguf': WEIGHTS, 'small/m Q4_K_M.gguf': WEIGHTS, '../out.gguf': WEIGHTS, 'README.md': WEIGHTS },
  'lab/split': { 'm-00001-of-00002.gguf': WEIGHTS, 'm-00002-of-00002.gguf': WEIGHTS },
  'lab/vast': { 'm.gguf': Object.assign(Buffer.from('GGUF'), { claims: 1e15 }) },
  'gated/m': { 'm.gguf': WEIGHTS },
};

let [hub, folder, path] = [];
beforeEach(async () => {
  hub = await startHub(REPOS);
  folder = mkdtempSync(join(tmpdir(), 'chaperone-test-'));
  path = join(folder, 'm.gguf');
  vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('HF_TOKEN', '');
});
afterEach(() => {
  hub.close();
  rmSync(folder, { recursive: true });
  vi.unstubAllEnvs();
});

const download = async (name) => downloadFile((await lookUp(name, fetch)).files[0], path, { fetch, onProgress() {} });

test.each([
  ['lab/m', 'small/m Q4_K_M.gguf'],
  [' lab/m:q8_0 ', 'm-Q8_0.gguf'],
  ['hf.co/lab/m:Q8_0', 'm-Q8_0.gguf'],
  ['https://huggingface.co/lab/m/tree/main', 'small/m Q4_K_M.gguf'],
  ['https://huggingface.co/lab/m/resolve/main/m-Q8_0.gguf?download=true', 'm-Q8_0.gguf'],
])('%s means %s', async (name, file) => {
  const { files } = await lookUp(name, fetch);
  expect([files[0].file, files.length]).toEqual([file, 2]);
});

test.each([
  ['qwen', 'give it as owner/name'],
  ['lab/absent', 'has no public lab/absent'],
  ['lab/m:Q2', 'choose from m-Q8_0.gguf'],
  ['lab/split', 'no model in a single GGUF file'],
  ['lab/vast', /needs 1000000\.20 GB of disk space, and .* is free/],
  ['gated/m', /gated: accept its terms .* HF_TOKEN/],
])('%s is refused before anything is fetched', async (name, reason) => {
  await expect(download(name)).rejects.toThrow(reason);
  expect(hub.fetches).toEqual([]);
});

test('a token opens a gated model, and does not follow the redirect', async () => {
  vi.stubEnv('HF_TOKEN', 'hf_made_up');
  await download('gated/m');
  expect(readFileSync(path)).toEqual(WEIGHTS);
  expect(hub.fetches.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('a cut download keeps its part, also for a server that ignores ranges', async () => {
  hub.answer = (response) => response.end(WEIGHTS.subarray(0, 10));
  await expect(download('lab/m')).rejects.toThrow('ended early');
  expect(bytesSoFar(path)).toBe(10);
  hub.answer = (response) => response.end(WEIGHTS);
  await download('lab/m');
  expect([hub.ranges(), readFileSync(path)]).toEqual([[undefined, 'bytes=10-'], WEIGHTS]);
});

test('a busy hub is asked again, unless it asks for a long wait', async () => {
  const waits = ['3600', '0'];
  hub.answer = (response) =>
    waits.length > 0 ? response.writeHead(429, { 'retry-after': waits.shift() }).end() : response.end(WEIGHTS);
  await expect(download('lab/m')).rejects.toThrow('The hub answered 429');
  await download('lab/m');
  expect([hub.fetches.length, readFileSync(path)]).toEqual([3, WEIGHTS]);
});

test('a damaged part fails the checksum, and the next try starts afresh', async () => {
  writeFileSync(`${path}.part`, 'XXXX');
  await expect(download('lab/m')).rejects.toThrow('wrong checksum');
  expect(existsSync(path)).toBe(false);
  await download('lab/m');
  expect(readFileSync(path)).toEqual(WEIGHTS);
});

test('two downloads of one file at once leave it whole', async () => {
  await Promise.all([download('lab/m'), download('lab/m')]);
  expect(readFileSync(path)).toEqual(WEIGHTS);
});
