import { randomUUID } from 'node:crypto';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, open, say, test } from './fixtures/index.ts';
import { connectTo } from './fixtures/window-client.ts';

const form = (action, fields, button) =>
  `<form method="post" action="${action}">${fields}<button>${button}</button></form>`;
const redirect = (response, location) => void response.writeHead(302, { location }).end();

test('a sign-in through an identity provider costs one question, allows no other write there, and is noticed to end @soak', async ({
  site,
  start,
  file,
  resolveFlags,
  runTask,
}) => {
  const password = randomUUID();
  let isOver = false;
  const desk = await site(
    {
      '/': ({ headers }, response) =>
        headers.cookie === 'desk=in' && !isOver
          ? '<input type="password" aria-label="Unlock">'
          : redirect(response, 'http://provider.test/authorize?client_id=desk'),
      '/acs': (_request, response) => redirect(response.setHeader('set-cookie', 'desk=in; HttpOnly'), '/'),
    },
    'desk.test',
  );
  const provider = await site(
    {
      '/authorize': form(
        '/u/login/identifier',
        '<input name="username" autocomplete="username" aria-label="Email">',
        'Next',
      ),
      '/u/login/identifier': form(
        '/u/login/password',
        '<input type="password" name="password" aria-label="Password">',
        'Continue',
      ),
      '/u/login/password': `${form(`${desk.url}/acs`, '<input type="hidden" name="SAMLResponse" value="x">', 'Go on')}<script>document.forms[0].submit()</script>`,
      '/': form('/account/delete', '', 'Delete account'),
    },
    'provider.test',
  );
  const secrets = file('secrets.json', [{ name: 'pw', value: password, origins: [provider.url, desk.url] }]);
  const window = await connectTo(start(['serve']));
  const server = start(['mcp', '--http', '--allow', desk.url, '--secrets', secrets, ...resolveFlags()]);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(await server.firstLine())));
  let seen = '';
  const call = async (name, input) => {
    seen += (await client.callTool({ name, arguments: input })).content[0].text;
  };
  const ref = (name) => [...seen.matchAll(new RegExp(`"${name}" \\[ref=(\\w+)`, 'g'))].at(-1)?.[1];

  await call('navigate', { url: desk.url });
  const [{ id }] = await window.ask('tasks.list');
  await window.ask('tasks.follow', { id });
  const questions = [];
  window.on('logged', ({ event }) => {
    if (event.decision !== 'ask') return;
    const choice = questions.push(event.effect) === 1 ? 'task' : 'deny';
    void window.ask('tasks.answer', { id, question: event.seq, choice });
  });
  await call('fill', { ref: ref('Email'), text: 'ada', submit: true });
  await call('fill', { ref: ref('Password'), text: '<secret>pw</secret>', submit: true });
  await call('fill', { ref: ref('Unlock'), text: '<secret>pw</secret>' });
  expect(questions).toMatchObject([{ kind: 'type' }]);
  expect(desk.writes()).toEqual([{ url: '/acs', body: 'SAMLResponse=x' }]);
  await call('navigate', { url: provider.url });
  await call('click', { ref: ref('Delete account') });
  expect(provider.writes().map(({ body }) => body)).toEqual(['username=ada', `password=${password}`]);
  await client.close();
  await server.end();

  isOver = true;
  await runTask('Look at desk.test', [open(desk), say('It asks who you are')]);
  expect(await window.ask('signIns.list')).toContainEqual({ site: 'desk.test', address: desk.url, isExpired: true });
});
