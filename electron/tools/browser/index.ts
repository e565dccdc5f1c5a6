import { Problem } from '../../../shared/problem.ts';
import type { Tool, ToolContext } from '../tool.ts';
import { dialog } from './dialog.ts';
import { evaluate } from './evaluate.ts';
import { download, upload } from './files.ts';
import { fill, select, type } from './fill.ts';
import { grep } from './grep.ts';
import { focus, press } from './keys.ts';
import { history, navigate, search } from './navigate.ts';
import { joinOutputs, takeNotices } from './observe.ts';
import { pdf, screenshot } from './pictures.ts';
import { check, click, drag, hover, scroll } from './pointer.ts';
import { diff, read, snapshot } from './snapshot.ts';
import { tabs, windows } from './tabs.ts';
import { handOver, wait } from './wait.ts';

/** After a crash, a stale ref or a missing dialog makes sense only with its cause. */
function explain(error: unknown, { browser }: ToolContext): never {
  const notices = browser.running?.notices ?? [];
  const crash = notices.find((notice) => 'note' in notice && notice.isCrash);
  if (error instanceof Problem && crash && 'note' in crash) {
    notices.splice(notices.indexOf(crash), 1);
    error.message = `${crash.note} ${error.message}`;
  }
  throw error;
}

/** Whatever a tool returns, it first tells what happened beside the page, such as a crash. */
const withNotices = (tool: Tool): Tool => ({
  ...tool,
  effect: (input, context) => Promise.try(() => tool.effect(input, context)).catch((error) => explain(error, context)),
  async run(input, context, judged) {
    const output = await tool.run(input, context, judged).catch((error) => explain(error, context));
    const session = context.browser.running;
    const notices = session ? takeNotices(session) : [];
    return notices.length > 0 ? { ...output, ...joinOutputs(...notices, output) } : output;
  },
});

export const browserTools: Tool[] = [
  ...[navigate, search, history, tabs, windows],
  ...[snapshot, diff, read, grep, screenshot, pdf, wait],
  ...[click, fill, type, press, hover, focus, check, select, scroll, drag],
  ...[upload, download, dialog, evaluate, handOver],
].map(withNotices);

export const browserToolNamed = (name: string): Tool | undefined => browserTools.find((tool) => tool.name === name);
