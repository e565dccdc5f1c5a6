import type { Command } from 'commander';
import type { BrowserHost } from '../../browser/host.ts';
import { RESOLVE_HELP, repeated, withModelFlags } from '../flags.ts';

const managing = (): Promise<typeof import('../manage-workflows.ts')> => import('../manage-workflows.ts');

export function register(program: Command): void {
  const workflow = program.command('workflow').description('save a finished task, and run it again without a model');
  const command = (usage: string, description: string): Command => workflow.command(usage).description(description);
  command('save <id> <name>', 'save a finished task as a workflow, with the writes that it was allowed')
    .option('--param <key=value>', 'make this text of the task a parameter (repeatable)', repeated)
    .option('--replace', 'replace a workflow of that name')
    .option('--json', 'print the workflow as JSON')
    .action(async (id, name, flags) => (await managing()).save(id, name, flags));
  withModelFlags(command('run <name>', 'run a workflow; a model is asked only to repair a step'))
    .option('--param <key=value>', "a parameter's value (repeatable; default: the recorded one)", repeated)
    .option('--csv <file>', 'run once for each row; its titles name the parameters')
    .option('--again', 'also repeat what a run that was cut off has done')
    .option('--dry-run', 'print the values of each run, and run nothing')
    .option('--attach <file>', 'a file that the workflow uploads (repeatable)', repeated)
    .option('--resolve <host=127.0.0.1:port>', RESOLVE_HELP, repeated)
    .option('--secrets <file>', 'JSON [{name, value, origins}], for this run only')
    .option('--helper-model <id|none>', 'the model that repairs a step (default: the main one)')
    .option('--no-repair', 'never ask a model')
    .option('--keep-repairs', 'save the repairs of a run that ends well')
    .option('--json', 'print the result as JSON')
    .action(async (name, flags) => {
      const run = async (launch?: BrowserHost['launch']): Promise<void> =>
        (await import('../run-workflow.ts')).runWorkflow(name, flags, launch);
      await (flags.dryRun ? run() : (await import('../early-browser.ts')).withEarlyBrowser(run));
    });
  command('list', 'list the workflows')
    .option('--json', 'print them as JSON')
    .action(async (flags) => (await managing()).list(flags));
  command('show <name>', "print a workflow's steps and grants").action(async (name) => (await managing()).show(name));
  command('export <name>', 'print a workflow as a file').action(async (name) => (await managing()).print(name));
  command('import <file> [name]', 'add a workflow from a file, without grants').action(async (file, name) =>
    (await managing()).add(file, name),
  );
  command('grant <name>', 'give a workflow the grants that `show` lists').action(async (name) =>
    (await managing()).grant(name),
  );
  command('delete <name>', 'delete a workflow').action(async (name) => (await managing()).remove(name));
}
