import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { BadInput, Problem } from '../../shared/problem.ts';

const program = new Command('chaperone')
  .description('Run a browsing agent under supervision, and see what the model was sent.')
  .version(version)
  .configureOutput({
    outputError: (text, write) => write(text.replace(/^error: /, 'chaperone: ').replace('\n(', ' (')),
  })
  .exitOverride();

// A command's file stays light and imports its work when it runs, so that each command starts quickly.
const commands = import.meta.glob<(program: Command) => void>(['./commands/*.ts', '!**/*.test.ts'], {
  eager: true,
  import: 'register',
});
for (const register of Object.values(commands)) register(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (error instanceof Problem) {
    console.error(`chaperone: ${error.message}`);
    process.exitCode = error instanceof BadInput ? 2 : 1;
  } else {
    throw error;
  }
}
