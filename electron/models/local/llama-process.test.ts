import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { llamaStandIn } from '../../../e2e/fixtures/local-servers.ts';
import { temporaryHome } from '../../store/home.fixture.ts';
import { LlamaProcess } from './llama-process.ts';

test.skipIf(process.platform === 'win32')('giving up leaves it loading, and only idleness ends it', async () => {
  const folder = temporaryHome();
  const llama = llamaStandIn(folder);
  const file = join(folder, 'm.gguf');
  writeFileSync(file, llama.weights());
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const server = new LlamaProcess(llama.program, { file, contextTokens: 4096 });
  onTestFinished(async () => {
    vi.useRealTimers();
    await server.end();
  });

  await expect(server.ready(AbortSignal.abort())).rejects.toThrow('aborted');
  await server.ready();
  vi.advanceTimersByTime(9 * 60_000);
  await server.ready();
  await vi.advanceTimersByTimeAsync(9 * 60_000);
  expect((await fetch(`${server.root}/health`)).ok).toBe(true);
  expect(server.status).toBe('running');
  vi.advanceTimersByTime(61_000);
  await once(server, 'changed');
  await expect(server.ready()).rejects.toThrow('m was unloaded');
});
