import { describe, expect, test } from 'vitest';
import { browserFixture, SECRET } from './browser.fixture.ts';
import { EDITORS, editorPage, withPackages } from './editors.fixture.ts';

const { world, browser, call, open } = browserFixture();

/** Opens an editor, alone or in a frame of another site, where it gets no real input. */
async function openEditor(name, initial, isFramed = false, hash = '') {
  const { html, script } = await editorPage(name, initial);
  world.pages = withPackages({ 'http://shop.test/': html, 'http://shop.test/bundle.js': script });
  if (isFramed)
    await open('<iframe src="http://shop.test/" width="700" height="400"></iframe>', {}, 'http://portal.test/');
  else await call('navigate', { url: `http://shop.test/${hash}` });
  const { tab } = await browser.ready();
  const frame = tab.page.frames()[isFramed ? 1 : 0];
  await frame.waitForFunction('window.saved');
  const ref = (await call('snapshot')).text.match(/^textbox .*?\[ref=(\w+)\]/m)?.[1];
  return {
    ref,
    saved: () => frame.evaluate('saved()'),
    bold: () => frame.evaluate('bold()'),
    read: () => call('read', { ref }),
    async does(tool, input) {
      const { failed, text } = await call(tool, { ref, ...input });
      expect(failed, text).toBeUndefined();
    },
  };
}

const named = (isCode) => Object.keys(EDITORS).filter((name) => Boolean(EDITORS[name].isCode) === isCode);
const PROSE = `It's $5.50 (10% off), "très" <b>bon</b> 茶 🍵`;
const CODE = `func a() {\n\tif (b["c"]) {\n        d('é茶🍵') // {\n\n  }  \n}\n`;
const LONG = Array.from({ length: 3000 }, (_, line) => `${' '.repeat(line % 5)}line(${line})`).join('\n');

describe.each([
  ['on a page', false],
  ['in a frame of another site', true],
])('%s @soak', { timeout: 120_000 }, (_, isFramed) => {
  test.each(named(false))('%s saves what was filled, typed and replaced', async (name) => {
    const { does, saved, bold, read } = await openEditor(name, 'Old one\nOld two', isFramed);
    await does('fill', { text: PROSE });
    expect(await saved()).toBe(PROSE);
    await does('fill', { text: `First\n${PROSE}\nLast` });
    expect([await saved(), (await read()).text]).toEqual(Array(2).fill(`First\n${PROSE}\nLast`));
    await does('fill', { text: '' });
    expect(await saved()).toBe('');
    await does('type', { text: "It's (5.5%) é\nTea is hot today" });
    expect(await saved()).toBe("It's (5.5%) é\nTea is hot today");

    await does('focus', { select: 'is hot' });
    await does('press', { key: 'Control+b' });
    await does('fill', { replace: 'Tea is hot', text: 'Green tea is hot' });
    await does('fill', { replace: 'hot today', text: 'warm today' });
    await does('fill', { replace: ' (5.5%)', text: '' });
    expect([await saved(), await bold()]).toEqual(["It's é\nGreen tea is warm today", 'is warm']);
    await does('fill', { text: '<secret>key</secret>' });
    expect(await saved()).toBe(SECRET);
  });

  test.each(named(true))('%s gives all its text, and saves code unchanged', async (name) => {
    const { does, saved, read } = await openEditor(name, LONG, isFramed);
    expect((await read()).text === LONG).toBe(true);
    await does('fill', { replace: 'line(2500)', text: 'if (x) {\n y' });
    expect((await saved()) === LONG.replace('line(2500)', 'if (x) {\n y')).toBe(true);
    await does('fill', { text: CODE });
    await does('fill', { replace: 'b["c"]', text: 'b[' });
    expect(await saved()).toBe(CODE.replace('b["c"]', 'b['));
    for (const text of ['(', '']) {
      await does('fill', { text });
      expect(await saved()).toBe(text);
    }
    expect((await read()).text).toBe('The field is empty.');
    await does('type', { text: 'a.b = 5%' });
    await read();
    await does('type', { text: CODE });
    expect(await saved()).toBe(`a.b = 5%${CODE}`);
    await does('press', { key: 'Control+a' });
    await does('type', { text: '<secret>key</secret>' });
    expect(await saved()).toBe(SECRET);
  });
});

test.each(named(true))('%s is read whole while it is read-only, and a fill fails', async (name) => {
  const { ref, saved, read } = await openEditor(name, LONG, false, '#locked');
  expect((await read()).text === LONG).toBe(true);
  expect(await call('fill', { ref, text: 'new' })).toMatchObject({ failed: true });
  expect((await saved()) === LONG).toBe(true);
});
