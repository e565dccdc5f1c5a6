import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Handlers } from '../../shared/api/call.ts';
import type { OutputOf } from '../../shared/api/index.ts';
import type { SandboxStatus, sandboxCalls } from '../../shared/api/sandbox.ts';
import { BadInput, messageOf } from '../../shared/problem.ts';
import type { SandboxSettings } from '../../shared/settings/sandbox-settings.ts';
import { siteOf } from '../../shared/text/site.ts';
import type { Workbench } from '../conversation/registry.ts';
import { checkWorkspace, sandboxSettings } from '../conversation/toolset/sandbox/terms.ts';
import { TaintState } from '../guard/policy/taint-state.ts';
import { absolutePath, kindOf, realPath, refuseExposure } from '../sandbox/paths.ts';
import { changeSettings } from '../store/settings-file.ts';

const MAX_FOLDERS = 500;

function browse(typed: string, home: string): OutputOf<'sandbox.browse'> {
  const path = realPath(absolutePath(typed.trim() || '~'));
  const listing = {
    path,
    parent: dirname(path) === path ? undefined : dirname(path),
    folders: [] as { name: string; path: string }[],
  };
  try {
    listing.folders = (kindOf(path) === 'folder' ? readdirSync(path, { withFileTypes: true }) : [])
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
      .slice(0, MAX_FOLDERS)
      .map(({ name }) => ({ name, path: join(path, name) }));
    checkWorkspace(path, home);
    return listing;
  } catch (error) {
    return { ...listing, refusal: messageOf(error) };
  }
}

function checkFolders({ writable, readable }: SandboxSettings, home: string): void {
  const paths = [...writable, ...readable].map((path) => realPath(absolutePath(path)));
  refuseExposure(paths, home);
  const missing = paths.find((path) => !kindOf(path));
  if (missing) throw new BadInput(`There is no ${missing}: make it, or take it off the list.`);
}

export function sandboxHandlers({ services }: Workbench): Handlers<typeof sandboxCalls> {
  const { home, store } = services;
  const status = async (): Promise<SandboxStatus> => ({
    fault: await (await import('../sandbox/launch.ts')).sandboxFault(),
    settings: sandboxSettings(home),
  });
  return {
    'sandbox.status': status,
    'sandbox.save': (settings) => {
      checkFolders(settings, home);
      changeSettings(home, { sandbox: { ...sandboxSettings(home), ...settings } });
      return status();
    },
    'sandbox.check': async ({ workspace }) =>
      (await import('../features/sandbox/live-check.ts')).checkLive(services, workspace),
    'sandbox.allowHost': ({ id, origin, always }) => {
      if (store.summary(id).kind !== 'task')
        throw new BadInput('This conversation is only a record: it runs no programs.');
      const log = store.log(id);
      log.sync();
      // The click is the approval that P3 would ask for: what the conversation has seen so far may go there.
      for (const from of new TaintState(log.events).privateSources) {
        log.append({ type: 'grant', grant: { kind: 'flow', from, to: siteOf(origin) } });
      }
      log.append({ type: 'host-allowed', origin });
      const settings = sandboxSettings(home);
      if (always)
        changeSettings(home, { sandbox: { ...settings, origins: [...new Set([...settings.origins, origin])] } });
      return status();
    },
    'sandbox.browse': ({ path }) => browse(path, home),
  };
}
