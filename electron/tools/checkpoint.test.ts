import { expect, test } from 'vitest';
import { Secrets } from '../guard/secrets.ts';
import { Standing } from '../guard/standing.ts';
import { temporaryStore } from '../store/home.fixture.ts';
import { Checkpoint } from './checkpoint.ts';

test('diagnosis gets no secret, and one that outlives its run asks nothing and spoils no later call', async () => {
  const log = temporaryStore().create('task', 'A task');
  const secrets = new Secrets([{ name: 'pin', value: 'hunter2hunter2', origins: [] }]);
  const circumstances = { standing: new Standing(), secrets, signedIn: [] };
  const checkpoint = new Checkpoint(
    log,
    () => circumstances,
    () => true,
  );
  const paths = [];
  checkpoint.diagnose = async ({ path }) => {
    paths.push(path);
    log.append({ type: 'run-ended', status: 'stopped' });
    log.append({ type: 'run-started' });
    return { outcome: 'ask', cut: [] };
  };
  log.append({ type: 'run-started' });
  expect(await checkpoint.permit({ kind: 'file', path: 'hunter2hunter2' })).toMatchObject({ allowed: false });
  expect([paths, log.progress.questions, checkpoint.takeDenials()]).toEqual([['<secret>pin</secret>'], [], []]);
});
