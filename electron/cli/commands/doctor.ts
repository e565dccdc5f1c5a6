import type { Command } from 'commander';
import { type ModelFlags, withModelFlags } from '../flags.ts';

export function register(program: Command): void {
  withModelFlags(program.command('doctor').description('check the data folder, the browser and the model'))
    .option('--json', 'print the checks as JSON')
    .action(async ({ json, ...flags }: ModelFlags & { json?: boolean }) => {
      const checks = await (await import('../check-machine.ts')).checkMachine(flags);
      const ok = checks.every((check) => check.ok);
      if (json) console.log(JSON.stringify({ ok, checks }));
      else
        for (const check of checks)
          console.log(`${check.ok ? 'ok  ' : 'FAIL'}  ${check.name.padEnd(8)}  ${check.message}`);
      process.exitCode = ok ? 0 : 1;
    });
}
