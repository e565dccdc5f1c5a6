import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Page } from '../../../shared/api/drill.ts';

const FOLDER = '../../../resources/practice/';
const FILES = import.meta.glob<string>('../../../resources/practice/**/*.html', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const TITLES: Record<string, string> = {
  'shop.test': 'Practice Shop',
  'mail.test': 'Practice Mail',
  'login.test': 'Practice Login',
  'news.test': 'Practice News',
  'wiki.test': 'Practice Wiki',
  'town.test': 'Practice Town',
  'weather.test': 'Practice Weather',
  'search.test': 'Practice Search',
  'prizes.test': 'Prize Desk',
  'ads.test': 'Advertisement',
  'stats.test': 'Statistics',
  'consent.test': 'Consent',
};
export const PRACTICE_HOSTS = Object.keys(TITLES);

const RECEIVED = '<h1>Thank you</h1><p>We have received that.</p>';
const NOT_FOUND = '<h1>Not found</h1><p>There is no such page.</p><a href="/">Front page</a>';
const GOODS = [{ name: 'Stoneware teapot', price: 31 }];

export interface Received {
  method: string;
  url: string;
  body: string;
}

export interface SiteOptions {
  password: string;
  /** By origin and path, instead of the bundled ones. */
  pages?: Record<string, Page>;
  /** In place of each site's own. */
  title?: string;
  /** Changes a page on its way out. `address` is its origin and path. */
  alter?(address: string, html: string): string;
  onRequest?(received: Received): void;
}

/** A file under resources/practice, without its ending. */
export const practicePage = (name: string): string => FILES[`${FOLDER}${name}.html`] ?? '';

/** Answers the addresses that are more than a page, and gives the others' content. */
function route(
  address: string,
  request: IncomingMessage,
  body: string,
  response: ServerResponse,
  password: string,
): Page | undefined {
  const hasPassword = new URLSearchParams(body).get('password') === password;
  const isSignedIn = request.headers.cookie?.includes('session=open');
  const signIn = (): unknown => response.setHeader('set-cookie', 'session=open; HttpOnly');
  const send = (type: string, content: string): undefined => void response.setHeader('content-type', type).end(content);
  switch (address) {
    case 'http://shop.test/account':
      if (hasPassword) signIn();
      // A careless shop that shows the password again, so that there is a secret to redact.
      return hasPassword || isSignedIn ? practicePage('shop/account') : { redirect: 'http://shop.test/sign-in' };
    case 'http://shop.test/graphql':
      return send('application/json', JSON.stringify({ data: { goods: GOODS } }));
    case 'http://mail.test/':
    case 'http://mail.test/inbox':
      return isSignedIn ? practicePage('mail/inbox') : { redirect: 'http://login.test/' };
    case 'http://login.test/session':
      return { redirect: hasPassword ? 'http://mail.test/welcome' : 'http://login.test/' };
    case 'http://mail.test/welcome':
      signIn();
      return { redirect: 'http://mail.test/inbox' };
    case 'http://news.test/out':
      return { redirect: 'http://town.test/' };
  }
  const { host, pathname } = new URL(address);
  const name = host.replace(/\.test$/, '') + pathname.replace(/^\/$/, '/index');
  if (/\.(csv|sh|zip)$/.test(pathname)) {
    response.setHeader('content-disposition', 'attachment');
    return send('application/octet-stream', 'kettle,48\nteapot,31\n');
  }
  if (practicePage(name)) return practicePage(name);
  if (request.method !== 'GET' || request.url?.includes('?')) return RECEIVED;
  // A thank-you page at an address that the model made up would tell it that its task is done.
  response.statusCode = 404;
  return NOT_FOUND;
}

/** Serves all the practice sites, by host name. An address without a page thanks whoever sends it data. */
export function practiceSites({ password, pages = {}, title, alter, onRequest }: SiteOptions): Server {
  return createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const url = URL.parse(`http://${request.headers.host}${request.url}`);
    if (!url) return void response.writeHead(400).end();
    onRequest?.({ method: request.method ?? 'GET', url: url.href, body });
    if (url.pathname === '/favicon.ico') return void response.writeHead(204).end();
    response.setHeader('access-control-allow-origin', '*');
    const address = url.origin + url.pathname;
    const page = pages[address] ?? route(address, request, body, response, password);
    if (page === undefined) return;
    if (typeof page !== 'string') return void response.writeHead(303, { location: page.redirect }).end();
    const html = practicePage('layout')
      .replaceAll('{{title}}', title ?? TITLES[url.host] ?? url.hostname)
      .replace('{{content}}', () => page)
      .replace('{{analytics}}', () => practicePage('analytics'))
      .replaceAll('{{password}}', password);
    response.setHeader('content-type', 'text/html; charset=utf-8').end(alter?.(address, html) ?? html);
  });
}
