import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('rules')
    .description('Work with rule tables.')
    .command('test')
    .description("Run a table's examples. Exits with 1 if one fails, or if there are none.")
    .argument('[file]', 'a table (JSON or CSV); default: the rules in force')
    .option('--junit [file]', 'write a JUnit report to this file, or to standard output')
    .option('--json', 'print the result of every example')
    .action(async (file, options) => (await import('../test-rules.ts')).testRules(file, options));
}
