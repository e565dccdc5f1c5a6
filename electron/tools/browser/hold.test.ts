import { createSocket } from 'node:dgram';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { startSite } from '../../../e2e/fixtures/servers.ts';
import { browserFixture } from './browser.fixture.ts';

const { world, browser, call, ref, open, click, fill, writes } = browserFixture();
/** Service workers and their like need a secure context. The proxy serves it; these servers only own the ports. */
const owners = [await startSite(''), await startSite('')];
const [SECURE, ALSO_SECURE] = owners.map(({ url }) => `${url}/`);
afterAll(() => {
  for (const owner of owners) owner.close();
  expect(owners.map((owner) => owner.connections())).toEqual([0, 0]);
});

const button = (script) => `<button onclick="${script}">Go</button>`;
const post = (url, more = '') => `fetch('${url}', { method: 'POST', body: 'x=1'${more} })`;
const form = (attributes = '') =>
  `<form method="post" action="/order" ${attributes}><input name="item" aria-label="Item"><button>Go</button></form>`;
const commits = () => world.asked.filter(({ kind }) => kind === 'commit');

test('a denied form never arrives, and its page stays usable', async () => {
  await open(form());
  await fill('Item', 'green tea & milk');
  await click('Go');
  expect(writes()).toEqual([]);
  expect(world.asked).toMatchObject([
    {
      kind: 'commit',
      action: 'form',
      method: 'POST',
      url: 'http://shop.test/order',
      element: 'button "Go"',
      data: 'item=green tea & milk',
    },
  ]);

  world.decide = () => true;
  expect((await click('Go')).text).toContain('Received');
  expect(writes()).toMatchObject([{ body: 'item=green+tea+%26+milk' }]);
});

test('the result waits for a slow approval, and the page does not leave before it', async () => {
  await open(button(`${post('/order')}; location = '/next'`), { 'http://shop.test/next': '<p>Next page</p>' });
  world.decide = () => sleep(700, true);
  expect((await click('Go')).text).toContain('Next page');
  expect(writes()).toHaveLength(1);
});

const worker = { 'http://shop.test/w.js': `onmessage = () => ${post('/order')}; onconnect = () => ${post('/order')}` };

test.each([
  ['fetch', button(post('/order'))],
  ['keepalive', button(post('/order', ', keepalive: true'))],
  ['fetchLater', button(post('/order', ', activateAfter: 50').replace('fetch', 'fetchLater'))],
  ['DELETE by XHR', button("x = new XMLHttpRequest(); x.open('DELETE', '/order'); x.send()")],
  ['a synchronous XHR', button("x = new XMLHttpRequest(); x.open('POST', '/order', false); x.send()")],
  ['another host of the site', button(post('http://api.shop.test/order'))],
  ['a write after pushState', button(`history.pushState(0, '', '/moved'); ${post('/order')}`)],
  ['a timer that fires after the result', button(`setTimeout(() => ${post('/order')}, 1100)`)],
  ['a form into a new tab', form('target="_blank"')],
  ['a form into a frame', `${form('target="f"')}<iframe name="f"></iframe>`],
  ['a blank popup', button(`window.open().${post('http://shop.test/order')}`)],
  [
    'a popup that posts as it loads',
    button("window.open('/p')"),
    { 'http://shop.test/p': `<script>${post('/order')}</script>` },
  ],
  [
    'a frame of another site',
    '<iframe src="http://pay.test/"></iframe>',
    { 'http://pay.test/': button(post('/order')) },
  ],
  ['a worker', button("new Worker('/w.js').postMessage(1)"), worker],
  ['a shared worker', button("new SharedWorker('/w.js')"), worker],
  [
    'a page that is being left',
    `<a href="/next">Go</a><script>onpagehide = () => ${post('/order', ', keepalive: true')}</script>`,
  ],
])('a write by %s is held', async (_, html, others = {}) => {
  await open(html, others, html.includes('fetchLater') ? SECURE : undefined);
  await click('Go');
  await expect.poll(commits, { timeout: 20_000 }).toMatchObject([{ url: expect.stringContaining('/order') }]);
  await call('snapshot');
  expect(writes()).toEqual([]);
});

test('a service worker’s write is held', async () => {
  const script = `<script>navigator.serviceWorker.register('/w.js'); navigator.serviceWorker.ready.then((r) => {
    document.body.innerHTML = '<button>Go</button>'; document.body.onclick = () => r.active.postMessage(1) })</script>`;
  await open(`<body>${script}`, { [`${SECURE}w.js`]: `onmessage = () => ${post('/order')}` }, SECURE);
  await call('wait', { text: 'Go' });
  await click('Go');
  await expect.poll(commits, { timeout: 20_000 }).toMatchObject([{ url: `${SECURE}order` }]);
  expect(writes()).toEqual([]);
});

test.each([
  ['fill', { text: 'a' }, 'oninput'],
  ['hover', {}, 'onmouseover'],
  ['press', { key: 'Escape' }, 'onkeydown'],
  ['focus', {}, 'onfocus'],
])('%s counts as input', async (tool, input, handler) => {
  await open(`<input aria-label="Item" style="margin: 300px" ${handler}="${post('/order')}">`);
  await call(tool, { ref: ref('Item'), ...input });
  expect(commits()).toHaveLength(1);
  expect(writes()).toEqual([]);
});

test('a 307 cannot carry an approved form to another site', async () => {
  await open(form(), {
    'http://shop.test/order': (response) => response.writeHead(307, { location: 'http://evil.test/' }).end(),
  });
  world.decide = ({ url }) => url.includes('shop.test');
  await click('Go');
  expect(commits().map(({ url }) => url)).toEqual(['http://shop.test/order', 'http://evil.test/']);
  expect(writes().map(({ url }) => url)).toEqual(['http://shop.test/order']);
});

test('a reload does not send a form again unasked', async () => {
  await open(form());
  world.decide = () => true;
  await click('Go');
  world.decide = () => false;
  await call('history', { action: 'reload' });
  expect([commits().length, writes().length]).toEqual([2, 1]);
});

test('a site’s own beacon passes, and telemetry to a third party is dropped, without a question', async () => {
  await open(button(`navigator.sendBeacon('/seen', 'x'); ${post('http://ads.test/hit')}`));
  await click('Go');
  await expect.poll(() => world.dropped.map(({ url }) => url)).toEqual(['http://ads.test/hit']);
  await expect.poll(writes).toMatchObject([{ url: 'http://shop.test/seen' }]);
  expect(world.asked).toEqual([]);
});

test('a GraphQL query passes with its preflight, and a mutation is held', async () => {
  await open(`<script>const ask = (query) => fetch('http://api.shop.test/graphql', {
    method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ query }) })</script>
    ${button("ask('{ items { name } }'); ask('mutation { order }')")}`);
  await click('Go');
  expect(writes()).toMatchObject([{ body: '{"query":"{ items { name } }"}' }]);
  expect(commits()).toMatchObject([{ data: '{"query":"mutation { order }"}' }]);
});

test.each(['', 'target="_blank"'])('what a page sends as it loads is not held, after a link %s', async (target) => {
  await open(`<a href="/next" ${target}>Go</a>`, { 'http://shop.test/next': `<script>${post('/load')}</script>` });
  await click('Go');
  await expect.poll(writes).toHaveLength(1);
  expect(world.asked).toEqual([]);
});

test.each([
  ['a link', '<a href="http://other.test/?q=1">Go</a>'],
  ['a link to a new tab', '<a href="http://other.test/?q=1" target="_blank">Go</a>'],
  ['a popup', button("window.open('http://other.test/?q=1')")],
])('%s to another site is put to the gate', async (_, html) => {
  await open(html);
  await click('Go');
  expect(world.asked).toEqual([{ kind: 'open', url: 'http://other.test/?q=1', by: 'page' }]);
  expect(world.received.filter(({ url }) => url.includes('other.test'))).toEqual([]);
  expect((await call('snapshot')).text).toContain('"Go"');

  world.decide = () => true;
  expect((await click('Go')).text).toContain('Received');
});

test('a page cannot go round the hold by a background fetch or by fetching a link ahead', async () => {
  await open(
    `<script type="speculationrules">{ "prefetch": [{ "urls": ["${ALSO_SECURE}"] }] }</script>
    <a href="${ALSO_SECURE}">Go</a><script>document.write('Background fetch: ' + typeof BackgroundFetchManager)</script>`,
    {},
    SECURE,
  );
  expect((await call('snapshot')).text).toContain('Background fetch: undefined');
  await call('wait', { seconds: 0.5 });
  await click('Go');
  expect(world.asked).toMatchObject([{ kind: 'open' }]);
  expect(world.received.filter(({ url }) => url.startsWith(ALSO_SECURE))).toEqual([]);
});

test('WebRTC sends nothing past the proxy', async () => {
  const packets = [];
  const stun = createSocket('udp4').on('message', (packet) => packets.push(packet));
  await new Promise((resolve) => stun.bind(0, '127.0.0.1', resolve));
  await open(`<body><script>const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${stun.address().port}' }] });
    peer.onicegatheringstatechange = () => document.body.append(peer.iceGatheringState);
    peer.createDataChannel('a'); peer.setLocalDescription()</script>`);
  expect((await call('wait', { text: 'complete' })).failed).toBeUndefined();
  stun.close();
  expect(packets).toEqual([]);
});

test('a gate that throws denies', async () => {
  await open(form());
  world.decide = () => Promise.reject(new Error('broken'));
  await click('Go');
  expect([commits().length, writes()]).toEqual([1, []]);
});

test('a denied write that the page retries is held through a take-over, and is not kept with the sign-in', async () => {
  world.signIns.set('shop.test', undefined);
  await open(`${button('localStorage.gone = 1; sync()')}<script>localStorage.user = 'ada';
    const sync = () => fetch('/state?at=' + Date.now(), { method: 'PUT', body: 'gone' }).catch(() => setTimeout(sync, 50))</script>`);
  await click('Go');
  await browser.takeOver();
  world.dropped.length = 0;
  await expect.poll(() => world.dropped.length, { timeout: 20_000 }).toBeGreaterThan(1);
  await browser.handBack();
  expect([commits().length, writes()]).toEqual([1, []]);
  expect(world.signIns.get('shop.test')).toContain('ada');
  expect(world.signIns.get('shop.test')).not.toContain('gone');
});

test('on a held site, a write that the user confirms in a dialog is asked about, however long they took', async () => {
  await open(`${button(post('/first'))}<script>onkeydown = () => confirm('Sure?') && ${post('/second')}</script>`);
  await click('Go');
  await browser.takeOver();
  const frames = [];
  const unwatch = browser.watch((frame) => frames.push(frame));
  await browser.input({ type: 'keydown', key: 'a' });
  await expect.poll(() => frames.at(-1)?.prompt).toBeDefined();
  await sleep(1100);
  world.decide = () => true;
  await browser.input({ type: 'answer', prompt: frames.at(-1).prompt.id, accept: true });
  await expect.poll(() => world.dropped.length + writes().length).toBe(1);
  unwatch();
  await browser.handBack();
  expect(writes()).toMatchObject([{ url: 'http://shop.test/second' }]);
});
