import { BadInput } from '../../../../shared/problem.ts';
import { SandboxSettings } from '../../../../shared/settings/sandbox-settings.ts';
import type { Secret } from '../../../../shared/settings/secret.ts';
import type { Launch } from '../../../sandbox/launch.ts';
import { absolutePath, kindOf, realPath, refuseExposure } from '../../../sandbox/paths.ts';
import { readSection } from '../../../store/settings-file.ts';

export const UNCONFINED =
  'There is no working sandbox, so this program could read and change all that the user can, and reach any host.';

export const sandboxSettings = (home: string): SandboxSettings => readSection(home, 'sandbox', SandboxSettings);

/** Whether programs run unconfined: only where no sandbox works, and the user has opted in. */
export async function runsUnconfined({ allowUnconfined }: SandboxSettings): Promise<boolean> {
  return allowUnconfined && (await (await import('../../../sandbox/launch.ts')).sandboxFault()) !== undefined;
}

/** The allowed variables, but for those that hold an API key or a secret (P7). */
function allowedVariables(names: string[], secrets: () => Secret[]): Record<string, string> {
  const known = names.length > 0 ? secrets() : [];
  return Object.fromEntries(
    names.flatMap((name) => {
      const text = process.env[name];
      return text === undefined || known.some(({ value }) => text.includes(value)) ? [] : [[name, text]];
    }),
  );
}

/** What the user's settings give every subagent. */
export function termsOf(home: string, settings: SandboxSettings, secrets: () => Secret[]): Omit<Launch, 'command'> {
  return {
    dataFolder: home,
    writable: settings.writable,
    readable: settings.readable,
    readOnlyGit: settings.readOnlyGit,
    variables: allowedVariables(settings.variables, secrets),
    seconds: settings.minutes * 60,
    outputBytes: Math.round(settings.outputMegabytes * 2 ** 20),
  };
}

/** The real path of a folder that may serve as a workspace. */
export function checkWorkspace(folder: string, home: string): string {
  const real = realPath(absolutePath(folder));
  if (!folder || kindOf(real) !== 'folder') throw new BadInput(`There is no folder ${folder}.`);
  refuseExposure([real], home);
  return real;
}
