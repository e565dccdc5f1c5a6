import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { tester } from '../../../../e2e/fixtures/outside-agent.ts';
import { call, open, say, startModel, type } from '../../../../e2e/fixtures/scripted-model.ts';
import { startServer, startSite } from '../../../../e2e/fixtures/servers.ts';
import { isEvent } from '../../../../shared/events/events.ts';
import { AgentDraft } from '../../../../shared/settings/acp-agents.ts';
import { storeCredentials } from '../../../services/credentials.ts';
import { changeSettings } from '../../../store/settings-file.ts';
import { Workbench } from '../../registry.ts';
import { serveMcpOverHttp } from '../mcp/mcp-server.ts';
import { isOurCall } from './our-calls.ts';
import { listAgents, removeAgent, saveAgent, termsOf } from './saved-agents.ts';

let scratch = '';
let workbench: Workbench;

beforeEach(() => {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), 'chaperone-test-')));
  for (const folder of ['home', 'work']) mkdirSync(join(scratch, folder));
  workbench = new Workbench('command', join(scratch, 'home'));
});

afterEach(async () => {
  await workbench.close();
  rmSync(scratch, { recursive: true });
});

async function run(agent: object, script: unknown[] = [], settings = {}, workspace?: string) {
  const model = await startModel(script);
  onTestFinished(model.close);
  const entry = { id: 'm', provider: 'compatible', model: 'scripted', contextTokens: 128_000, vision: false };
  changeSettings(workbench.services.home, {
    models: [{ ...entry, baseUrl: model.baseUrl }],
    outsideAgents: { agents: [tester('', agent)] },
    openingCard: false,
    ...settings,
  });
  const conversation = workbench.create('task', 'A task');
  await conversation.send({ text: 'A task', mode: 'act', agent: 'tester', workspace, attachments: [] });
  return { conversation, model, ending: await conversation.ended() };
}

describe.skipIf(process.platform === 'win32')('in the sandbox', { timeout: 60_000 }, () => {
  const reply = (body: object): string =>
    `read _; echo '${JSON.stringify({ jsonrpc: '2.0', id: 0, ...body })}'; sleep 60`;
  test.each([
    ['exit 0', 'Tester exited with status 0.'],
    ['echo Usage: agent', 'does not speak the Agent Client Protocol: it printed “Usage: agent”'],
    ['echo Welcome; sleep 60', 'it printed “Welcome”'],
    ['yes', 'it printed “y”'],
    ['sleep 60', 'said nothing for 1 seconds'],
    [reply({ result: { protocolVersion: 99 } }), 'does not speak version 1'],
    [reply({ error: { code: -32603, message: 'No quota' } }), 'Tester failed: No quota'],
  ])('an agent that does `%s` fails with its reason', async (line, reason) => {
    // Only the silent one is hurried, so that a slow start cannot pass for silence.
    const { ending } = await run({ command: ['sh', '-c', line] }, [], line === 'sleep 60' ? { stallSeconds: 1 } : {});
    expect(ending).toMatchObject({ status: 'failed', reason: expect.stringContaining(reason) });
  });

  test('the run’s end waits for what a page saves some seconds after the last input', async () => {
    const save = `setTimeout(() => fetch('/later', { method: 'POST', body: this.value }), 3000)`;
    const notes = await startSite({ '/': `<input aria-label="Note" oninput="${save}">`, '*': 'Saved' });
    onTestFinished(() => void notes.close());
    const sites = [{ origin: notes.url, access: 'trusted' }];
    const { ending } = await run({}, [open(notes), type('Note', 'tea'), say('Done')], { sites });
    expect([ending?.status, notes.writes()]).toEqual(['done', [{ url: '/later', body: 'tea' }]]);
  });

  test('a crash is explained without secrets, and the next run starts a new process, up to the step limit', async () => {
    storeCredentials(workbench.services.vault, 'outside-agent', 'tester', {
      target: 'stdio',
      values: { KEY: 'agent-key-77e2' },
    });
    const list = call('list_files');
    const script = [call('crash', { words: 'Bad key agent-key-77e2' }), list, list];
    const { conversation, ending } = await run({}, script, { maxSteps: 1 }, join(scratch, 'work'));
    expect(ending?.reason).toMatch(/^Tester exited with status 3.*Bad key <secret>/s);
    conversation.run();
    expect(await conversation.ended()).toMatchObject({ status: 'step-limit' });
    expect(conversation.log.events.filter(isEvent('call'))).toHaveLength(1);
  });

  test('the workspace is reached through our tools; a request that is given up closes; between runs it gets nothing', async () => {
    const file = join(scratch, 'work', 'note.txt');
    writeFileSync(file, 'red');
    const over = Promise.withResolvers<void>();
    const host = await startServer((_request: unknown, response: { end(): void }) =>
      over.promise.then(() => response.end()),
    );
    onTestFinished(host.close);
    const edit = call('edit_file', { path: 'note.txt', old: 'red', new: 'blue' });
    const script = [call('impatient'), edit, call('later', { url: host.url }), say('Done.')];
    const { conversation, model, ending } = await run({ origins: [host.url] }, script, {}, join(scratch, 'work'));
    expect(ending).toEqual({ status: 'done', answer: 'Done.' });
    expect(readFileSync(file, 'utf8')).toBe('blue');
    expect(conversation.log.events.filter(isEvent('answer'))).toMatchObject([{ choice: 'deny', by: 'app' }]);
    expect(conversation.log.events.filter(isEvent('result'))).toMatchObject([
      { status: 'interrupted' },
      { status: 'ok' },
    ]);
    over.resolve();
    await expect.poll(() => host.requests.length, { timeout: 20_000 }).toBe(2);
    expect(JSON.parse(host.requests[1].body)).toEqual({
      call: expect.stringContaining('No task is running'),
      model: 403,
    });
    expect(model.views).toHaveLength(4);
  });

  test.each([
    [{}, false],
    [{ origins: ['https://model.example'] }, true],
    [{ unconfined: true }, true],
  ])('with %j, whether it counts as having read untrusted text from the start is %s', async (terms, counts) => {
    const { conversation } = await run({ ...terms, command: ['no-such-agent'] });
    expect(conversation.context.taint.hasUntrustedText).toBe(counts);
    expect(conversation.log.progress.ended?.reason).toContain('There is no program no-such-agent');
  });
});

test('only what an adapter writes marks a call as ours', () => {
  const isOurs = (reported: object): boolean => isOurCall({ toolCallId: '1', ...reported }, [{ name: 'click' }]);
  const rawInput = { server: 'chaperone', tool: 'click' };
  const _meta = { is_mcp_tool_call: true };
  expect([{ name: 'mcp__chaperone__click' }, { rawInput, _meta }].map(isOurs)).toEqual([true, true]);
  const others = [
    { title: 'mcp__chaperone__click' },
    { name: 'mcp__chaperone__other__click' },
    { rawInput },
    { rawInput: { ...rawInput, server: 'other' }, _meta },
  ];
  expect(others.filter(isOurs)).toEqual([]);
});

test("the relay's way in wants the token", async () => {
  const served = await serveMcpOverHttp({ setup: () => ({ system: [], tools: [] }), call: () => Promise.reject() });
  onTestFinished(served.close);
  const headers = { connection: 'upgrade', upgrade: 'mcp-stdio', authorization: 'Bearer wrong' };
  const [response] = await once(request(served.url, { headers }).end(), 'response');
  expect(response.statusCode).toBe(401);
});

test('secret variables live in the vault: kept on an edit, refused in the open, and removed with the agent', () => {
  const { services } = workbench;
  const save = (more: object): void =>
    saveAgent(services, AgentDraft.parse({ id: 'a', name: 'A', command: ['a'], keys: {}, ...more }));
  save({ keys: { KEY: 'agent-key-77e2', OLD: 'old', WORD: 'tangerine', DB: 'pg://ann:Grey8Gull@db.test' } });
  expect(services.secrets().redact('old tangerine Grey8Gull')).toBe(
    'old <secret>agent WORD</secret> <secret>agent DB</secret>',
  );
  expect(services.vault.names('api-key')).toEqual([]);
  save({ name: 'B', keys: { KEY: '' } });
  expect(termsOf(services, 'a').keys).toEqual({ KEY: 'agent-key-77e2' });
  expect(services.secrets().redact('agent-key-77e2')).toMatch(/^<secret>/);
  expect(() => save({ variables: { PLAIN: 'agent-key-77e2' } })).toThrow('give it as a secret variable');
  expect(() => save({ id: 'other', name: 'B' })).toThrow('choose another name');
  expect(listAgents(services)).toMatchObject([{ name: 'B', keys: ['KEY'] }]);
  removeAgent(services, 'a');
  expect([listAgents(services), services.vault.names('outside-agent')]).toEqual([[], []]);
  expect(() => termsOf(services, 'a')).toThrow('no longer in the settings');
});
