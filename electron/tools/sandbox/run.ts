import { z } from 'zod';
import type { EventOf } from '../../../shared/events/events.ts';
import { sentText } from '../../../shared/events/passage.ts';
import { statusOf, userHasBrowser } from '../../../shared/events/progress.ts';
import { ToolCall } from '../../../shared/events/reply.ts';
import { Problem } from '../../../shared/problem.ts';
import type { ToIsolate } from '../../sandbox/isolate-worker.ts';
import type { IngestContext } from '../ingest.ts';
import { withinTime } from '../time-limit.ts';
import { type Tool, type ToolContext, tool } from '../tool.ts';
import { abridge } from './programs.ts';
import { dataMethods, tablesIn } from './script-data.ts';

const RAW_CDP =
  "This script sends raw DevTools commands, which go round the guard: they can read the browser's cookies and typed secrets, and send them anywhere.";

/** No model is offered this. A script can call it only if the user has approved its `cdp: true`. */
export const cdp = tool({
  name: 'cdp',
  description: 'Send a DevTools Protocol command to the current tab.',
  input: z.object({ method: z.string(), params: z.record(z.string(), z.unknown()).optional() }),
  writes: true,
  inScript: 'json',
  effect: ({ method }) => ({ kind: 'launch', program: 'a DevTools command', data: method, origins: [] }),
  async run({ method, params }, { browser, pageBudget }) {
    const { tab } = await browser.ready();
    // Playwright types each command by its name, which is known only now.
    const answer = await tab.session.send(method as 'Browser.getVersion', params);
    const text = abridge(browser.host.redact(JSON.stringify(answer)), pageBudget);
    return { texts: [{ source: { kind: 'tool', name: 'DevTools' }, text, isPrivate: true }] };
  },
});

export const RUN = { name: 'run', activity: 'Calls of the script' };
const DEFAULT_SECONDS = 30;
const MAX_CALLS = 500;
/** A script that catches a denial and tries again must not wear the user down. */
const MAX_DENIALS = 3;

const DESCRIPTION =
  'Do many steps in one call, such as collecting a paged list. code: the body of an async function. Each page tool is a method that returns its text or throws: await browser.navigate(url), browser.click(await browser.grep(\'"Next"\')), browser.fill({ref, text}). browser.tables() gives each table as rows of cells, header first. Use return or console.log.';

const WITH_FILES =
  ' await files.read(path) and files.write(path, text, or rows for a .csv) use the workspace: write collected rows there.';

const Input = z.object({ code: z.string().min(1), seconds: z.number().min(1).max(600).optional() });
type Input = z.infer<typeof Input> & { cdp?: boolean };

/** A method takes its tool's arguments as one object, or one by one in their order. */
function inputOf({ input }: Tool, args: unknown[]): ToolCall['input'] {
  const names = input instanceof z.ZodObject ? Object.keys(input.shape) : [];
  const isNamed = args.length === 1 && typeof args[0] === 'object' && !Array.isArray(args[0]);
  const inOrder = Object.fromEntries(names.slice(0, args.length).map((name, index) => [name, args[index]]));
  return ToolCall.shape.input.parse(isNamed ? (args[0] ?? {}) : inOrder);
}

/** A script gets what a model would get: without secrets, hidden text or what the rules took out. */
function answerOf(name: string, { inScript }: Tool, { status, passages }: EventOf<'result'>): ToIsolate {
  const text = passages.map(sentText).join('\n');
  if (status !== 'ok') return { error: text };
  const data = passages.find(({ zone }) => zone === 'untrusted');
  if (name === 'tables') return { value: passages.flatMap((passage) => tablesIn(sentText(passage))) };
  if (inScript === 'data') return { value: data ? sentText(data) : '' };
  if (!inScript || !data) return { value: text };
  try {
    return { value: JSON.parse(sentText(data)) };
  } catch {
    return { value: sentText(data) };
  }
}

function answering(methods: Map<string, Tool>, { call }: ToolContext, { log }: IngestContext, signal: AbortSignal) {
  let [calls, denials] = [0, 0];
  return async (name: string, args: unknown[]): Promise<ToIsolate> => {
    const chosen = methods.get(name);
    if (!chosen || !call) return { error: 'There is no such method.' };
    await log.until((progress) => !progress.pause || userHasBrowser(progress), signal);
    if (userHasBrowser(log.progress)) throw new Problem('The script was ended, as the user took over the browser.');
    if (++calls > MAX_CALLS) throw new Problem(`The script was ended after ${MAX_CALLS} calls.`);
    const result = await call.within(chosen, inputOf(chosen, args), signal);
    if (result.status === 'denied' && ++denials >= MAX_DENIALS)
      throw new Problem(`The script was ended after ${MAX_DENIALS} denials.`);
    return answerOf(name, chosen, result);
  };
}

export function runTool(
  pageTools: readonly Tool[],
  conversation: IngestContext,
  allowsCdp: boolean,
  workspaceTools: readonly Tool[] = [],
): Tool<Input> {
  const { log, secrets } = conversation;
  return tool<Input>({
    ...RUN,
    description:
      DESCRIPTION +
      (workspaceTools.length > 0 ? WITH_FILES : '') +
      (allowsCdp ? ' With cdp: true, also browser.cdp(method, params).' : ''),
    input: allowsCdp ? Input.extend({ cdp: z.boolean().optional() }) : Input,
    writes: true,
    makesCalls: true,
    // It keeps its own time, so that what it printed is not lost at the limit.
    seconds: () => Number.POSITIVE_INFINITY,
    effect: ({ code, cdp }) => ({
      kind: 'launch',
      program: 'a script',
      data: code,
      origins: [],
      ...(cdp && { unconfined: RAW_CDP }),
    }),
    async run({ code, seconds = DEFAULT_SECONDS, ...input }, context) {
      const { runInIsolate } = await import('../../sandbox/isolate.ts');
      const tools = [...pageTools, ...(input.cdp ? [cdp] : [])];
      const methods = new Map([
        ...tools.map((each) => [each.name, each] as const),
        ...Object.entries(dataMethods([...pageTools, ...workspaceTools])),
      ]);
      const names = [...methods.keys()];
      const lines: string[] = [];
      const start = (signal: AbortSignal) =>
        runInIsolate({
          code,
          names,
          signal,
          log: (line) => lines.push(line),
          answer: answering(methods, context, conversation, signal),
        });
      const isWaiting = (): boolean => statusOf(log.progress) !== 'running' || Boolean(context.call?.isHeld());
      const { failed, note } = await withinTime(start, { seconds, isWaiting, signal: context.signal }).then(
        ({ threw, text }) => {
          if (text) lines.push(text);
          const silence = lines.length === 0 ? 'The script returned nothing.' : undefined;
          return { failed: threw, note: threw ? 'The script threw an error.' : silence };
        },
        (error) => (error instanceof Problem ? { failed: true, note: error.message } : Promise.reject(error)),
      );
      const text = abridge(secrets.redactIncoming(lines.join('\n'), { kind: 'tool', name: 'run' }), context.pageBudget);
      return { failed, note, texts: text ? [{ source: { kind: 'tool', name: 'run' }, text }] : [] };
    },
  });
}
