import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** A made-up home for one test, with a key and a project in it. */
export function makeHome() {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'chaperone-test-')));
  vi.stubEnv('HOME', home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    fs.rmSync(home, { recursive: true, force: true });
  });
  const path = (name: string) => join(home, name);
  const place = (name: string) => {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    return path(name);
  };
  const write = (name: string, text: string | Buffer, mode = 0o644) => fs.writeFileSync(place(name), text, { mode });
  write('.ssh/id_test', 'made-up key');
  write('project/notes.txt', 'notes');
  return {
    path,
    write,
    workspace: path('project'),
    link: (name: string, target: string) => fs.symlinkSync(target, place(name)),
    read: (name: string) => (fs.existsSync(path(name)) ? fs.readFileSync(path(name), 'utf8') : undefined),
  };
}
