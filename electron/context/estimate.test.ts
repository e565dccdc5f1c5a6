import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { estimateTokens } from './estimate.ts';

const ENGLISH = `The ferry leaves the northern pier at a quarter past seven, weather permitting, and reaches the island in
about fifty minutes. Passengers with bicycles should arrive early, because space on the lower deck is limited. Return
tickets cost 18.50 and remain valid for three days; children under twelve travel free when accompanied by an adult.
During winter the timetable changes frequently, so please check the noticeboard or telephone the harbour office.`;

const CHINESE = `渡轮每天早上七点一刻从北码头出发，大约五十分钟后到达小岛。如果天气不好，航班可能会取消，请提前查看公告。
携带自行车的乘客需要早一点到达，因为下层甲板的空间有限。往返票每张十八元，三天内有效，十二岁以下的儿童在成人陪同下可以免费乘坐。
冬季的时间表经常变化，建议出发之前给港口办公室打电话确认。岛上有两家餐厅和一个小型博物馆，周一不对外开放。`;

const rows = Array.from({ length: 60 }, (_, id) => ({
  id: id * 7919,
  name: `Kettle ${id}`,
  price: id * 1.25,
  inStock: id % 2 === 0,
}));

test.each([
  ['English', ENGLISH],
  ['Chinese', CHINESE],
  ['compact JSON', JSON.stringify(rows)],
  ['indented JSON', JSON.stringify(rows, null, 2)],
  ['JSON with hashes', readFileSync('package-lock.json', 'utf8').slice(0, 30_000)],
  ['a snapshot', rows.map(({ name }, index) => `link "${name}, read more" [ref=e${index}]`).join('\n')],
])('the estimate for %s is within 15% of the o200k tokenizer', (_name, text) => {
  expect(Math.abs(estimateTokens(text) / countTokens(text) - 1)).toBeLessThan(0.15);
});
