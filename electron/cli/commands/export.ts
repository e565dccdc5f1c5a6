import type { Command } from 'commander';
import { withParts } from '../with-parts.ts';

export function register(program: Command): void {
  program
    .command('export')
    .description("print a conversation in Chaperone's format")
    .argument('<id>')
    .option('--html', 'print one self-contained page instead')
    .option('--json', 'changes nothing: an export is JSON')
    .action(async (id: string, { html }: { html?: boolean }) => {
      const { endAbandoned } = await import('../../workbench/end-run.ts');
      const { exportConversation } = await import('../../workbench/histories/jobs.ts');
      await withParts(async (parts) => {
        endAbandoned(parts.store);
        console.log(await exportConversation(parts, id, html ? 'html' : 'json'));
      });
    });
}
