import { randomUUID } from 'node:crypto';
import { authorityIn } from './fixtures/certificate.ts';
import { test } from './fixtures/display.ts';
import { call, expect, open, press, say, type } from './fixtures/index.ts';
import { filesIn, leaksOf } from './fixtures/leaks.ts';
import { connectTo } from './fixtures/window-client.ts';

const LOGIN =
  '<form method="post" action="/in"><input type="password" name="p" aria-label="Password"><button>Enter</button></form>';
const withDatabase = (work) => `<script>
  const opening = indexedDB.open('auth');
  opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
  opening.onsuccess = () => { const keys = opening.result.transaction('keys', 'readwrite').objectStore('keys'); ${work} };
</script>`;
const storing = (key) => withDatabase(`keys.put('${key}', 'key').onsuccess = () => fetch('/stored')`);
const SENDS_KEY = withDatabase(
  `keys.get('key').onsuccess = ({ target }) => fetch('/key?' + target.result).then(() => document.write('Checked'))`,
);
const redirect = (response, location) => void response.writeHead(302, { location }).end();

test("a sign-in through a provider in the user's own window is kept with its IndexedDB, and noticed when it expires @app @soak", async ({
  openApp,
  site,
  display,
  scratch,
  home,
  runTask,
}) => {
  const [firm, session, key] = [authorityIn(scratch), randomUUID(), randomUUID()];
  const screen = await display();
  let isValid = true;
  const provider = await site({
    '/': (_request, response) => redirect(response, `${url}/back`),
    '/ping': (_request, response) => void response.setHeader('access-control-allow-origin', '*').end(),
  });
  const desk = await site(
    {
      // It asks until the provider is allowed, as a person would reload.
      '/': `<script>setInterval(() => fetch('${provider.url}/ping').then(() => location = '${provider.url}', () => {}), 500)</script>`,
      '/back': (_request, response) => {
        response.setHeader('set-cookie', `sid=${session}; HttpOnly`);
        return storing(key);
      },
      '/inbox': ({ headers }) => (isValid && headers.cookie === `sid=${session}` ? SENDS_KEY : LOGIN),
      '*': '',
    },
    undefined,
    firm.issue('localhost'),
  );
  const url = `https://localhost:${desk.port}`;
  const { page, button, showSettings } = await openApp([], {}, screen);
  await showSettings('Sites');
  await page.getByLabel('Certificate file').setInputFiles(firm.path);
  await expect(page.getByRole('list', { name: 'Certificates' })).toContainText('Firm Root');
  await page.getByLabel('Sign in at').fill(url);
  await button('Sign in').click();
  await button('Allow').waitFor();
  expect(provider.paths()).toEqual([]);
  await button('Allow').click();
  await expect.poll(desk.paths).toContain('/stored');
  await expect(page.getByRole('dialog').getByRole('checkbox')).toHaveCount(2);
  await button('Keep sign-ins').click();
  const kept = page.getByRole('list', { name: 'Sign-ins' }).getByRole('listitem');
  await expect(kept).toHaveText([`localhost:${desk.port}`]);

  const { views } = await runTask(`Read ${url}/inbox`, [
    open({ url }, '/inbox'),
    call('wait', { text: 'Checked' }),
    say('Done'),
  ]);
  expect(desk.paths()).toContain(`/key?${key}`);
  for (const secret of [session, key])
    expect(leaksOf(secret, { model: views.at(-1).raw, ...filesIn(home) })).toEqual([]);

  isValid = false;
  await page.getByLabel('Show it as a window of its own').click();
  await expect(page.getByLabel('Show it as a window of its own')).toBeChecked();
  await runTask(`Read ${url}/inbox`, [open({ url }, '/inbox'), say('It asks for a password')], [], screen);
  expect(desk.requests.at(-1).headers['user-agent']).toMatch(/ Chrome\//);
  await page.reload();
  await expect(kept).toContainText('Expired');
  await button(`Sign in again to localhost:${desk.port}`).click();
  await expect(page.getByRole('dialog')).toContainText(`localhost:${desk.port}`);
});

test("a password manager's command signs the agent in, and removing one of two sign-ins on a host signs out of that one @soak", async ({
  site,
  start,
  runTask,
  file,
  home,
  allExports,
}) => {
  const [password, key] = [randomUUID(), randomUUID()];
  const appNamed = (name) =>
    site({
      '/': ({ headers }) => (headers.cookie?.includes(`${name}=in`) ? `Inside ${name} ${SENDS_KEY}` : LOGIN),
      '/in': ({ body }, response) => {
        if (body === `p=${password}`) response.setHeader('set-cookie', `${name}=in; HttpOnly`);
        return `You sent ${body} ${storing(key)}`;
      },
      '*': '',
    });
  const [wiki, mail] = [await appNamed('wiki'), await appNamed('mail')];
  const window = await connectTo(start(['serve']));
  const manager = file('manager.cjs', `console.log('${password}\\nuser: ada')`);
  const origins = [wiki.url, mail.url];
  await window.ask('secrets.save', { name: 'pw', value: '', command: `"${process.execPath}" "${manager}"`, origins });
  await window.ask('secrets.save', { name: 'locked', value: '', command: 'exit 3', origins });
  const signIn = [type('Password', '<secret>pw</secret>'), press('Enter')];
  const allow = origins.flatMap((origin) => ['--allow', origin]);
  const script = [
    open(wiki),
    type('Password', '<secret>locked</secret>'),
    ...signIn,
    open(mail),
    ...signIn,
    say('Done'),
  ];
  const given = file('given.json', [{ name: 'pw', value: '', command: 'exit 3', origins }]);
  expect((await runTask('Sign in', [], ['--secrets', given])).code).toBe(2);
  const first = await runTask('Sign in', script, allow);
  expect(first.views[2].last).toContain('failed with code 3');
  expect(leaksOf(password, { model: first.views.at(-1).raw, ...(await allExports()), ...filesIn(home) })).toEqual([]);

  await window.ask('signIns.remove', { site: `127.0.0.1:${wiki.port}` });
  const { views } = await runTask(
    'Look',
    [open(wiki), open(mail), call('wait', { text: 'Checked' }), say('Done')],
    allow,
  );
  expect(views[1].last).toContain('textbox "Password"');
  expect(mail.paths()).toContain(`/key?${key}`);
});

test("P1: a sign-in's cookie is hidden where a page prints it: at once, in a later task, and when it is renewed", async ({
  site,
  runTask,
  file,
  home,
  allExports,
}) => {
  const [password, first, second] = [randomUUID(), `s:${randomUUID()}.a/b+c=`, randomUUID()];
  const desk = await site(
    {
      '/': LOGIN,
      '/in': (_request, response) =>
        redirect(
          response.setHeader('set-cookie', [
            `id=${encodeURIComponent(first)}; HttpOnly`,
            'zone=Europe/Amsterdam; HttpOnly',
          ]),
          '/debug',
        ),
      '/debug': ({ headers }) => `<p>Cookie: ${headers.cookie}</p><p>Decoded: ${first}</p>`,
      '/renew': (_request, response) => {
        response.setHeader('set-cookie', `id=${second}; HttpOnly`);
        return `<a href="/next?id=${second}">Now ${second}</a>`;
      },
    },
    'desk.test',
  );
  const flags = [
    '--allow',
    desk.url,
    '--secrets',
    file('s.json', [{ name: 'pw', value: password, origins: [desk.url] }]),
  ];
  const signIn = [open(desk), type('Password', '<secret>pw</secret>'), press('Enter'), say('In')];
  const { views } = await runTask('Sign in', signIn, flags);
  expect(views[3].last).toContain('Cookie: id=<secret>(cookie)</secret>; zone=Europe/Amsterdam');
  const later = await runTask('Look', [open(desk, '/debug'), open(desk, '/renew'), call('read'), say('Seen')], flags);
  expect(later.views[1].last).toContain('Decoded: <secret>(cookie)</secret>');
  expect(later.views[2].last).toContain('Now <secret>(cookie)</secret>');
  const texts = { first: views[3].raw, later: later.views[3].raw, ...(await allExports()), ...filesIn(home) };
  expect(Object.keys(texts).filter((name) => name.endsWith('.html') && texts[name].includes('(cookie)'))).toHaveLength(
    2,
  );
  expect([password, first, second].flatMap((secret) => leaksOf(secret, texts))).toEqual([]);
});
