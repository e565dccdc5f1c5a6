import type { Command } from 'commander';
import { printable } from '../printable.ts';

export function register(program: Command): void {
  program
    .command('list')
    .description('list the stored conversations, newest first')
    .option('--json', 'print them as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const { endAbandoned } = await import('../../conversation/end-run.ts');
      const { openHome } = await import('../../store/home.ts');
      const { Store } = await import('../../store/store.ts');
      // All that it logs is Chaperone's own words, so the vault need not be opened to redact them.
      const store = new Store(openHome(), 'command', (body) => body);
      try {
        endAbandoned(store);
        const conversations = store.list();
        if (json) return console.log(JSON.stringify(conversations));
        if (conversations.length === 0) console.error('There are no conversations yet.');
        for (const { id, status, created, title } of conversations) {
          const time = new Date(created).toLocaleString('sv-SE').slice(0, 16);
          console.log(`${id}  ${time}  ${status.padEnd(10)}  ${printable(title)}`);
        }
      } finally {
        store.close();
      }
    });
}
