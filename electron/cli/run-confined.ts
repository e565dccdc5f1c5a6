import { SandboxSettings } from '../../shared/settings/sandbox-settings.ts';
import { parseInput } from '../../shared/text/parse-input.ts';
import {
  checkWorkspace,
  runsUnconfined,
  sandboxSettings,
  termsOf,
  UNCONFINED,
} from '../conversation/toolset/sandbox/terms.ts';
import { networkUnder } from '../egress/system-network.ts';
import { launch } from '../sandbox/launch.ts';
import type { Network } from '../sandbox/network.ts';
import { openHome } from '../store/home.ts';
import { readSettings } from '../store/settings-file.ts';
import type { GuardFlags } from './flags.ts';
import { interruption } from './interruption.ts';
import { printable } from './printable.ts';
import { guardOptionsOf } from './read-flags.ts';
import { withServices } from './with-services.ts';

/** The statuses that `timeout` and a shell give. */
const STATUSES = { time: 124, stopped: 130, output: 1 };

/** The network of `chaperone sandbox`, which tells of each refused host on standard error. */
function networkOf(home: string, allowed: string[], flags: Pick<GuardFlags, 'allow' | 'resolve'>): Network {
  const { allow, resolve = new Map() } = guardOptionsOf({ ...flags, mode: 'act' });
  const told = new Set<string>();
  return {
    policy: { ...networkUnder(readSettings(home)), resolve },
    origins: () => [...allowed, ...allow],
    onRefused: (endpoint, reason) => {
      if (!told.has(endpoint)) console.error(printable(`chaperone: refused ${endpoint}. ${reason}`));
      told.add(endpoint);
    },
  };
}

export interface SandboxFlags extends Pick<GuardFlags, 'allow' | 'resolve'> {
  workspace?: string;
  read?: string[];
  write?: string[];
  env?: string[];
  timeout?: number;
}

export async function runConfined(command: string[], flags: SandboxFlags): Promise<void> {
  const home = openHome();
  const workspace = checkWorkspace(flags.workspace ?? '.', home);
  const stored = sandboxSettings(home);
  const { read = [], write = [], env = [], timeout = stored.minutes * 60 } = flags;
  const variables = [...stored.variables, ...parseInput(SandboxSettings.shape.variables, env, '--env')];
  const settings = {
    ...stored,
    variables,
    readable: [...stored.readable, ...read],
    writable: [...stored.writable, ...write],
  };
  const unconfined = await runsUnconfined(settings);
  if (unconfined) console.error(`chaperone: warning: ${UNCONFINED}`);

  // The store and the vault are opened only to keep keys out of the variables.
  const secrets = variables.length > 0 ? await withServices((services) => services.allSecrets()) : [];
  const terms = termsOf(home, settings, () => secrets);
  for (const name of variables.filter((name) => process.env[name] && !terms.variables?.[name])) {
    console.error(`chaperone: ${name} holds an API key or a secret, so it is not passed.`);
  }

  const stopping = new AbortController();
  void interruption().then(() => stopping.abort());
  const output = process.stdout.isTTY && process.stderr.isTTY ? 'inherit' : 'pipe';
  const running = await launch({
    ...terms,
    command,
    workspace,
    unconfined,
    network: networkOf(home, settings.origins, flags),
    seconds: timeout,
    signal: stopping.signal,
    stdio: ['inherit', output, output],
  });
  process.stdout.once('error', () => stopping.abort());
  running.stdout.pipe(process.stdout);
  running.stderr.pipe(process.stderr);
  const { status, cause } = await running.ended;
  if (cause === 'time') console.error(`chaperone: The command reached its time limit of ${timeout} s and was ended.`);
  if (cause === 'output')
    console.error(`chaperone: The command reached its output limit of ${settings.outputMegabytes} MB and was ended.`);
  process.exitCode = cause ? STATUSES[cause] : status;
}
