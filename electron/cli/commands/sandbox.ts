import type { Command } from 'commander';
import { repeated, wholeNumber } from '../flags.ts';
import type { SandboxFlags } from '../run-confined.ts';

export function register(program: Command): void {
  program
    .command('sandbox')
    .description('run a command as a subagent would be run, and exit with its status')
    .usage('[options] -- <command...>')
    .argument('<command...>')
    .option('--workspace <dir>', 'the folder that it works in (default: the current one)')
    .option('--allow <origin>', 'let it reach this origin (repeatable)', repeated)
    .option('--resolve <host=127.0.0.1:port>', 'send a host name to a local port (repeatable)', repeated)
    .option('--read <path>', 'show this too, read-only (repeatable)', repeated)
    .option('--write <dir>', 'let it write here too (repeatable)', repeated)
    .option('--env <name>', 'pass this variable (repeatable)', repeated)
    .option('--timeout <seconds>', 'end it after this long (default: 20 minutes)', wholeNumber(1, 86_400))
    .action(async (command: string[], flags: SandboxFlags) =>
      (await import('../run-confined.ts')).runConfined(command, flags),
    );
}
