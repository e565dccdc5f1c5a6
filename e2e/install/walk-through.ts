import { call, expect, open, say } from '../fixtures/app.ts';
import { scriptedSettings } from '../fixtures/window-client.ts';

/**
 * Uses, through the window, each part that needs a file at run time: the browser, the script isolate's worker and
 * WebAssembly, and Chaperone's Node in the sandbox. `show` opens the app once its settings are written.
 */
export async function walkThrough({ site, model, settings }, show) {
  const shop = await site(`<p>A kettle costs 20.</p>`);
  const script = call('run', { code: 'return [6 * 7, await browser.grep("kettle")].join(" ")' });
  const endpoint = await model([open(shop), script, say('It costs 20.')]);
  settings(scriptedSettings(endpoint));

  const app = await show();
  await app.send(`What does a kettle cost on ${shop.url}?`);
  await app.expectStatus('Done');
  expect(endpoint.views[2].last).toMatch(/42 .*A kettle costs 20/s);
  if (process.platform === 'win32') return;
  await app.show('Settings');
  await app.page.getByRole('tab', { name: 'Sandbox' }).click();
  await expect(app.page.getByRole('list', { name: 'Live check' })).toContainText('The workspace can be written');
}
