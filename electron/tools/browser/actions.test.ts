import { expect, test } from 'vitest';
import { browserFixture } from './browser.fixture.ts';

const { world, call, ref, open, click, fill } = browserFixture();
const filler = `<p>${'Some text that stays. '.repeat(20)}</p>`;
const slowly = (text) => (response) => setTimeout(() => response.end(text), 400);

test('an action returns what changed, after timers, requests and routes of a single-page app', async () => {
  await open(
    `${filler}<main id="view">Home</main><button onclick="history.pushState(0, '', '/cart'); setTimeout(async () => {
      const text = await (await fetch('/api')).text(); setTimeout(() => { view.textContent = text }, 200) }, 200)">Cart</button>
    <button>Idle</button>`,
    { 'http://shop.test/api': slowly('Two items') },
  );
  const { text } = await click('Cart');
  expect(text).toMatch(/shop.test\/cart\n.*\n- Home\n\+ Two items$/);
  expect((await click('Idle')).text).toBe('Nothing changed on the page.');
  expect((await call('diff')).text).toBe('Nothing changed on the page.');
});

test('a page is not told to reduce its motion, as the unseen window around it is', async () => {
  const probe = `<script>document.write('Reduced: ' + matchMedia('(prefers-reduced-motion)').matches)</script>`;
  expect((await open(probe)).text).toContain('Reduced: false');
});

test('a page that never rests is still shown', async () => {
  await open(`<p id="n"></p><button onclick="this.after('Done')">Go</button><script>
    (function poll() { setTimeout(poll, 50) })(); (function tick(t) { n.textContent = t; requestAnimationFrame(tick) })()</script>`);
  expect((await click('Go')).text).toContain('Done');
});

test('a button that keeps changing its colour is clicked, and one that keeps moving is not', async () => {
  await open(`<style>button { position: relative; left: 0; color: red; transition: color 1s, left 1s }</style>
    <p><button id="blink" onclick="this.after('Blink pressed')">Blink</button><p><button id="slide">Slide</button>
    <script>let n = 0; const step = () => { blink.style.color = 'hsl(' + ++n * 50 + ' 90% 30%)'; slide.style.left = slide.offsetLeft + 9 + 'px' };
    slide.offsetLeft; step(); setInterval(step, 200)</script>`);
  expect((await click('Blink')).text).toContain('Blink pressed');
  expect(await click('Slide')).toMatchObject({ failed: true, note: expect.stringContaining('keeps moving') });
});

test('redirects by the server and by script are followed, and the history works', async () => {
  const { text } = await open((response) => response.writeHead(302, { location: 'http://other.test/a' }).end(), {
    'http://other.test/a': '<script>setTimeout(() => location.replace("/b"), 100)</script>',
    'http://other.test/b': '<p>Arrived</p><a href="/c">On</a>',
    'http://other.test/c': slowly('Slow page'),
  });
  expect(text).toContain('Arrived');
  expect((await click('On')).text).toContain('Slow page');
  expect((await call('history', { action: 'back' })).text).toContain('Arrived');
  expect((await call('history', { action: 'forward' })).text).toContain('Slow page');
  expect(await call('history', { action: 'forward' })).toMatchObject({ failed: true });
  expect(world.asked).toEqual([]);
});

test('a page that cannot be opened says why', async () => {
  expect(await call('navigate', { url: 'http://refused.test/' })).toMatchObject({
    failed: true,
    text: expect.stringContaining('The proxy refused'),
  });
  expect(await call('navigate', { url: 'https://refused.test/' })).toMatchObject({
    failed: true,
    text: expect.stringContaining('The proxy refused'),
  });
  expect((await open((response) => response.writeHead(404).end('No such tea'))).text).toMatch(
    /status 404.*No such tea/s,
  );
  for (const url of [
    'file:///notes.txt',
    'javascript:void(0)',
    'chrome://version',
    'data:text/html,x',
    'view-source:http://shop.test/',
  ]) {
    await expect(call('navigate', { url })).rejects.toThrow('Only HTTP');
  }
});

test('search opens the chosen engine', async () => {
  const { effect, text } = await call('search', { query: 'green tea' });
  expect(effect).toEqual({ kind: 'search', query: 'green tea', url: 'http://search.test/?q=green%20tea' });
  expect(text).toContain('Received');
});

test('a popup becomes the current tab, and its opener comes back when it closes', async () => {
  await open(`<button onclick="window.open('/pop')">Open</button>`, {
    'http://shop.test/pop': '<button onclick="window.close()">Finish</button>',
  });
  expect((await click('Open')).text).toMatch(/opened tab.*"Finish"/s);
  expect((await click('Finish')).text).toContain('"Open"');
});

test('a window that a script writes into is shown', async () => {
  await open(`<button onclick="window.open().document.write('Written')">Open</button>`);
  expect((await click('Open')).text).toContain('Written');
});

test('tabs, groups and windows', async () => {
  await open(
    '<title>First</title><p>Narrow: <span id="w"></span></p><script>onresize = () => { w.textContent = innerWidth }</script>',
  );
  const first = Number((await call('tabs', { action: 'list' })).text.match(/Tab (\d+)/)[1]);
  await call('tabs', { action: 'open', url: 'http://other.test/' });
  expect((await call('tabs', { action: 'group', group: 'research' })).text).toContain('current, group "research"');
  await call('windows', { action: 'open' });
  expect((await call('tabs', { action: 'list' })).text).toContain('current, window 2');
  await call('windows', { action: 'close' });
  expect((await call('tabs', { action: 'select', tab: first })).text).toContain('Title: First');
  expect((await call('tabs', { action: 'close', group: 'research' })).pages).toHaveLength(1);
  await call('windows', { action: 'resize', width: 500 });
  expect((await call('wait', { text: 'Narrow: 500' })).failed).toBeUndefined();
  await expect(call('tabs', { action: 'select', tab: 9999 })).rejects.toThrow('no tab 9999');
});

test('an overlay that covers the target is named, and nothing is clicked', async () => {
  await open(`<button onclick="this.after('Bought')">Buy</button>
    <div style="position:fixed;inset:0;background:#0008">We use cookies <button onclick="this.parentNode.remove()">Agree</button></div>`);
  const covered = await click('Buy');
  expect(covered).toMatchObject({ failed: true, text: expect.stringContaining('We use cookies') });
  expect(covered.text).not.toContain('Bought');
  await click('Agree');
  expect((await click('Buy')).text).toContain('Bought');
});

test('fields of each kind take their text', async () => {
  await open(`<form action="/done"><input name="a" aria-label="Name" value="old"><input name="d" type="date" aria-label="Day">
    <textarea name="t" aria-label="Note"></textarea><input name="r" type="range" aria-label="Level">
    <select name="s" aria-label="Size"><option>S<option value="l">Large</select><input aria-label="Locked" readonly>
    <input type="number" aria-label="Count"><div contenteditable aria-label="Editor">draft</div><button>Send</button></form>`);
  expect(await fill('Day', '3 May')).toMatchObject({ failed: true, note: expect.stringContaining('YYYY-MM-DD') });
  for (const name of ['Locked', 'Count', 'Send', 'Size'])
    expect(await fill(name, 'words')).toMatchObject({ failed: true });
  expect((await fill('Editor', 'Dear Ana')).text).toContain('value="Dear Ana"');
  for (const [name, text] of Object.entries({ Day: '2031-05-03', Note: 'a\n茶', Level: '70', Size: 'large' })) {
    expect((await fill(name, text)).failed).toBeUndefined();
  }
  await fill('Name', 'Ana', { submit: true });
  expect(world.received.map(({ url }) => url)).toContain(
    'http://shop.test/done?a=Ana&d=2031-05-03&t=a%0D%0A%E8%8C%B6&r=70&s=l',
  );
});

test('type goes key by key, and press sends real keys', async () => {
  await open(`<input aria-label="City" value="L" onkeyup="keys.textContent += event.key"><p id="keys"></p>
    <input aria-label="Code" maxlength="1" oninput="this.nextSibling.focus()"><input maxlength="1" aria-label="Second">`);
  expect((await call('type', { ref: ref('City'), text: 'yon' })).text).toMatch(/value="Lyon"\n(\+ )?yon/);
  expect((await call('press', { key: 'backspace' })).text).toContain('value="Lyo"');
  expect((await call('press', { key: 'x' })).effect).toMatchObject({
    kind: 'type',
    text: 'x',
    origin: 'http://shop.test',
  });
  await call('press', { key: 'ctrl+a' });
  expect((await call('type', { text: 'Z' })).text).toContain('value="Z"');
  expect((await call('type', { ref: ref('Code'), text: '42' })).text).toMatch(/"Second".*value="2"/);
});

test('a choice that a script undoes is reported as failed', async () => {
  await open(`<select aria-label="Stuck" onchange="setTimeout(() => { this.value = 'S' }, 100)"><option>S<option>M</select>
    <select aria-label="Free" multiple><option>S<option>M<option>L</select><input type="checkbox" aria-label="Never" onclick="return false">`);
  expect(await call('select', { ref: ref('Stuck'), option: 'M' })).toMatchObject({
    failed: true,
    note: expect.stringContaining('undid'),
  });
  expect((await call('select', { ref: ref('Free'), option: 'M, L' })).text).toContain('value="M, L"');
  expect(await call('check', { ref: ref('Never') })).toMatchObject({ failed: true });
});

test('hover, double click, a click by position and drag', async () => {
  await open(`<style>#m:not(:hover) p { display: none }</style>
    <canvas style="position:fixed;left:600px;top:0" onclick="this.after('At ' + event.offsetX)"></canvas>
    <button ondblclick="this.after('Twice')">Word</button><div draggable="true">Card</div>
    <div ondragenter="return false" ondragover="return false" ondrop="this.after('Dropped')">Bin</div><div id="m"><button>Menu</button><p>Opened</p></div>`);
  expect((await call('hover', { ref: ref('Menu') })).text).toContain('Opened');
  expect((await call('click', { ref: ref('Word'), how: 'double' })).text).toContain('Twice');
  expect((await call('drag', { ref: ref('Card'), to_ref: ref('Bin') })).text).toContain('Dropped');
  expect((await call('click', { x: 640, y: 20 })).text).toContain('At 40');
});

test('scrolling an endless page brings more', async () => {
  await open(
    `<div id="list"><p style="height:3000px">First batch</p></div><p id="end">End</p><script>new IntersectionObserver(async ([{ isIntersecting }]) => {
      if (isIntersecting) list.insertAdjacentHTML('beforeend', await (await fetch('/more')).text()) }).observe(end)</script>`,
    { 'http://shop.test/more': slowly('<p style="height:3000px">Next batch</p>') },
  );
  expect((await call('scroll', { direction: 'up' })).text).toContain('no further');
  expect((await call('scroll', { direction: 'bottom' })).text).toContain('Next batch');
});

test('wait ends when the text comes, and fails when it does not', async () => {
  await open('<script>setTimeout(() => document.write("Ready"), 1200)</script>');
  expect((await call('wait', { text: 'ready' })).failed).toBeUndefined();
  expect(await call('wait', { text: 'Never', seconds: 0.2 })).toMatchObject({ failed: true });
});

test('an alert is reported, a confirm is a write, and a prompt’s answer is typing', async () => {
  await open(`<button onclick="alert('Hello'); this.after(confirm('Delete all?') ? 'Deleted' : 'Kept')">Delete</button>
    <button onclick="this.after('Hi ' + prompt('Name?'))">Ask</button>`);
  expect((await click('Delete')).text).toMatch(/Alert: Hello.*Delete all\?/s);
  await expect(click('Ask')).rejects.toThrow('dialog blocks');
  expect((await click('Cancel')).text).toContain('Kept');
  await click('Delete');
  expect(await click('OK')).toMatchObject({
    text: expect.stringContaining('Deleted'),
    effect: { kind: 'commit', action: 'confirm', url: 'http://shop.test/', data: 'Delete all?' },
  });
  await click('Ask');
  expect(await call('dialog', { accept: true, text: 'Ana' })).toMatchObject({
    text: expect.stringContaining('Hi Ana'),
    effect: { kind: 'type', origin: 'http://shop.test', text: 'Ana' },
  });
});

test('a page that wants to print goes on', async () => {
  await open(`<button onclick="print(); this.after('Printed')">Print</button>`);
  expect((await click('Print')).text).toContain('Printed');
});
