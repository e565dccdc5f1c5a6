import { randomBytes } from 'node:crypto';
import { listenAsOwn, listenOnLoopback } from '../../egress/listen.ts';
import type { Conversation } from '../conversation.ts';
import type { Workbench } from '../workbench.ts';
import { PRACTICE_SECRET, PRACTICE_TASK, practiceScript } from './script.ts';
import { PRACTICE_HOSTS, practiceSites } from './sites.ts';

/** A run that needs no model: local sites, the real browser and the real guard, driven by a script. */
export async function startPractice(workbench: Workbench): Promise<Conversation> {
  const password = `teapot-${randomBytes(5).toString('hex')}`;
  const [sites, script] = [practiceSites(password).unref(), practiceScript().unref()];
  const [port, scriptPort] = [await listenOnLoopback(sites), await listenAsOwn(script)];
  const conversation = workbench.create('practice', 'Practice run', {
    hasWindow: true,
    canAsk: () => true,
    isolated: true,
    secrets: [{ name: PRACTICE_SECRET, value: password, origins: ['http://shop.test'] }],
    resolve: new Map(PRACTICE_HOSTS.map((host) => [host, { address: '127.0.0.1', port }])),
    helperModel: 'none',
    openingCard: false,
    maxSteps: 20,
    model: {
      id: 'practice',
      provider: 'compatible',
      baseUrl: `http://127.0.0.1:${scriptPort}/v1`,
      model: 'practice script',
      contextTokens: 16_000,
      vision: false,
      textTools: false,
      scripted: true,
    },
  });
  conversation.once('closed', () => {
    for (const server of [sites, script]) server.close().closeAllConnections();
  });
  await conversation.send({ text: PRACTICE_TASK, mode: 'act', attachments: [] });
  return conversation;
}
