import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type EventOf, isEvent, type ModelFacts } from '../../../../shared/events/events.ts';
import { sentText } from '../../../../shared/events/passage.ts';
import type { ToolCall } from '../../../../shared/events/reply.ts';
import type { Locator } from '../../../../shared/events/workflow-events.ts';
import { messageOf, Problem } from '../../../../shared/problem.ts';
import type { Step } from '../../../../shared/settings/workflow.ts';
import { webUrl } from '../../../../shared/text/site.ts';
import { findControl, NotFound } from '../../../browser/locator.ts';
import { filled, patternOf, type Values } from '../../../browser/template.ts';
import { mentionsSecret } from '../../../guard/secrets/secrets.ts';
import { browserToolNamed } from '../../../tools/browser/index.ts';
import type { ConversationContext } from '../../context.ts';
import { isReplayed } from './recorded-steps.ts';

/** With `vision`, the runner takes the picture of a step that stopped. */
export const NO_MODEL: ModelFacts = {
  name: 'No model',
  contextTokens: 128_000,
  vision: true,
  textTools: false,
  scripted: false,
};

/** How long a control may take to come, after the page has settled. */
const PATIENCE_MS = 4000;

export interface Run {
  context: ConversationContext;
  /** The parameters, and what has been read so far. */
  values: Map<string, string>;
  signal: AbortSignal;
  /** Gives another locator for a control that is missing, or nothing. */
  repair?(step: Step, missing: Locator): Promise<Locator | undefined>;
}

export const callTool = (
  { context, signal }: Run,
  tool: string,
  input: ToolCall['input'] = {},
): Promise<EventOf<'result'>> => context.runner.run({ type: 'call', id: randomUUID(), tool, input }, signal);

const pageTextOf = ({ passages }: EventOf<'result'>): string =>
  passages.flatMap((passage) => (passage.zone === 'untrusted' ? sentText(passage) : [])).join('\n');

async function patiently<Found>(
  look: (isRetry: boolean) => Promise<Found>,
  { signal }: Run,
  ms = PATIENCE_MS,
): Promise<Found> {
  const deadline = performance.now() + ms;
  for (let pause = 50; ; pause *= 2) {
    try {
      return await look(pause > 50);
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await sleep(Math.min(pause, 1000), undefined, { signal });
  }
}

async function refOf(locator: Locator, step: Step, run: Run): Promise<string> {
  const { context, values } = run;
  const find = async (sought: Locator, isRetry: boolean): Promise<string> => {
    const { tab } = await context.browser.ready();
    if (tab.dialog) throw new Problem('a dialog blocks the page this time');
    return (await findControl(tab, context.browser.host, sought, { origin: step.origin, values, isRetry })).ref;
  };
  try {
    return await patiently((isRetry) => find(locator, isRetry), run);
  } catch (error) {
    const repaired = error instanceof NotFound && error.why === 'missing' && (await run.repair?.(step, locator));
    if (!repaired) throw error;
    return find(repaired, true);
  }
}

async function lineValue({ line = '', as }: Step, run: Run): Promise<string> {
  const pattern = patternOf(line, run.values, as);
  const expression = new RegExp(pattern, 'i');
  // The first line is the page's address.
  const lines = pageTextOf(await callTool(run, 'grep', { pattern }))
    .split('\n')
    .slice(1);
  const [value, other] = new Set(
    lines.flatMap((text) => (/^Title: /.test(text) ? [] : (expression.exec(text)?.[1] ?? []))),
  );
  if (value !== undefined && other === undefined) return value;
  throw new Problem(`the page has ${other ? 'more than one' : 'no'} line like "${filled(line, run.values)}" now`);
}

async function readValue(step: Step, run: Run): Promise<string> {
  if (!step.control) return patiently(() => lineValue(step, run), run, step.optional ? 0 : 1000);
  const result = await callTool(run, 'read', { ref: await refOf(step.control, step, run) });
  requireEffect(result);
  return pageTextOf(result);
}

function requireEffect({ status, passages }: EventOf<'result'>): void {
  const note = passages.find(({ zone }) => zone === 'system')?.text ?? status;
  if (status !== 'ok')
    throw new Problem(`it did not have its effect this time. ${note.split('\n')[0]?.replace(/\.$/, '')}`);
  const code = /The server answered with status (\d+)/.exec(note)?.[1];
  if (code) throw new Problem(`the server answered with status ${code}`);
  if (note.includes('A write got no answer')) throw new Problem('its write got no answer, and may have had its effect');
}

function argumentOf(name: string, given: string | number | boolean, values: Values): string | number | boolean {
  // A value must never become code.
  if (typeof given !== 'string' || name === 'code') return given;
  return filled(given, values, name === 'url' && !/^\{\{[^{}]+\}\}$/.test(given) ? encodeURIComponent : undefined);
}

/** Does one step through the runner and the gate. Throws a reason that completes "It stopped at step 3: …". */
export async function takeStep(step: Step, run: Run): Promise<void> {
  const { context, values, signal } = run;
  const { log, browser } = context;
  await log.until(({ pause }) => !pause, signal);
  signal.throwIfAborted();
  if (step.tool === 'read' && step.as) {
    const value = await readValue(step, run).catch((error) =>
      step.optional && error instanceof Problem ? undefined : Promise.reject(error),
    );
    // Typed in a later step, a page's own `<secret>` would bring out the secret.
    if (value && mentionsSecret(value)) throw new Problem('the value that it read holds a secret');
    if (value !== undefined) values.set(step.as, value);
    return;
  }
  if (!isReplayed(step.tool)) throw new Problem(`there is no browser action "${step.tool}"`);
  const input: ToolCall['input'] = Object.fromEntries(
    Object.entries(step.input ?? {}).map(([name, given]) => [name, argumentOf(name, given, values)]),
  );
  if (step.control) input.ref = await refOf(step.control, step, run);
  if (step.goal) input.to_ref = await refOf(step.goal, step, run);
  const before = webUrl(browser.running?.current?.url ?? '');
  const isBlind = !step.control && ('x' in input || browserToolNamed(step.tool)?.text === 'aim');
  if (isBlind && webUrl(step.origin ?? '') && before?.origin !== step.origin)
    throw new Problem(`the page is not on ${step.origin} this time`);
  const since = log.events.length;
  requireEffect(await callTool(run, step.tool, input));
  if (!step.leavesPage) return;
  const sent = log.events
    .slice(since)
    .filter(isEvent('verdict'))
    .flatMap(({ effect }) => (effect.kind === 'commit' ? effect.url : []));
  const path = webUrl(browser.running?.current?.url ?? '')?.pathname;
  if (path === before?.pathname || (sent[0] && path === webUrl(sent[0])?.pathname))
    throw new Problem('the site showed the form again, so it has probably refused it');
}

/** Takes the steps in turn. Where one does not fit, it logs a picture of the page and throws why. */
export async function takeSteps(steps: Step[], run: Run, stopped: (index: number) => string): Promise<void> {
  for (const [index, step] of steps.entries()) {
    try {
      await takeStep(step, run);
    } catch (error) {
      run.signal.throwIfAborted();
      if (run.context.browser.running) await callTool(run, 'screenshot');
      throw new Problem(`${stopped(index)} (${step.tool}): ${messageOf(error).replace(/\.$/, '')}.`);
    }
  }
}
