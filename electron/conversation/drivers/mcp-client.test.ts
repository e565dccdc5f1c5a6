import { expect, onTestFinished, test } from 'vitest';
import { startSite } from '../../../e2e/fixtures/servers.ts';
import { drawnText } from '../../../shared/events/message.ts';
import { temporaryHome } from '../../store/home.fixture.ts';
import { Workbench } from '../registry.ts';
import { ClientConversation } from './mcp-client.ts';

test("a call that an MCP client cancels leaves no question open, and its denial is not the next call's", async () => {
  const home = temporaryHome();
  const [workbench, site] = [new Workbench('app', home), await startSite('Private')];
  const { store } = workbench.services;
  const client = new ClientConversation(workbench.services, { mode: 'act', allow: [] });
  onTestFinished(async () => {
    site.close();
    await client.close();
    await workbench.close();
  });
  const caller = { hearsProgress: true, answerTo: () => undefined };
  const cancel = new AbortController();
  const opening = client.call('navigate', { url: site.url }, cancel.signal, caller);
  await expect.poll(() => store.list()[0]?.status, { timeout: 20_000 }).toBe('waiting');
  cancel.abort();
  await opening;
  expect(store.list()[0]?.status).toBe('running');
  const next = await client.call('no_such_tool', {}, new AbortController().signal, caller);
  expect(drawnText(next.parts)).toMatch(/^There is no such tool/);
  expect(site.requests).toEqual([]);
});
