import { z } from 'zod';
import { type Tool, tool } from '../tool.ts';
import { endingOf, hasFailed, type Programs, textsOf } from './programs.ts';

export const SHELL = {
  name: 'shell',
  activity: 'Output',
  description: 'Run a shell command in the workspace. seconds: its time limit (120).',
  input: z.object({ command: z.string().min(1), seconds: z.number().positive().optional() }),
};
export const SHELL_SECONDS = 120;

export const shellTool = (programs: Programs): Tool =>
  tool({
    ...SHELL,
    writes: true,
    essential: true,
    // The launcher keeps the time.
    seconds: () => Number.POSITIVE_INFINITY,
    effect: ({ command }) => programs.effectOf('a shell command', command),
    async run({ command, seconds = SHELL_SECONDS }, context, judged) {
      const report = await programs.shell(command, seconds, { context, judged });
      const texts = textsOf('shell', report, context.pageBudget);
      return { failed: hasFailed(report), note: `The command ${endingOf(report)}.`, texts };
    },
  });
