import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { temporaryHome, temporaryStore } from './home.fixture.ts';
import { migrate } from './migrate.ts';
import { MIGRATIONS } from './migrations.ts';
import { Store } from './store.ts';

test('two writers of one log see the same events in the same order', () => {
  const home = temporaryHome();
  const first = temporaryStore(home).create('task', 'A task');
  const second = temporaryStore(home).log(first.id);
  const heard = [];
  first.subscribe(({ seq }) => heard.push(seq));
  for (const log of [first, second, first]) log.append({ type: 'resumed' });
  second.sync();
  expect(second.events).toEqual(first.events);
  expect(heard).toEqual([1, 2, 3]);
});

test("a run is left to its process while that lives, and is anyone's once it has gone", () => {
  const home = temporaryHome();
  const [owner, other] = [new Store(home, 'app', (body) => body), temporaryStore(home)];
  const log = owner.create('task', 'A task');
  owner.claim(log.id);
  log.append({ type: 'run-started' });
  expect(() => other.claim(log.id)).toThrow('another Chaperone process');
  expect([other.claimAbandoned(), other.presence.isAppOpen()]).toEqual([[], true]);
  owner.close();
  expect([other.claimAbandoned().map(({ id }) => id), other.presence.isAppOpen()]).toEqual([[log.id], false]);
});

test('an event that all but repeats another is stored small, and reads whole in any process', () => {
  const home = temporaryHome();
  const store = temporaryStore(home);
  const log = store.create('tap', 'A tap');
  const rules = Array.from({ length: 300 }, (_, rule) => `Règle ${rule * 7919}: 天气.`).join(' ');
  for (const clock of ['九', '十', '十一', '十二']) {
    log.append({ type: 'side-failed', purpose: clock, reason: `${rules} ${clock} ${rules}` }, log.events.at(-1)?.seq);
  }
  log.append({ type: 'resumed' }, 4);
  expect(temporaryStore(home).log(log.id).events).toEqual(log.events);
  expect(store.records.events(log.id, 4, 4)).toEqual([log.events[3]]);
  const { size } = store.records.database.prepare('SELECT sum(length(body)) AS size FROM events').get();
  expect(size).toBeLessThan(rules.length * 2.2);
});

test('a store of a newer format is refused and left as it is', () => {
  const path = join(temporaryHome(), 'chaperone.db');
  const database = new DatabaseSync(path);
  database.exec('PRAGMA user_version = 99');
  database.close();
  const before = readFileSync(path);
  expect(() => new Store(join(path, '..'), 'command')).toThrow('written by a newer Chaperone (format 99)');
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('of two first starts, the one that finds the store set up reports no migration', () => {
  const told = [];
  migrate(temporaryStore().records.database, MIGRATIONS, (progress) => told.push(progress));
  expect(told).toEqual([]);
});
