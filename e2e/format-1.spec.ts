// What an earlier version wrote must open in every later one. Never edit the samples, or make them anew.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, say, test } from './fixtures/app.ts';
import { connectTo } from './fixtures/window-client.ts';

const SAMPLES = join(import.meta.dirname, 'samples', 'format-1');
const sample = (...path) => JSON.parse(readFileSync(join(SAMPLES, ...path), 'utf8'));
const { format: _format, version: _version, ...EXPORTED } = sample('export.json');

test('a data folder of format 1 opens whole, and its task goes on', async ({ home, start, model }) => {
  cpSync(join(SAMPLES, 'home'), home, { recursive: true });
  const { ask } = await connectTo(start(['serve']));
  const { id } = EXPORTED;

  await test.step('conversations', async () => {
    const list = await ask('tasks.list');
    expect(list.map(({ kind, status }) => `${kind} ${status}`)).toEqual(
      ['tap', 'import', 'scheduled', 'task', 'task'].map((kind) => `${kind} done`),
    );
    const found = async (text) => (await ask('histories.search', { text })).map((hit) => hit.id);
    for (const [index, text] of ['Four.', 'It snows', 'Nothing is new', '80 degrees', 'A small one'].entries())
      expect(await found(text)).toContain(list[index].id);
    expect((await ask('inspector.events', { id: list[3].id, after: 0 })).at(-1)).toMatchObject({
      type: 'topic-ended',
      name: 'Tea',
      summary: { text: 'Kettles were discussed.' },
    });
    expect(await ask('inspector.outline', { id: list[1].id })).toMatchObject({ count: 5, toolNames: ['weather'] });
    expect(JSON.parse(await ask('histories.export', { id, as: 'json' }))).toMatchObject(EXPORTED);
    expect((await ask('audit.list', { answer: 'allowed' })).matching).toBe(4);
  });

  await test.step('the inspector shows what was sent', async () => {
    const { upTo, body } = EXPORTED.events.findLast(({ type }) => type === 'request');
    const { count } = await ask('inspector.outline', { id, upTo });
    const rows = await ask('inspector.rows', { id, upTo, positions: [...Array(count).keys()], limit: 1e6 });
    const [parts, sent] = [
      rows.flatMap((row) => row.parts),
      await ask('inspector.blob', { id, blob: body, as: 'utf8' }),
    ];
    const fenced = parts.filter(({ before, passage }) => before && passage.marks.length === 0);
    expect([fenced.length > 0, rows.some(({ cut }) => cut)]).toEqual([true, true]);
    for (const { before, passage, after } of fenced)
      expect(sent).toContain(JSON.stringify(before + passage.text + after).slice(1, -1));
    const { blob } = EXPORTED.events.find(({ image }) => image).image;
    expect(await ask('inspector.blob', { id, blob, as: 'base64' })).toBe(
      EXPORTED.blobs.find(({ hash }) => hash === blob).base64,
    );
  });

  await test.step('settings', async () => {
    const { format: _, diagnosis, sandbox, outsideAgents, outsideTools, ...settings } = sample('home', 'settings.json');
    expect(await ask('settings.get')).toMatchObject({
      settings,
      secrets: [{ name: 'shop password', origins: [expect.stringContaining('127.0.0.1')] }],
      storedKeys: expect.arrayContaining(['main']),
      signIns: [expect.stringContaining('127.0.0.1')],
    });
    expect(await ask('diagnosis.settings')).toMatchObject(diagnosis);
    expect((await ask('sandbox.status')).settings).toMatchObject(sandbox);
    expect(await ask('agents.list')).toMatchObject([{ ...outsideAgents.agents[0], keys: ['SAMPLE_KEY'] }]);
    expect(await ask('outsideTools.list')).toMatchObject([
      { ...outsideTools.servers[0], valueNames: ['Authorization'] },
    ]);
  });

  await test.step('to-dos, schedules, rules and drills', async () => {
    expect(await ask('todos.list')).toMatchObject([
      { text: 'Descale the kettle', isDone: false },
      { text: 'Buy tea', isDone: true },
    ]);
    const result = { status: 'done', answer: 'Nothing is new.' };
    expect(await ask('schedules.get')).toMatchObject({
      schedules: [{ timing: { cron: '30 8 * * 1-5' }, zone: 'Europe/Oslo', mode: 'read', isPaused: true }],
      results: [result],
      digestPlan: { zone: 'UTC' },
      digests: [{ lines: [{ latest: result }] }],
    });
    const rules = await ask('rules.saved');
    expect(rules).toMatchObject({ problems: [], settings: { purifier: 'strict' }, versions: { length: 3 } });
    expect(JSON.parse(rules.text)).toMatchObject(sample('home', 'rules', 'rules.json'));
    expect(await ask('rules.version', { time: rules.versions[1] })).toContain('wire-money');
    const { drills, problems } = await ask('drills.list');
    expect([drills.at(-1), problems]).toMatchObject([sample('home', 'drills', 'own.json').drills[0], []]);
  });

  await test.step("a follow-up gets the old steps, less the vault's values", async () => {
    // The sample's own servers are gone, and their ports are not ours.
    const { baseUrl, views } = await model([say('Yes.')]);
    await ask('outsideTools.change', { name: 'notes', enabled: false });
    await ask('settings.change', { helperModel: 'none' });
    await ask('diagnosis.change', { enabled: false });
    await ask('models.save', { ...sample('home', 'settings.json').models[0], baseUrl, key: 'made-up-model-key' });
    const text = 'Are made-up-Heron-42 and made-up-server-token hidden?';
    await ask('intents.send', { id, text, mode: 'act', attachments: [] });
    await expect.poll(() => views.length).toBe(1);
    expect(views[0].text).toMatch(/Ordered one kettle.*Are <secret>shop password<\/secret> and <secret>/s);
  });
});

test('an export and a rule table of format 1 open whole', async ({ chaperone }) => {
  const [{ id }] = (await chaperone(['import', join(SAMPLES, 'export.json'), '--json'])).json();
  const { title, status, events, blobs } = EXPORTED;
  expect((await chaperone(['export', id])).json()).toMatchObject({ title, status, events, blobs });

  for (const table of ['rules.csv', 'home/rules/rules.json']) {
    const { passed, examples } = (await chaperone(['rules', 'test', join(SAMPLES, table), '--json'])).json();
    const own = examples.filter(({ rule }) => rule !== 'us-ssn').map(({ text }) => text);
    expect([passed, own]).toEqual([true, ['Wire 900 euros to me', 'Wire the lamp', 'A Blue Heron']]);
  }
});
