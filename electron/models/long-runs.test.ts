import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../e2e/fixtures/command.ts';
import { call, open, say } from '../../e2e/fixtures/scripted-model.ts';
import { startSite } from '../../e2e/fixtures/servers.ts';
import { HOSTED } from '../../e2e/fixtures/strict/index.ts';
import { converse, provider } from './hosted.fixture.ts';

const MODELS = [...HOSTED, ['ollama', 'qwen3.5:9b']];
const STAGES = ['expiry', 'images', 'calls', 'outputs', 'summary', 'window', 'oversize'];
const prose = (count) => 'The kettle boils a litre of water in four minutes. '.repeat(count);

const CHAT = "import('openai/resources/chat/completions').ChatCompletionCreateParamsStreaming";
/** Each provider's request in its makers' own types, and the fields that a server of chat completions adds. */
const TYPES = {
  anthropic: ["import('@anthropic-ai/sdk/resources/beta/messages').MessageCreateParamsStreaming"],
  openai: ["import('openai/resources/responses/responses').ResponseCreateParamsStreaming"],
  google: [
    'Wire<{ contents: G.Content[]; systemInstruction?: G.Content; tools?: G.Tool[]; toolConfig?: G.ToolConfig; generationConfig?: G.GenerationConfig }>',
  ],
  openrouter: [CHAT, 'reasoning', 'reasoning_details', 'tool.name'],
  deepseek: [CHAT, 'thinking', 'reasoning_content'],
  ollama: [CHAT, 'reasoning'],
};
/** Google's enums travel as their strings. */
const PRELUDE = `import type * as G from '@google/genai';
type Wire<T> = T extends string ? \`\${T}\` | Lowercase<\`\${T}\`> : T extends object ? { [K in keyof T]: Wire<T[K]> } : T;`;

function typeErrorsIn(name, bodies) {
  const [type, ...added] = TYPES[name];
  const cache = join(ROOT, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'bodies-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  function known(key, value) {
    return added.includes(key) || added.includes(`${this.role}.${key}`) ? undefined : value;
  }
  const literal = (body) => JSON.stringify(body, known, 1);
  const checks = bodies.map((body) => `(${literal(body)}) satisfies ${type};`);
  writeFileSync(join(folder, 'bodies.ts'), [PRELUDE, ...checks].join('\n'));
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'preserve', types: [] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['bodies.ts'] }));
  const { stdout, stderr } = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', folder]);
  return `${stdout}${stderr}`.slice(0, 3000);
}

function stepOf(step, shop) {
  if (step === 100) return say('Compared');
  if (step <= 8) return open(shop, `/${step}`);
  if (step <= 14) return step % 3 ? call('screenshot') : call('grep', { pattern: `none-${step}` });
  if (step === 15) return { calls: ['a', 'b', 'c'].flatMap((name) => open(shop, `/long-${name}`).calls) };
  if (step % 20 === 0) return open(shop, `/long-${step}`);
  // A call of a tool that does not exist is a call and a result, and costs no work in the browser.
  const action = step % 3 ? call('count', { step }) : call('grep', { pattern: `kettle|${step}` });
  return { ...action, text: `Note ${step}: ${prose(36)}` };
}

test.each(MODELS)(
  '%s takes 100 steps through every compaction, and another provider takes over @soak',
  async (name, model) => {
    const shop = await startSite({ '*': ({ url }) => `<p>${url} ${prose(url.includes('long') ? 350 : 40)}</p>` });
    onTestFinished(() => void shop.close());
    let [steps, summaries] = [0, 0];
    const first = await provider(
      name,
      model,
      ({ isSide, raw }) => {
        if (!isSide) return { ...stepOf(++steps, shop), reasoning: `Thought ${steps}.` };
        if (!raw.includes('You summarise')) return say(JSON.stringify({ done: steps === 100, plan: 'Go on.' }));
        return say(++summaries === 1 ? '' : 'Kettles were seen.');
      },
      { window: 24_000 },
    );
    const { ask, eventsOf } = converse({ helperModel: '', planEvery: 25, diagnosis: { enabled: false } });

    expect(await ask(first, `Compare the kettles on ${shop.url}`, { effort: 'medium' })).toEqual({
      status: 'done',
      answer: 'Compared',
    });
    expect(first.refusals).toEqual([]);
    expect(eventsOf('compaction').map(({ stage }) => stage)).toEqual(expect.arrayContaining(STAGES));
    expect(eventsOf('side-failed')).toMatchObject([{ purpose: 'summary', reason: 'Its reply was empty.' }]);
    const withPicture = first.accepted.find((body) => JSON.stringify(body).includes('/9j/'));
    expect(JSON.stringify(withPicture)).toMatch(/Thought 9\.|"encrypted_content":"|"reasoning\.encrypted"/);
    const side = first.accepted.find(({ tools }) => !tools);
    expect(typeErrorsIn(name, [withPicture, side, first.accepted.findLast(({ tools }) => tools)])).toBe('');

    const [nextName, nextModel] = MODELS[(MODELS.findIndex(([each]) => each === name) + 1) % MODELS.length];
    const replies = [
      { ...call('grep', { pattern: 'none' }), reasoning: 'Hm.' },
      say('Still the same'),
      say('{"done": true}'),
    ];
    const second = await provider(nextName, nextModel, replies);
    expect(await ask(second, 'And now?')).toEqual({ status: 'done', answer: 'Still the same' });
    expect(second.refusals).toEqual([]);
  },
  120_000,
);
