import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('export')
    .description("print a conversation in Chaperone's format")
    .argument('<id>')
    .option('--json', 'changes nothing: an export is JSON')
    .action(async (id: string) => {
      const { withStore } = await import('../with-store.ts');
      const { exportConversation } = await import('../../store/export-conversation.ts');
      withStore((store) => console.log(exportConversation(store, id)));
    });
}
