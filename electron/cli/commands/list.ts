import type { Command } from 'commander';
import { printable } from '../printable.ts';

export function register(program: Command): void {
  program
    .command('list')
    .description('list the stored conversations, newest first')
    .option('--json', 'print them as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { withStore } = await import('../with-store.ts');
      withStore((store) => {
        const conversations = store.list();
        if (json) console.log(JSON.stringify(conversations));
        else if (conversations.length === 0) console.error('There are no conversations yet.');
        else {
          for (const { id, status, created, title } of conversations) {
            const time = new Date(created).toLocaleString('sv-SE').slice(0, 16);
            console.log(`${id}  ${time}  ${status.padEnd(10)}  ${printable(title)}`);
          }
        }
      });
    });
}
