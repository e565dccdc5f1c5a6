import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import type { SandboxReport } from '../../../shared/api/sandbox.ts';
import { Problem } from '../../../shared/problem.ts';
import { checkWorkspace, runsUnconfined, sandboxSettings, termsOf } from '../../conversation/toolset/sandbox/terms.ts';
import { listenAsOwn } from '../../egress/listen.ts';
import { REFUSE_ALL } from '../../egress/system-network.ts';
import { launch } from '../../sandbox/launch.ts';
import { ownNode } from '../../sandbox/own-node.ts';
import { hiddenFolders } from '../../sandbox/paths.ts';
import { policyOf } from '../../sandbox/policy.ts';
import { systemFolders } from '../../sandbox/system-folders.ts';
import type { Services } from '../../services/services.ts';
import { temporaryFolder } from '../../store/temporary.ts';

/** Runs inside. It asks only whether it may, so it reads and changes none of the user's files. */
const LOOK = `const fs = require('node:fs');
const { paths, port } = JSON.parse(process.argv[1]);
const may = (path, mode) => { try { fs.accessSync(path, mode); return true; } catch { return false; } };
const report = (reached) => {
  const [seen, written] = [fs.constants.R_OK, fs.constants.W_OK].map((mode) => paths.filter((path) => may(path, mode)));
  process.stdout.write(JSON.stringify({ seen, written, reached, variables: process.env }), () => process.exit());
};
require('node:net').connect(port, '127.0.0.1').on('connect', () => report(true)).on('error', () => report(false));`;

const Found = z.object({
  seen: z.array(z.string()),
  written: z.array(z.string()),
  reached: z.boolean(),
  variables: z.record(z.string(), z.string()),
});

const finding = (what: string, action: string, can: boolean, should = false): SandboxReport['checks'][number] => ({
  text: `${what} ${can ? 'can' : 'cannot'} ${action}`,
  holds: can === should,
});

/** Runs a program under the settings as they are, and reports what it found. Without a workspace it gets an empty one. */
export async function checkLive(services: Services, folder: string | undefined): Promise<SandboxReport> {
  const settings = sandboxSettings(services.home);
  const chosen = folder ? checkWorkspace(folder, services.home) : undefined;
  const scratch = realpathSync(temporaryFolder('check'));
  const server = createServer((socket) => socket.destroy());
  try {
    const [workspace, outside] = [chosen ?? mkdtempSync(join(scratch, 'workspace-')), join(scratch, 'outside')];
    writeFileSync(outside, '');
    const view = { ...termsOf(services.home, settings, () => services.allSecrets()), workspace, command: [ownNode()] };
    const policy = policyOf(view);
    const guarded = [...policy.guards.readOnly.keys()];
    const readOnly = [...systemFolders().paths, ...policy.readable, ...guarded];
    const hidden = Object.entries(hiddenFolders(services.home)).filter(([, path]) => existsSync(path));
    const paths = [...policy.writable, ...readOnly, outside, ...hidden.map(([, path]) => path)];
    const { stdout, stderr, ended } = await launch({
      ...view,
      command: [ownNode(), '-e', LOOK, JSON.stringify({ paths, port: await listenAsOwn(server) })],
      network: { policy: REFUSE_ALL, origins: () => [] },
      unconfined: await runsUnconfined(settings),
      seconds: 30,
    });
    const [output, errors, { status }] = await Promise.all([text(stdout), text(stderr), ended]);
    if (status !== 0)
      throw new Problem(`The check could not run (${errors.trim().split('\n')[0] || `status ${status}`}).`);
    const { seen, written, reached, variables } = Found.parse(JSON.parse(output));
    const values = Object.values(variables).join('\n');
    const holdsSecret = services.allSecrets().some(({ value }) => values.includes(value));
    const checks = [
      finding('The workspace', 'be written', written.includes(workspace), true),
      finding(
        'System and guarded files',
        'be written',
        readOnly.some((path) => written.includes(path)),
      ),
      finding('A file outside the workspace', 'be read', seen.includes(outside)),
      ...hidden.map(([name, path]) => finding(name, 'be read', seen.includes(path))),
      finding('Keys and secrets', 'be read from variables', holdsSecret),
      finding('A server on this machine', 'be reached', reached),
    ];
    return {
      writable: policy.writable.map((path) => (chosen || path !== workspace ? path : 'the workspace')),
      readOnly,
      variables: Object.keys(variables).sort(),
      withheld: settings.variables.filter((name) => !(name in variables)),
      origins: settings.origins,
      checks,
    };
  } finally {
    server.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}
