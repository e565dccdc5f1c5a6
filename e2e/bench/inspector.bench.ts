// How the inspector's first paint, scrolling and search grow with a history. The tool outputs are the given pages' text.

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { findBrowser } from '../../electron/browser/find-browser.ts';
import { DISABLE_FEATURES } from '../../electron/browser/flags.ts';
import { environmentFor, startCommand } from '../fixtures/command.ts';
import { longHistory, withPictures } from '../fixtures/long-history.ts';
import { against, median, printTable } from './browser/figures.ts';

const OPENINGS = 5;
const PAGE_LENGTH = 3000;
const [folder = ''] = process.argv.slice(2);
const corpus = readdirSync(folder)
  .filter((name) => name.endsWith('.html'))
  .map((name) => readFileSync(join(folder, name), 'utf8').replace(/<(style|script).*?<\/\1>|<[^>]*>/gs, ' '))
  .join(' ')
  .replace(/\s+/g, ' ');
const pageOf = (round: number): string => corpus.slice((round * PAGE_LENGTH) % corpus.length).slice(0, PAGE_LENGTH);

const HISTORIES = {
  '2,000 messages': () => longHistory(2000, pageOf),
  '20,000 messages': () => longHistory(20_000, pageOf),
  '2,000 with 50 images': () => withPictures(longHistory(2000, pageOf), 50, 1000),
};

/** From the click on a conversation to the frame after its first message is visible. */
function timeOpening(page: Page, index: number): Promise<number> {
  return page.evaluate(async (index) => {
    const frame = (): Promise<unknown> => new Promise(requestAnimationFrame);
    const isShown = (): boolean =>
      document.querySelector('[data-position="0"]')?.checkVisibility({ visibilityProperty: true }) === true;
    document.querySelector<HTMLElement>('[aria-label="New task"]')?.click();
    await new Promise((resolve) => setTimeout(resolve, 300));
    const start = performance.now();
    document.querySelectorAll<HTMLElement>('.conversation')[index]?.click();
    while (!isShown()) await frame();
    await frame();
    return performance.now() - start;
  }, index);
}

/** Turns the wheel, then drags the scroll bar from end to end. Gives the tasks of more than 50 ms. */
function longTasksIn(page: Page): Promise<number[]> {
  return page.evaluate(async () => {
    const list = document.querySelector('[aria-label="Messages"]');
    if (!list) throw new Error('The messages are not shown.');
    const durations: number[] = [];
    const observer = new PerformanceObserver((entries) =>
      durations.push(...entries.getEntries().map(({ duration }) => duration)),
    );
    observer.observe({ type: 'longtask' });
    for (let turn = 0; turn < 200; turn++) {
      list.scrollTop += 120;
      await new Promise(requestAnimationFrame);
    }
    for (let stop = 1; stop <= 20; stop++) {
      list.scrollTop = (list.scrollHeight * stop) / 20;
      await new Promise((resolve) => setTimeout(resolve, 150));
    }
    observer.disconnect();
    return durations;
  });
}

async function timeSearch(page: Page): Promise<number> {
  const start = performance.now();
  await page.getByRole('searchbox', { name: 'Search these messages' }).fill('鼗鼓');
  await page.getByText('No message matches').waitFor();
  return performance.now() - start;
}

const scratch = mkdtempSync(join(tmpdir(), 'chaperone-bench-'));
const env = environmentFor(join(scratch, 'home'));
const cases: { name: string; megabytes: number; importMs: number; openings: number[] }[] = [];
const server = startCommand(['serve'], env);
const browser = await chromium.launch({
  executablePath: findBrowser(),
  args: [DISABLE_FEATURES, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
try {
  const url = await server.firstLine();
  for (const [name, make] of Object.entries(HISTORIES)) {
    const [file, text] = [join(scratch, 'history.json'), JSON.stringify(make())];
    writeFileSync(file, text);
    const start = performance.now();
    const { code, stderr } = await startCommand(['import', file], env).ended;
    if (code !== 0) throw new Error(stderr);
    console.error(`Imported ${name}`);
    cases.unshift({
      name,
      megabytes: Buffer.byteLength(text) / 1e6,
      importMs: performance.now() - start,
      openings: [],
    });
  }
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(url);
  await page
    .locator('.conversation')
    .nth(cases.length - 1)
    .waitFor();
  for (let round = 0; round < OPENINGS; round++) {
    for (const [index, { openings }] of cases.entries()) openings.push(await timeOpening(page, index));
  }
  const rows: (string | number)[][] = [];
  for (const [index, { name, megabytes, importMs, openings }] of cases.entries()) {
    await timeOpening(page, index);
    const tasks = await longTasksIn(page);
    const long = tasks.length > 0 ? `${tasks.length}, up to ${Math.max(...tasks)} ms` : 'none';
    rows.unshift([name, megabytes, importMs, median(openings), long, await timeSearch(page)]);
  }
  console.log(`Inspector, on ${cpus().length} cores of ${cpus()[0]?.model}\n`);
  printTable(['History', 'MB', 'Import, ms', 'First paint, ms', 'Tasks over 50 ms in scrolling', 'Search, ms'], rows);
  console.log(`First paint of 20,000 messages over 2,000: ${against(Number(rows[1]?.[3]) / Number(rows[0]?.[3]), 2)}`);
} finally {
  await Promise.all([browser.close(), server.end()]);
  rmSync(scratch, { recursive: true, force: true });
}
