import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from './fixtures/app.ts';
import { startHub } from './fixtures/hub.ts';
import { filesIn, leaksOf } from './fixtures/leaks.ts';
import { llamaStandIn, startLlamaCpp, startLmStudio, startOldLmStudio, startOllama } from './fixtures/local-servers.ts';
import { isRunning } from './fixtures/processes.ts';

const SUGGESTED = 'unsloth/Qwen3.5-4B-GGUF';
const QUIET = { helperModel: 'none', openingCard: false };

const test = base.extend({
  keep: ({ servers }, use) => use(async (starting) => servers[servers.push(await starting) - 1]),

  llama: ({ scratch }, use, { skip }) => {
    skip(process.platform === 'win32', 'The stand-in is a shell script.');
    return use(llamaStandIn(scratch));
  },
});

test('a first run finds the servers on this machine, and one click takes a model with its real window @app', async ({
  openApp,
  chaperone,
  keep,
  site,
  settings,
}) => {
  const [ollama, studio, old, ...llamas] = await Promise.all(
    [
      startOllama(),
      startLmStudio(),
      startOldLmStudio(),
      startLlamaCpp('plain.gguf', { supports_tools: false }),
      startLlamaCpp('lists.gguf', { supports_tools: true, supports_tool_calls: false }),
    ].map(keep),
  );
  const other = await site('Somebody else has this port');
  const places = [`ollama=${ollama.url}`, `lmstudio=${studio.url}/v1`, `lmstudio=${old.url}`];
  const env = {
    CHAPERONE_LOCAL_SERVERS: [...places, ...[...llamas, other].map(({ url }) => `llamacpp=${url}`)].join(),
  };
  settings(QUIET);
  expect((await chaperone(['doctor'], env)).stdout).toContain('`chaperone models use owl:8b` takes one');

  expect((await chaperone(['models', 'use', 'lark:8b'], env)).stderr).toContain('`chaperone models` lists');

  const app = await openApp(undefined, {}, env);
  const found = app.page.getByRole('region', { name: 'Models on this machine' });
  await app.button('Show all 9').click();
  await expect(found.getByRole('listitem')).toHaveText([
    /^owl:8bOllama · 16,384 tokens · tools · images · adds a copy/,
    /^wide:4bOllama · 65,536 tokens · toolsUse/,
    /^busy:4bOllama · 32,768 tokens · tools · adds a copy/,
    /^lab\/loadedLM Studio · 6,000 tokens · tools · imagesUse/,
    /^lab\/restingLM Studio · 16,384 tokens · tools · images · loads it/,
    /^old:2bOllama · 8,192 tokens · tools in text only/,
    /^seerLM Studio · 9,000 tokens · tools in text only · images/,
    /^plain.ggufllama.cpp · 5,000 tokens · tools in text onlyUse/,
    /^lists.ggufllama.cpp · 5,000 tokens · tools in text onlyUse/,
  ]);
  await app.button('Use old:2b').click();
  await expect(found.getByRole('alert')).toContainText('Ollama could not prepare old:2b (the disk is full)');
  await app.button('Use owl:8b').click();
  await expect(app.task).toContainText('What should the agent do?');
  expect(ollama.sentTo('/api/create')[1]).toMatchObject({ from: 'owl:8b', parameters: { num_ctx: 16_384 } });
  await app.send('Say hello');
  await expect(app.step(1)).toContainText('Scripted owl:8b-chaperone-16k');

  await app.show('Settings');
  await found.getByRole('button', { name: 'Show all' }).click();
  await app.button('Use lab/resting').click();
  await expect(app.page.getByRole('radio', { name: /^lab\/resting/ })).toBeChecked();
  await expect(found).not.toContainText('owl');
  expect(studio.sentTo('/api/v1/models/load')).toMatchObject([{ model: 'lab/resting', context_length: 16_384 }]);
  expect((await chaperone(['models', '--json'])).json().models).toMatchObject([
    { provider: 'ollama', baseUrl: `${ollama.url}/v1`, contextTokens: 16_384, vision: true, textTools: false },
    { provider: 'lmstudio', baseUrl: `${studio.url}/v1`, contextTokens: 12_000 },
  ]);
});

test('a download pauses, resumes after a kill, and runs; its server never outlives the app @app', async ({
  openApp,
  keep,
  llama,
  settings,
  home,
}) => {
  const files = { 'm-Q8_0.gguf': llama.weights(), 'm-Q4_K_M.gguf': llama.weights(), 'mmproj.gguf': llama.weights() };
  const hub = await keep(startHub({ [SUGGESTED]: files }));
  const env = { HF_ENDPOINT: hub.url, OPENAI_API_KEY: 'sk-made-up-key-42' };
  settings({ ...QUIET, llamaServer: join(home, 'nothing') });
  let app = await openApp(undefined, {}, env);
  const downloads = () => app.page.getByRole('list', { name: 'Downloads' });
  await expect(app.task).toContainText('No Ollama, LM Studio or llama.cpp server');
  await app.page.getByRole('button', { name: /^Download a model/ }).click();
  const dialog = app.page.getByRole('dialog');
  await expect(dialog).toContainText(/install it with \w+ install llama\.cpp.*llama-server below/);
  await dialog.getByLabel('Path of llama-server').fill(llama.program);
  await app.button('Look for it').click();
  await expect(dialog).not.toContainText('install it');
  await expect(dialog.getByRole('option')).toHaveText(['m-Q4_K_M.gguf (3.0 MB)', 'm-Q8_0.gguf (3.0 MB)']);
  await expect(dialog).toContainText('Licence: apache-2.0');

  hub.stopAt = 1e6;
  await app.button('Download 3.0 MB').click();
  await expect(downloads()).toContainText('1.0 MB of 3.0 MB');
  await app.button('Pause').click();
  await expect(downloads()).toContainText('Paused at 1.0 MB');
  hub.stopAt = 2e6;
  await app.button('Resume').click();
  await expect(downloads()).toContainText('2.0 MB of 3.0 MB');
  await app.quit('SIGKILL');

  hub.stopAt = undefined;
  app = await openApp(undefined, {}, env);
  await expect(downloads()).toContainText('Paused at 2.0 MB');
  const release = llama.hold();
  await app.button('Resume').click();
  await expect(app.task).toContainText('Loading m-Q4_K_M into memory');
  release();
  await expect(app.task).toContainText('What should the agent do?');
  expect(hub.ranges()).toEqual([undefined, 'bytes=1000000-', 'bytes=2000000-']);
  await app.send('Say hello');
  await expect(app.step(1)).toContainText('A scripted reply');
  const [{ pid, args, key, variables }, ...others] = llama.starts();
  expect(others).toEqual([]);
  expect(args.join(' ')).toContain('--host 127.0.0.1');
  expect(args.join(' ')).not.toContain(key);
  expect(variables).not.toContain('OPENAI_API_KEY');
  expect(leaksOf(key, filesIn(home))).toEqual([]);

  process.kill(pid, 'SIGKILL');
  await app.show('Settings');
  await expect(app.page.getByRole('list', { name: 'Models', exact: true })).toHaveText(/\.ggufIn use$/);
  await app.show('Tasks');
  await app.send('Say it again');
  await expect(app.step(2)).toContainText('A scripted reply');
  expect(isRunning(llama.starts()[1].pid)).toBe(true);
  await app.quit('SIGKILL');
  await expect.poll(() => isRunning(llama.starts()[1].pid)).toBe(false);

  app = await openApp(undefined, {}, env);
  await app.show('Settings');
  await app.button('Remove the download of m-Q4_K_M').click();
  await app.button('Remove').click();
  await expect(app.page.getByRole('dialog')).toBeHidden();
  await expect(app.page.getByRole('radio')).toHaveCount(0);
  expect(readdirSync(join(home, 'models'))).toEqual([]);
});

test('the command line takes a GGUF file or a name, and run and tap start the server and end it', async ({
  chaperone,
  start,
  keep,
  llama,
  settings,
  file,
}) => {
  settings({ ...QUIET, llamaServer: llama.program });
  const use = (name, env) => chaperone(['models', 'use', name], env);
  const [page, odd] = await Promise.all([
    use(file('page.gguf', '<html>')),
    use(file('odd.gguf', llama.weights({ fails: 'error: unknown architecture' }))),
  ]);
  expect(page).toMatchObject({ code: 2, stderr: expect.stringContaining('is not in the GGUF format') });
  expect(odd).toMatchObject({ code: 1, stderr: expect.stringContaining('load odd (error: unknown architecture)') });

  const hub = await keep(startHub({ 'lab/m': { 'm-Q8_0.gguf': llama.weights(), 'm-Q4_K_M.gguf': llama.weights() } }));
  const taken = await use('lab/m:q8_0', { HF_ENDPOINT: hub.url });
  expect(taken.stdout).toBe('Tasks now use m-Q8_0, with a window of 30,000 tokens.\n');
  const ran = await chaperone(['run', 'Say hello', '--context-tokens', '9000']);
  expect(ran).toMatchObject({
    code: 0,
    stdout: 'A scripted reply\n',
    stderr: expect.stringContaining('Loading m-Q8_0'),
  });
  expect(llama.starts().at(-1).args.join(' ')).toContain('--ctx-size 9000');

  const tap = start(['tap', '--json']);
  const { baseUrl, token } = JSON.parse(await tap.firstLine());
  const body = JSON.stringify({ model: 'any', stream: true, messages: [{ role: 'user', content: 'Hello' }] });
  const headers = { authorization: `Bearer ${token}` };
  const reply = await fetch(`${baseUrl}/chat/completions`, { method: 'POST', headers, body });
  expect(await reply.text()).toContain('A scripted r');
  await tap.end();
  expect(llama.starts().map(({ pid }) => isRunning(pid))).toEqual([false, false, false, false]);
});

test('a real model is downloaded, paused, resumed, and answers through the real llama-server @app', async ({
  openApp,
  keep,
  settings,
}) => {
  const { CHAPERONE_TEST_GGUF: gguf, CHAPERONE_TEST_LLAMA_SERVER: llamaServer = '' } = process.env;
  test.skip(!gguf, 'CHAPERONE_TEST_GGUF names no model file.');
  test.setTimeout(600_000);
  const hub = await keep(startHub({ 'lab/real': { 'real.gguf': readFileSync(gguf) } }));
  settings({ ...QUIET, llamaServer });
  const app = await openApp(undefined, {}, { HF_ENDPOINT: hub.url });
  await app.page.getByRole('button', { name: /^Download a model/ }).click();
  await app.page.getByLabel('Name on Hugging Face').fill('lab/real');
  await app.button('Look up').click();
  hub.stopAt = 20e6;
  await app.page.getByRole('button', { name: /^Download \d/ }).click();
  await expect(app.task).toContainText('20.0 MB of');
  await app.button('Pause').click();
  hub.stopAt = undefined;
  await app.button('Resume').click();
  await expect(app.task).toContainText('What should the agent do?', { timeout: 200_000 });
  expect(hub.ranges()).toEqual([undefined, 'bytes=20000000-']);
  await app.send('/chat Say hello.');
  // The smallest models say anything at all, and may never stop.
  await expect(app.step(1)).toHaveText(/^1(?!Waiting for the model)[\s\S]{5}/, { timeout: 200_000 });
});
