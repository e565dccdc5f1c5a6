import { browserTools } from './browser/index.ts';
import { fileOperations } from './sandbox/file-operations.ts';
import { DELEGATE, SHELL } from './sandbox/programs.ts';
import { cdp, RUN } from './sandbox/run.ts';
import { suggest } from './suggest.ts';
import type { Tool } from './tool.ts';

/** By tool name. Titles come from today's declarations and are not stored, so old logs have them too. */
export const TOOL_TITLES = new Map(
  [...browserTools, ...fileOperations, suggest].map(({ name, title }) => [name, title]),
);

/** The tools that start programs, as far as they are the same in each conversation. */
export const programTools: Pick<Tool, 'name' | 'activity'>[] = [SHELL, RUN, cdp, DELEGATE];
