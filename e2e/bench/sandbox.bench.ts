// What it costs to start `true` in Chaperone's sandbox, beside raw bwrap and @anthropic-ai/sandbox-runtime.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { REFUSE_ALL } from '../../electron/egress/system-network.ts';
import { launch, sandboxFault } from '../../electron/sandbox/launch.ts';
import { messageOf } from '../../shared/problem.ts';
import { CLI, environmentFor, ROOT } from '../fixtures/command.ts';
import { against, median, printTable, ratio } from './browser/figures.ts';

const [ROUNDS, COMMAND_ROUNDS] = [60, 12];
const HOST = 'allowed.test';
const RAW = 'raw bwrap';
const TARGETED = /^Chaperone, .*no (network|hosts)/;

type Starts = Record<string, () => Promise<unknown>>;

const scratch = mkdtempSync(join(tmpdir(), 'chaperone-bench-'));
const [workspace, dataFolder] = [join(scratch, 'workspace'), join(scratch, 'data')];

async function exec(program: string, args: string[], env = process.env): Promise<void> {
  const [status] = await once(spawn(program, args, { env }), 'close');
  if (status !== 0) throw new Error(`${program} exited with ${status}.`);
}

async function ours(origins?: string[]): Promise<void> {
  const network = origins && { policy: REFUSE_ALL, origins: () => origins };
  const { status } = await (await launch({ command: ['/bin/true'], workspace, dataFolder, network })).ended;
  if (status !== 0) throw new Error(`The launcher exited with ${status}.`);
}

const configFor = (allowedDomains: string[]) => ({
  network: { allowedDomains, deniedDomains: [] },
  filesystem: { denyRead: [dataFolder], allowWrite: [workspace], denyWrite: [] },
});

async function theirs(hosts: string[]): Promise<void> {
  await exec('/bin/sh', ['-c', await SandboxManager.wrapWithSandbox('/bin/true', undefined, configFor(hosts))]);
  SandboxManager.cleanupAfterCommand();
}

/** Its proxies start once, outside the timing. */
async function peer(): Promise<{ library: Starts; command: Starts }> {
  try {
    await SandboxManager.initialize(configFor([HOST]));
    await theirs([]);
  } catch (error) {
    console.log(`sandbox-runtime could not run, and is left out: ${messageOf(error)}\n`);
    return { library: {}, command: {} };
  }
  const settings = join(scratch, 'srt.json');
  writeFileSync(settings, JSON.stringify(configFor([])));
  const srt = [join(ROOT, 'node_modules', '.bin', 'srt'), '--settings', settings, '/bin/true'];
  return {
    library: { 'sandbox-runtime, no hosts': () => theirs([]), 'sandbox-runtime, one host': () => theirs([HOST]) },
    command: { '`srt`': () => exec(process.execPath, srt) },
  };
}

/** The starts take turns, so that a change in the machine's load falls on all of them. The first round warms up. */
async function compare(others: Starts, rounds: number): Promise<void> {
  const options = ['--unshare-all', '--die-with-parent', '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
  const starts = { [RAW]: () => exec('bwrap', [...options, '/bin/true']), ...others };
  const times = new Map(Object.keys(starts).map((name): [string, number[]] => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, start] of Object.entries(starts)) {
      const before = performance.now();
      await start();
      if (round > 0) times.get(name)?.push(performance.now() - before);
    }
  }
  const rows = [...times].map(([name, own]) => {
    const factor = ratio(own, times.get(RAW) ?? []);
    return [name, median(own).toFixed(1), TARGETED.test(name) ? against(factor, 2) : factor.toFixed(2)];
  });
  printTable([`Start, median of ${rounds}`, 'ms', 'Times raw bwrap'], rows);
}

try {
  const fault = process.platform === 'linux' ? await sandboxFault() : 'This benchmark needs Linux.';
  if (fault) throw new Error(fault);
  mkdirSync(dataFolder);
  execFileSync('git', ['init', '-q', workspace]);
  process.chdir(workspace);
  console.log(`Sandbox, on ${cpus().length} cores of ${cpus()[0]?.model}\n`);
  const { library, command } = await peer();
  const launches = {
    'Chaperone, no network': () => ours(),
    'Chaperone, proxy and no hosts': () => ours([]),
    'Chaperone, one host': () => ours([`https://${HOST}`]),
  };
  await compare({ ...launches, ...library }, ROUNDS);
  const cli = () => exec(process.execPath, [CLI, 'sandbox', '--', '/bin/true'], environmentFor(dataFolder));
  await compare({ '`chaperone sandbox`': cli, ...command }, COMMAND_ROUNDS);
} finally {
  await SandboxManager.reset();
  rmSync(scratch, { recursive: true, force: true });
}
