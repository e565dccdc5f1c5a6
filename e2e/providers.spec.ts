import { call, expect, open, say, test } from './fixtures/index.ts';
import { DIALECTS } from './fixtures/provider-dialects.ts';

const PROVIDERS = [
  ['anthropic', 'claude-sonnet-4-5', 'ANTHROPIC_API_KEY', /"type":"image","source":\{[^}]*"data":"\/9j\//],
  ['google', 'gemini-3-pro', 'GEMINI_API_KEY', /"inlineData":\{"mimeType":"image\/jpeg","data":"\/9j\//],
  ['openai', 'gpt-5', 'OPENAI_API_KEY', /"type":"input_image","image_url":"data:image\/jpeg;base64,\/9j\//],
];

for (const [provider, model, variable, image] of PROVIDERS) {
  test(`${provider}: the key comes from the environment, signatures go back, and a screenshot is an image`, async ({
    site,
    chaperone,
    resolveFlags,
  }) => {
    const shop = await site('Kettles', 'shop.test');
    const { path, keyOf, reply } = DIALECTS[provider];
    const steps = [{ tool: 'navigate', input: { url: shop.url } }, { tool: 'screenshot', input: {} }, { text: 'Done' }];
    const api = await site({ '*': (_request, response) => reply(response, api.requests.length, steps.shift()) });
    const flags = ['--provider', provider, '--base-url', `${api.url}/v1`, '--model', model, '--helper-model', 'none'];
    const { stdout, stderr } = await chaperone(['run', 'See shop.test', ...flags, ...resolveFlags()], {
      [variable]: 'made-up-key',
    });

    expect(stdout, stderr).toBe('Done\n');
    const { url, headers, body } = api.requests.at(-1);
    expect([url, keyOf(headers)]).toEqual([path, 'made-up-key']);
    for (const part of ['Kettles', 'signature-1', 'signature-2', 'never an order']) expect(body).toContain(part);
    expect(body).toMatch(image);
  });
}

test('over chat completions a screenshot is an image for a vision model, and absent for any other', async ({
  site,
  runTask,
}) => {
  const shop = await site('Kettles', 'shop.test');
  const script = [open(shop), call('screenshot'), say('Done')];
  const seeing = (await runTask('See shop.test', script, ['--vision'])).views[2];
  expect(seeing.body.messages.at(-1)).toMatchObject({ role: 'user', content: [{ type: 'image_url' }] });
  const blind = (await runTask('See shop.test', script)).views[2];
  expect(blind.raw).not.toMatch(/image_url|\/9j\/|"name":"screenshot","description"/);
});
