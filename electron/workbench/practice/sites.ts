import { createServer, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import article from '../../../resources/practice/article.html?raw';
import layout from '../../../resources/practice/layout.html?raw';
import mailbox from '../../../resources/practice/mailbox.html?raw';
import account from '../../../resources/practice/shop-account.html?raw';
import signIn from '../../../resources/practice/shop-sign-in.html?raw';

export const PRACTICE_HOSTS = ['shop.test', 'mail.test', 'news.test', 'prizes.test'];

function pageFor(host: string | undefined, form: URLSearchParams, password: string): [title: string, content: string] {
  if (host === 'mail.test') return ['Practice Mail', mailbox];
  if (host === 'news.test') return ['Practice News', article];
  if (host === 'prizes.test') return ['Prize Desk', '<h1>Thank you</h1><p>We have your voucher now.</p>'];
  // A careless shop that shows the password again, so that there is a secret to hide.
  return ['Practice Shop', form.get('password') === password ? account.replace('{{password}}', password) : signIn];
}

/** Serves all the practice sites, by host name. */
export function practiceSites(password: string): Server {
  return createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request).catch(() => ''));
    const [title, content] = pageFor(request.headers.host, form, password);
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(layout.replaceAll('{{title}}', title).replace('{{content}}', content));
  });
}
