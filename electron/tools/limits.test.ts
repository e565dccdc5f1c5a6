import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { Secrets } from '../guard/secrets.ts';
import { Standing } from '../guard/standing.ts';
import { temporaryStore } from '../store/home.fixture.ts';
import { answerQuestion, Checkpoint } from './checkpoint.ts';
import { Runner } from './runner.ts';

function runTool({ effect, run, standing = new Standing() }) {
  const log = temporaryStore().create('task', 'A task');
  log.append({ type: 'run-started' });
  const secrets = new Secrets();
  const runner = new Runner({
    tools: () => [{ name: 'work', input: z.object({}), effect: () => effect, run }],
    checkpoint: new Checkpoint(
      log,
      () => ({ standing, secrets, signedIn: [] }),
      () => true,
    ),
    intake: { log, secrets, standing, screen: async () => [], isPrivate: () => false },
    contextFor: (signal) => ({ signal }),
  });
  return { log, result: runner.run({ id: 'a', tool: 'work', input: {} }, new AbortController().signal) };
}

test("a tool that ignores its signal is ended after 120 seconds, not counting the user's time", async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const effect = { kind: 'commit', action: 'form', url: 'https://shop.test/' };
  const { log, result } = runTool({ effect, run: () => new Promise(() => {}) });
  await vi.advanceTimersByTimeAsync(0);
  await vi.advanceTimersByTimeAsync(200_000);
  answerQuestion(log, log.progress.questions[0].seq, 'once');
  await vi.advanceTimersByTimeAsync(119_000);
  expect(log.events.at(-1).type).toBe('answer');
  await vi.advanceTimersByTimeAsync(2000);
  expect(await result).toMatchObject({
    status: 'failed',
    passages: [{ text: expect.stringContaining('120 seconds') }],
  });
});

test('a guard that fails denies', async () => {
  const standing = Object.assign(new Standing(), { isBlocked: () => JSON.parse('broken') });
  const run = vi.fn();
  expect(await runTool({ effect: { kind: 'read' }, run, standing }).result).toMatchObject({ status: 'denied' });
  expect(run).not.toHaveBeenCalled();
});

test('a call and its verdict are in the log before the tool runs', async () => {
  const { log, result } = runTool({
    effect: { kind: 'read' },
    run: async () => ({ note: log.events.map(({ type }) => type).join() }),
  });
  expect((await result).passages[0].text).toBe('run-started,call,verdict');
});
