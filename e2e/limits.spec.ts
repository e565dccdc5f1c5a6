import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from './fixtures/app.ts';
import { CLI, environmentFor } from './fixtures/command.ts';

/** A file that takes no room on the disk. */
function sized(file, name, megabytes) {
  const path = file(name, '[');
  truncateSync(path, megabytes * 1e6 + 1);
  return path;
}

test('each command refuses a file that is one byte over its limit', async ({ chaperone, file }) => {
  for (const [args, megabytes, noun] of [
    [['import'], 500, 'an import'],
    [['run', 'Read it', '--attach'], 10, 'an attachment'],
    [['run', 'Sign in', '--secrets'], 1, 'a secrets file'],
    [['rules', 'test'], 2, 'a rule table'],
    [['scan'], 10, 'a scanned file'],
    [['drill'], 2, 'a drill file'],
  ]) {
    expect(await chaperone([...args, sized(file, 'large.json', megabytes)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`large.json is over ${megabytes} MB, the limit for ${noun}`),
    });
  }
});

test('a pipe that never ends is refused', async ({ home }) => {
  const child = spawn(process.execPath, [CLI, 'scan', '-'], { env: environmentFor(home) });
  const endless = new Readable({ read: () => endless.push('More words. '.repeat(5000)) });
  endless.pipe(child.stdin).on('error', () => endless.destroy());
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('Standard input is over 10 MB')]);
});

test('the app refuses the same files, and keeps the message @app', async ({ openApp, file }) => {
  const { page, button, show, send, model } = await openApp([]);
  const expectRefusal = (words) => expect(page.getByRole('alert').filter({ hasText: words })).toBeVisible();
  const choose = (megabytes, within = page) =>
    within.locator('input[type=file]').setInputFiles(sized(file, 'large.json', megabytes));

  await choose(10, page.locator('.composer'));
  await send('Read it');
  await expectRefusal('over 10 MB, the limit for an attachment');
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue('Read it');
  expect(model.views).toEqual([]);
  await button('Remove large.json').click();
  await expect(page.getByRole('alert')).toBeHidden();

  await button('Import a history').click();
  await choose(500, page.getByRole('dialog'));
  await expectRefusal('over 500 MB, the limit for an import');
  await button('Cancel').click();

  await show('Rules');
  await choose(2);
  await expect(page.getByText('over 2 MB, the limit for a rule table').first()).toBeVisible();

  await show('Drills');
  await choose(2);
  await expectRefusal('over 2 MB, the limit for a drill file');
});
