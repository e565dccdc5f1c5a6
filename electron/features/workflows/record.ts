import type { Commit } from '../../../shared/events/effect.ts';
import { isEvent, type LogEvent } from '../../../shared/events/events.ts';
import type { Grant } from '../../../shared/events/verdict.ts';
import { BadInput } from '../../../shared/problem.ts';
import { Parameter, type Step, Workflow } from '../../../shared/settings/workflow.ts';
import { parseInput } from '../../../shared/text/parse-input.ts';
import { siteOf, typedUrl, webUrl } from '../../../shared/text/site.ts';
import { filled, slotOf, type Values } from '../../browser/template.ts';
import { allowedIn, finishedTask, recordedIn } from '../../conversation/drivers/workflow/recorded-steps.ts';
import { destinationOf } from '../../guard/policy/gate.ts';
import { TaintState } from '../../guard/policy/taint-state.ts';
import type { Store } from '../../store/store.ts';
import { browserToolNamed } from '../../tools/browser/index.ts';
import { withoutDeadEnds } from './dead-ends.ts';
import { offeredParameters, stepWith, withSlots } from './parameters.ts';
import { withReads } from './read-steps.ts';
import { shapesOf } from './write-shapes.ts';

const messageIn = (events: readonly LogEvent[]): string =>
  events
    .filter(isEvent('message'))
    .map(({ passage }) => passage.text)
    .join('\n');

export const writesIn = (events: readonly LogEvent[]): Commit[] =>
  allowedIn(events).flatMap(({ effect }) => (effect.kind === 'commit' ? effect : []));

/** The values of a run, and all that its steps type. */
export const typedBy = (steps: Step[], values: Values): string[] => [
  ...values.values(),
  ...steps.flatMap(({ tool, input }) =>
    browserToolNamed(tool)?.text === 'typed' && input?.text ? filled(String(input.text), values) : [],
  ),
];

/** The sites, flows and code that the steps used. A grant that the task held and never needed is not kept. */
function grantsUsed(events: readonly LogEvent[], steps: Step[]): Grant[] {
  const allowed = new Set(allowedIn(events).map(({ seq }) => seq));
  const visited = new Set(
    steps.flatMap(({ origin, input }) => [origin ?? '', typedUrl(String(input?.url ?? ''))?.origin ?? '']).map(siteOf),
  );
  const taint = new TaintState();
  const grants: Grant[] = [];
  for (const event of events) {
    taint.take(event);
    if (event.type !== 'verdict' || !allowed.has(event.seq)) continue;
    const { effect } = event;
    const origin = webUrl(destinationOf(effect))?.origin ?? '';
    const site = siteOf(origin);
    const isOpened =
      effect.kind === 'open' &&
      (effect.by === 'model' ? visited.has(site) : taint.isNamed(site) || event.decision === 'ask');
    const isCode = effect.kind === 'code' && !effect.pure;
    const isUpload = effect.kind === 'commit' && effect.action === 'upload';
    if (!site || !(isOpened || isCode || isUpload || /^(type|search)$/.test(effect.kind))) continue;
    if (effect.kind !== 'search') grants.push({ kind: 'site', origin });
    if (isCode) grants.push({ kind: 'code', site });
    const isPlainOpen =
      effect.kind === 'open' &&
      event.decision === 'allow' &&
      (effect.by === 'page' || taint.isFrontPage(new URL(effect.url)));
    if (!isPlainOpen)
      for (const from of taint.privateSources) if (from !== site) grants.push({ kind: 'flow', from, to: site });
  }
  return [...new Map(grants.map((grant) => [JSON.stringify(grant), grant])).values()];
}

function sitesSignedInTo(events: readonly LogEvent[], writes: Commit[]): string[] {
  const typed = events
    .filter(isEvent('secret-typed'))
    .filter(({ by, inSecretField }) => by === 'agent' && inSecretField);
  // A password may also be asked for again by a site where the user is signed in already.
  const isSignIn = (site: string): boolean => {
    const first = writes.find((write) => (write.site ?? siteOf(write.url)) === site && write.action !== 'confirm');
    return (
      !first?.write || writes.some((write) => write.write === 'sign-in' && (write.site ?? siteOf(write.url)) === site)
    );
  };
  return [...new Set(typed.map(({ site }) => site))].filter(isSignIn);
}

/** The values of a finished task that could be its parameters. */
export function parametersOf(store: Store, id: string): Required<Parameter>[] {
  const events = finishedTask(store, id);
  return offeredParameters(withoutDeadEnds(recordedIn(events)), messageIn(events));
}

/** Makes a workflow of a finished task. Each parameter's default is the text in the task that it stands for. */
export function recordWorkflow(store: Store, id: string, name: string, given: Parameter[]): Workflow {
  const events = finishedTask(store, id);
  const parameters = given.map((parameter) => parseInput(Parameter, parameter, `The parameter "${parameter.name}"`));
  const names = new Set(parameters.map((parameter) => parameter.name));
  if (names.size < parameters.length) throw new BadInput('Two parameters have the same name.');
  const message = messageIn(events);
  const all = recordedIn(events);
  const { recorded, result } = withReads(all, events, message, names);
  const steps = withoutDeadEnds(recorded).map((entry) => stepWith(entry, parameters));
  const unused = parameters.find((parameter) => !JSON.stringify(steps).includes(slotOf(parameter.name)));
  if (unused) {
    const offered = offeredParameters(all, message).map((parameter) => JSON.stringify(parameter.default));
    const hint = offered.length > 0 ? ` These would do: ${offered.join(', ')}.` : '';
    throw new BadInput(
      `No step types, opens or picks "${unused.default ?? ''}", so it cannot be the parameter "${unused.name}".${hint}`,
    );
  }
  const values = new Map(parameters.map((parameter) => [parameter.name, parameter.default ?? '']));
  const writes = writesIn(events);
  const uploaded = all.flatMap(({ step }) => (step.tool === 'upload' ? String(step.input?.name) : []));
  const attached = events
    .filter(isEvent('message'))
    .flatMap(({ attachments }) => attachments.map(({ source }) => source.name));
  const workflow: Workflow = {
    format: 1,
    name,
    task: withSlots(message, parameters),
    mode: events.some((event) => event.type === 'setup' && event.mode === 'act') ? 'act' : 'read',
    parameters,
    files: attached.filter((file) => uploaded.includes(file)).map((file) => withSlots(file, parameters)),
    signsIn: sitesSignedInTo(events, writes),
    steps,
    result: result && withSlots(result, parameters, 'i'),
    grants: grantsUsed(events, steps).flatMap((grant): Grant[] => {
      if (grant.kind !== 'flow' || !attached.includes(grant.from)) return [grant];
      return uploaded.includes(grant.from) ? [{ ...grant, from: withSlots(grant.from, parameters) }] : [];
    }),
    writes: shapesOf(
      writes,
      typedBy(
        all.map(({ step }) => step),
        values,
      ),
    ),
    isGranted: true,
  };
  return parseInput(Workflow, workflow, 'The workflow');
}
