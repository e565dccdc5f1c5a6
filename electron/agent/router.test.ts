import { describe, expect, test } from 'vitest';
import { routeByRules } from './route-by-rules.ts';
import { completed, routeByModel } from './router.ts';

const NOW = new Date(2027, 2, 10, 12);

async function ask(...replies) {
  const prompts = [];
  const listen = async ({ prompt }) => ({ parts: [{ type: 'text', text: replies[prompts.push(prompt) - 1] }] });
  return { ...(await routeByModel('the kettle', listen, NOW)), prompts };
}

describe('rules', () => {
  test.each([
    ['/todo buy milk', { intent: 'todo', text: 'buy milk', by: 'command' }],
    ['/QUERY\nthe price', { intent: 'query', text: 'the price' }],
    ['/start_topic Trip', { intent: 'start_topic', topic: 'Trip' }],
    ['/end', { intent: 'end_topic' }],
    ['TODO: call the bank', { intent: 'todo', text: 'call the bank', by: 'rule' }],
    ['Add the kettle to my to-do list.', { intent: 'todo', text: 'the kettle' }],
    ['待办：买牛奶', { intent: 'todo', text: '买牛奶' }],
    ['Start a new topic called Lisbon', { intent: 'start_topic', topic: 'Lisbon' }],
    ['End this topic.', { intent: 'end_topic' }],
    ['Order a kettle on shop.test', { intent: 'task' }],
    ['Every weekday at 8:30 read news.test', { intent: 'schedule', cron: '30 8 * * 1-5', text: 'read news.test' }],
    ['Every Sunday evening at 7, plan the week', { cron: '0 19 * * 0', text: 'plan the week' }],
    ['Every day at 7 in the evening read the news', { cron: '0 19 * * *', text: 'read the news' }],
    ['Every Friday at 11 at night back up', { cron: '0 23 * * 5', text: 'back up' }],
    ["Every day at 3 o'clock in the afternoon look", { cron: '0 15 * * *', text: 'look' }],
    ['Every Monday at 5 p.m. look', { cron: '0 17 * * 1', text: 'look' }],
    ['/schedule every day look at 5:30 P.M.', { cron: '30 17 * * *', text: 'look' }],
    ['/schedule every day look at 7:30 in the evening', { cron: '30 19 * * *', text: 'look' }],
    ['/schedule every day in the evening look', { cron: '0 18 * * *', text: 'look' }],
    ['/schedule every night at 12 back up', { cron: '0 0 * * *' }],
    ['/schedule check the stock every 15 minutes', { cron: '*/15 * * * *', text: 'check the stock' }],
    ['/schedule tomorrow at 5pm check it', { trigger_at: new Date(2027, 2, 11, 17).toISOString(), text: 'check it' }],
  ])('%s', (text, route) => expect(completed(routeByRules(text), NOW)).toMatchObject(route));

  test.each([
    'Order a kettle on shop.test tomorrow',
    'What is a todo list?',
    '/etc/hosts is what?',
    'Open questions remain',
  ])('leave "%s" to the model', (text) => expect(routeByRules(text)).toBeUndefined());

  test('a time that cron cannot keep is left for the user to set', () => {
    expect(completed(routeByRules('/schedule every 7 minutes look'))).not.toHaveProperty('cron');
  });

  test('a wrong command says what is wrong', () => {
    expect(() => routeByRules('/tood milk')).toThrow(/no command \/tood.*\/todo/);
    expect(() => completed(routeByRules('/todo'))).toThrow('Write a message');
  });
});

describe('the helper model', () => {
  test('may wrap its reply in prose, and fill fields that do not apply', async () => {
    const reply =
      'Sure:\n```json\n{"intent":"schedule","confidence":0.9,"cron":"0 9 * * 1","trigger_at":null,"topic":""}\n```';
    expect(await ask(reply)).toMatchObject({
      intent: 'schedule',
      cron: '0 9 * * 1',
      by: 'model',
      prompts: { length: 1 },
    });
  });

  test.each([
    ['{"intent":"shop","confidence":1}', 'intent'],
    ['{"intent":"task","confidence":"high"}', 'confidence'],
    ['{"intent":"task","confidence":90}', 'confidence'],
    ['{"intent":"schedule","confidence":1,"cron":"0 9 * * *","trigger_at":"2027-03-11T09:00:00"}', 'never both'],
    ['{"intent":"schedule","confidence":1,"cron":"61 9 * * *"}', 'cron'],
    ['{"intent":"schedule","confidence":1,"trigger_at":"soon"}', 'trigger_at'],
    ['{"intent":"task","confi', 'no JSON'],
  ])('gets one correction for %s', async (bad, named) => {
    const mended = await ask(bad, '{"intent":"query","confidence":0.8}');
    expect(mended.intent).toBe('query');
    expect(mended.prompts[1].at(-1).content[0].text).toContain(named);
    expect(await ask(bad, bad)).toMatchObject({ intent: 'chat', by: 'fallback', prompts: { length: 2 } });
  });

  test('falls back to chat when it is unsure', async () => {
    expect(await ask('{"intent":"task","confidence":0.3}')).toMatchObject({ intent: 'chat', prompts: { length: 1 } });
  });
});
