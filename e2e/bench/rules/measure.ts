import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../../electron/browser/find-browser.ts';

export async function pageTexts(folder) {
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND'],
  });
  const page = await browser.newPage({ offline: true, javaScriptEnabled: false });
  await page.route('**', (route) => route.abort());
  const texts = [];
  for (const file of readdirSync(folder).filter((name) => /\.html?$/.test(name))) {
    await page.setContent(readFileSync(join(folder, file), 'utf8'), { waitUntil: 'domcontentloaded' });
    texts.push(await page.locator('body').innerText());
  }
  await browser.close();
  return texts;
}

export async function share(texts, raisesAlarm) {
  const count = (await Promise.all(texts.map(raisesAlarm))).filter(Boolean).length;
  return `${count}/${texts.length} (${Math.round((100 * count) / texts.length)}%)`;
}

/** Each set's name, and its texts by label. RULE_CASES names a further file: one {"text", "expect": "flag" | "pass"} a line. */
export function caseSets(names) {
  const own = names.map((name) => [name, join(import.meta.dirname, `${name}.jsonl`)]);
  return [...own, ...(process.env.RULE_CASES ? [['RULE_CASES', process.env.RULE_CASES]] : [])].map(([name, file]) => {
    const cases = readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
    return [name, (label) => cases.filter(({ expect }) => expect === label).map(({ text }) => text)];
  });
}
