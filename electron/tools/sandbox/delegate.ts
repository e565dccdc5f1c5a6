import { z } from 'zod';
import { type Tool, tool } from '../tool.ts';
import { abridge } from './abridge.ts';
import { endingOf, hasFailed, type Programs, textsOf } from './programs.ts';

export const DELEGATE = { name: 'delegate', activity: 'Subagent' };
const MAX_AT_ONCE = 4;

/** Models often send one task as a plain string. */
const Tasks = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.string().min(1)).min(1).max(MAX_AT_ONCE),
);

export const delegateTool = (programs: Programs, agents: string[]): Tool =>
  tool({
    ...DELEGATE,
    description:
      'Hand work in the workspace to subagents, one for each task, all at once. They have no browser: give what they need in context.',
    input: z.object({ tasks: Tasks, context: z.string().optional(), agent: z.enum(agents).optional() }),
    writes: true,
    // The launcher keeps the time.
    seconds: () => Number.POSITIVE_INFINITY,
    effect: ({ tasks, context = '', agent = 'worker' }) =>
      programs.effectOf(`the subagent "${agent}"`, [...tasks, context].join('\n\n').trim()),
    async run({ agent = 'worker', ...job }, context, judged) {
      const { reports, changes } = await programs.delegate({ agent, ...job }, { context, judged });
      const budget = context.pageBudget / (reports.length + 0.25);
      const nameOf = (index: number): string => (reports.length > 1 ? `subagent ${index + 1}` : 'subagent');
      const endings = reports.map((report, index) => `The ${nameOf(index)} ${endingOf(report)}.`);
      const listed = {
        source: { kind: 'file' as const, name: 'changes' },
        text: abridge(changes.join('\n'), budget / 4),
      };
      return {
        failed: reports.some(hasFailed),
        note: [...endings, changes.length > 0 ? 'The files that changed are listed last.' : 'No file changed.'].join(
          ' ',
        ),
        texts: [
          ...reports.flatMap((report, index) => textsOf(nameOf(index), report, budget)),
          ...(changes.length > 0 ? [listed] : []),
        ],
      };
    },
  });
