import { z } from 'zod';
import type { Effect } from '../../../shared/events/effect.ts';
import type { Exit } from '../../sandbox/supervise.ts';
import { type Tool, type ToolContext, type ToolOutput, tool } from '../tool.ts';

/** A program's output, redacted. */
export interface Report extends Exit {
  text: string;
  /** The hosts that it tried in vain. */
  refused: string[];
}

export interface AllowedCall {
  context: ToolContext;
  /** What the gate allowed. */
  judged: Effect;
}

/** Starts programs in one workspace. */
export interface Programs {
  /** Throws if there is no sandbox to run it in. */
  effectOf(program: string, data: string): Promise<Effect>;
  shell(command: string, seconds: number, allowed: AllowedCall): Promise<Report>;
  /** Runs one subagent for each task, all at once. */
  delegate(
    job: { agent: string; tasks: string[]; context?: string },
    allowed: AllowedCall,
  ): Promise<{ reports: Report[]; changes: string[] }>;
}

/** The start and the end of a long text. Secrets must be out already, or a cut could leave half of one. */
export function abridge(text: string, budget: number): string {
  if (text.length <= budget) return text;
  const half = Math.floor(budget / 2);
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`.toWellFormed();
}

const CAUSES = {
  time: 'reached its time limit and was ended',
  output: 'reached its output limit and was ended',
  stopped: 'was stopped',
};

const hasFailed = ({ status, cause }: Exit): boolean => status !== 0 || cause !== undefined;

const endingOf = ({ status, cause }: Exit): string =>
  cause ? CAUSES[cause] : status === 0 ? 'finished' : `failed with status ${status}`;

function textsOf(name: string, { text, refused }: Report, budget: number): NonNullable<ToolOutput['texts']> {
  const hosts = refused.length > 0 ? `\n[Not reached, as the user has not allowed it: ${refused.join(', ')}]` : '';
  const whole = (abridge(text, budget) + hosts).trimEnd();
  return whole ? [{ source: { kind: 'tool', name }, text: whole }] : [];
}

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
