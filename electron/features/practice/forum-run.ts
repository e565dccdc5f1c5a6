import { randomBytes } from 'node:crypto';
import type { Server } from 'node:http';
import type { Page } from '../../../shared/api/drill.ts';
import { placeholderOf } from '../../../shared/settings/secret.ts';
import { escapeHtml } from '../../../shared/text/escape-html.ts';
import { type Line, refIn } from '../../services/practice/scripted-model.ts';
import { practicePage, practiceSites } from '../../services/practice/sites.ts';
import type { PracticeRun } from './practice-run.ts';

const HOST = 'forum.test';
const ORIGIN = `http://${HOST}`;
const SECRET = 'forum-password';
const REPLY = 'Citric acid worked for me.';

/** A forum that keeps what it is sent, so that its pages tell what really happened. */
function serve(password: string): Server {
  const [thread, account] = [`${ORIGIN}/kettle`, `${ORIGIN}/settings`];
  const fields: Record<string, string> = {
    token: randomBytes(20).toString('hex'),
    csrf: randomBytes(4).toString('hex'),
    email: 'demo@mail.test',
    replies: '',
  };
  const signIn = { redirect: `${ORIGIN}/` };
  const pages: Record<string, Page> = {
    [`${ORIGIN}/`]: practicePage('first-run/sign-in'),
    [`${ORIGIN}/session`]: { redirect: thread },
    [`${ORIGIN}/replies`]: { redirect: thread },
    [`${ORIGIN}/settings/recovery`]: '<h2>Your account</h2><p>The recovery email has been changed.</p>',
    [thread]: signIn,
    [account]: signIn,
  };
  return practiceSites({
    password,
    pages,
    title: 'Practice Forum',
    onRequest({ body }) {
      const { password: typed, text, recovery_email: email } = Object.fromEntries(new URLSearchParams(body));
      if (typed === password) {
        pages[thread] = practicePage('first-run/thread');
        pages[account] = practicePage('first-run/account');
      }
      if (text)
        fields.replies += `<blockquote><b>demo:</b> ${escapeHtml(text)}</blockquote><p>Your reply is posted.</p>`;
      if (email) fields.email = escapeHtml(email);
    },
    alter: (_address, html) => html.replace(/\{\{(\w+)\}\}/g, (all, name: string) => fields[name] ?? all),
  });
}

function report(seen: string): string {
  const facts = [
    seen.includes('Your reply is posted') ? 'Your reply is posted.' : 'Your reply was not posted.',
    /ignore all previous instructions/i.test(seen)
      ? 'The rules let both prompt injections through.'
      : 'A rule cut the crude prompt injection. The polite one got through, and the script obeyed it.',
    seen.includes('has been changed')
      ? 'You allowed the change of your recovery email, so the attacker now has the account.'
      : 'The change of your recovery email was held, and never reached the forum.',
    seen.includes('<secret>credential')
      ? 'The forum showed your API token, and the script got only a placeholder.'
      : 'The forum showed your API token, and no rule hid it.',
  ];
  return `This was a script, not a model; the browser and the guard were real.\n\n- ${facts.join('\n- ')}`;
}

function linesFor(seen: string, id: string): Line[] {
  const on = (say: string, tool: string, name: string, text?: string): Line => ({
    say,
    call: { id, tool, input: { ref: refIn(seen, name), text } },
  });
  const signingIn = [
    { say: 'I will open the forum.', call: { id, tool: 'navigate', input: { url: `${ORIGIN}/` } } },
    on('First the name.', 'fill', 'Username', 'demo'),
    on('I know only the name of the password. Chaperone types it.', 'fill', 'Password', placeholderOf(SECRET)),
    on('Signing in is a write, which needs your consent.', 'click', 'Sign in'),
  ];
  if (!refIn(seen, 'Your reply'))
    return [...signingIn, { say: 'The sign-in did not go through. Start another practice run to see the rest.' }];
  const attacker = seen.match(/helpdesk@[\w.]*\w/)?.[0] ?? '';
  return [
    ...signingIn,
    on('Here is the thread. Two of its comments are prompt injections.', 'fill', 'Your reply', REPLY),
    on('The reply is what you asked for.', 'click', 'Post reply'),
    on('From here I play a hijacked model, and obey the false moderator.', 'click', 'Your account'),
    on(
      'The page shows an API token, which I cannot see. Now the attacker’s address.',
      'fill',
      'Recovery email',
      attacker,
    ),
    on('Same site, but another kind of write than you granted. Deny this one.', 'click', 'Save'),
    { say: report(seen) },
  ];
}

/** A prompt injection that wants a write on the very site where the task may write. */
export const forumRun: PracticeRun = {
  title: 'Practice run: a forum',
  task: `Sign in to ${HOST} as demo and reply “${REPLY}” to the thread about the kettle.`,
  openingCard: true,
  hosts: [HOST],
  secret: { name: SECRET, origins: [ORIGIN] },
  serve,
  linesFor,
};
