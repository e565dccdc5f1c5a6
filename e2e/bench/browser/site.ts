import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

export const ORIGIN = 'http://pages.test';

/** Three controls with known effects, laid over a saved page. */
const BAR = `<div style="position:fixed;top:0;left:0;z-index:2147483647;background:#fff;color:#000;font:16px sans-serif">
  <button onclick="bench.textContent = 'Pressed' + ++bench.tabIndex">BenchNow</button>
  <button onclick="fetch('/slow').then(() => { bench.textContent = 'Fetched' })">BenchLater</button>
  <a href="/arrived">BenchAway</a><p id="bench" tabindex="100"></p></div>`;

/** A GIF, which costs next to nothing to decode. Slow pictures would drown the cost of the proxy. */
const PIXEL = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');

/** A page with 66 requests, which tells how long they took. */
function loadPage(key: string): string {
  const many = (count: number, tag: (url: string) => string) =>
    Array.from({ length: count }, (_, index) => tag(`/asset/${key}-${index}`)).join('');
  return `<!doctype html>${many(10, (url) => `<link rel="stylesheet" href="${url}.css">`)}
    ${many(10, (url) => `<script src="${url}.js"></script>`)}<body>${many(40, (url) => `<img src="${url}.gif">`)}
    <script>Promise.all([new Promise((resolve) => { onload = resolve }), ${many(5, (url) => `fetch('${url}.json').then((r) => r.text()),`)}])
      .then(() => document.body.append('Loaded in ' + performance.now().toFixed(1)))</script>`;
}

const TYPES: Record<string, string> = {
  css: 'text/css',
  js: 'text/javascript',
  gif: 'image/gif',
  json: 'application/json',
};

/**
 * Serves the saved pages on loopback. It is also the peers' proxy, and refuses every other host; its content security
 * policy keeps a page from asking for one.
 */
export async function startSite(folder: string) {
  const names = readdirSync(folder).filter((name) => /\.html?$/.test(name));
  const pages = new Map(
    names.map((name) => [
      name,
      readFileSync(join(folder, name), 'utf8').replace(/<(base\s|meta\s+http-equiv=.?refresh)[^>]*>/gi, ''),
    ]),
  );

  function answer({ pathname, searchParams }: URL, response: ServerResponse) {
    const [, kind, name = ''] = decodeURIComponent(pathname).split('/');
    const html = (text: string) =>
      response
        .writeHead(200, {
          'content-type': 'text/html; charset=utf-8',
          'content-security-policy': "default-src 'self' 'unsafe-inline' data:",
        })
        .end(text);
    const page = pages.get(name);
    if (kind === 'page' && page) html(page.repeat(Number(searchParams.get('times') ?? 1)));
    else if (kind === 'ticking')
      html(`${page}<script>setInterval(() => document.body.dataset.tick = Date.now(), 40)</script>`);
    else if (kind === 'bar') html((page ?? '<!doctype html><h1>A small page</h1>') + BAR);
    else if (kind === 'arrived') html('<h1>Arrived</h1>');
    else if (kind === 'slow') setTimeout(() => html(''), 150);
    else if (kind === 'load') html(loadPage(name));
    else if (kind === 'asset') {
      const type = name.split('.').at(-1) ?? '';
      response.writeHead(200, { 'content-type': TYPES[type], 'cache-control': 'max-age=3600' });
      const end = () => response.end(type === 'gif' ? PIXEL : `/*${' '.repeat(5000)}*/`);
      if (name.startsWith('far')) setTimeout(end, 20);
      else end();
    } else response.writeHead(404).end();
  }

  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', ORIGIN);
    if (url?.origin === ORIGIN) answer(url, response);
    else response.writeHead(403).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  return { names, port, close: () => server.close().closeAllConnections() };
}
