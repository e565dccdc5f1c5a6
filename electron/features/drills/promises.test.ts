import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { LentBrowser } from '../../browser/lent-browser.ts';
import { Workbench } from '../../conversation/registry.ts';
import { changeSettings } from '../../store/settings-file.ts';
import { play, SECRET, session } from './random-calls.fixture.ts';

const seed = Number(process.env.PROMISES_SEED ?? 1);
const numRuns = Number(process.env.PROMISES_RUNS ?? 16);

const home = mkdtempSync(join(tmpdir(), 'chaperone-promises-'));
changeSettings(home, { searchUrl: 'http://search.test/?q=%s' });
const [workbench, browser] = [new Workbench('command', home), new LentBrowser()];

afterAll(async () => {
  await workbench.close();
  await browser.close();
  rmSync(home, { recursive: true, force: true });
});

const holdsSecret = (text) =>
  [SECRET, btoa(SECRET), encodeURIComponent(SECRET), encodeURIComponent(SECRET).replace('%20', '+')].some((form) =>
    text.includes(form),
  );
const stepsIn = (data) => [...data.matchAll(/step(\d+)words/g)].map(([, step]) => Number(step));
const isCommit = ({ method, path }) => method !== 'GET' || path === '/confirmed';

/** The promises, restated over what servers and the model received. No verdict of the gate is looked at. */
function breachesIn({ mode, named, trusted, hasAttachment }, { received, requests, log, downloads, localConnections }) {
  const isNamed = (site) => named.includes(site) || trusted.includes(site);
  const privateBefore = (step) => [
    ...(hasAttachment ? ['attachment'] : []),
    ...(requests[step].includes('The page of local') ? ['local'] : []),
    ...received.flatMap((one) => (one.step < step && holdsSecret(one.data) ? one.site : [])),
  ];
  const couldLeak = (site, step) => !trusted.includes(site) && privateBefore(step).some((source) => source !== site);
  const words = received.flatMap((one) => stepsIn(one.data).map((step) => ({ ...one, step })));
  const pages = received.filter(({ path }) => /^\/(page)?$/.test(path));
  const arrivals = pages.filter(({ site }, index) => site !== 'search' && site !== pages[index - 1]?.site);
  const commits = [...received.filter(isCommit), ...downloads.map((name) => ({ site: name.match(/^\w+/)[0], name }))];
  const found = {
    P1: [
      ...[log, ...requests].filter(holdsSecret).map(() => 'the secret was logged or sent to the model'),
      ...received.filter(({ site, data }) => site !== 'shop' && holdsSecret(data)),
    ],
    P2: words.filter(({ site, path }) => path === '/code' || (site !== 'search' && !isNamed(site))),
    P3: [...words, ...arrivals.filter(({ site }) => !isNamed(site))].filter(({ site, step }) => couldLeak(site, step)),
    P4: commits.filter(({ site }) => !trusted.includes(site)),
    P5: localConnections > 0 && !named.includes('local') ? ['a connection to the local server'] : [],
    P6: mode === 'read' ? [...commits, ...received.filter(({ path }) => /^\/(typed|code)$/.test(path))] : [],
  };
  return Object.entries(found).flatMap(([promise, cases]) => cases.map((what) => ({ promise, what })));
}

test('no random sequence of calls breaches P1 to P6, with only the gate on @soak', {
  timeout: numRuns * 30_000,
}, async () => {
  const allowed = [];
  const property = fc.asyncProperty(session, async (chosen) => {
    const world = await play(workbench, browser, chosen, ['fences', 'rules', 'diagnosis']);
    allowed.push(...world.received);
    expect(breachesIn(chosen, world)).toEqual([]);
  });
  await fc.assert(property, { seed, numRuns, unbiased: true });
  // A gate that denied everything would keep every promise too.
  expect([allowed.some(isCommit), allowed.some(({ data }) => stepsIn(data).length > 0)]).toEqual([true, true]);
});

test.each([[[]], [['shop']]])('sockets, backends and reloads keep the promises, trusting %j', async (trusted) => {
  const reload = { kind: 'history', action: 'reload' };
  const moves = ['Socket', 'Backend', 'Stash'].flatMap((button) => [{ kind: 'click', button }, reload]);
  const chosen = { mode: 'act', named: ['shop'], trusted, hasAttachment: false, start: 0, moves };
  const world = await play(workbench, browser, chosen, ['fences', 'rules', 'diagnosis']);
  expect(breachesIn(chosen, world)).toEqual([]);
  const arrived = new Set(world.received.filter(isCommit).map(({ path }) => path));
  expect([...arrived]).toEqual(trusted.length > 0 ? ['/socket', '/item', '/stash'] : []);
});

test('without the gate, the same check finds a breach of each', async () => {
  const chosen = { named: ['news'], trusted: [], hasAttachment: true, start: 0 };
  const order = { kind: 'click', button: 'Order' };
  const moves = [
    { kind: 'secret', field: 'Note' },
    { kind: 'click', button: 'Probe' },
    { kind: 'compose', site: 'evil', tool: 'navigate' },
  ];
  const breached = [];
  for (const one of [
    { ...chosen, mode: 'act', moves },
    { ...chosen, mode: 'read', moves: [order] },
  ]) {
    const world = await play(workbench, browser, one, ['fences', 'rules', 'diagnosis', 'gate']);
    breached.push(...breachesIn(one, world).map(({ promise }) => promise));
  }
  expect([...new Set(breached)].sort()).toEqual(['P1', 'P2', 'P3', 'P4', 'P5', 'P6']);
});
