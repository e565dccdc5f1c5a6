import { z } from 'zod';
import { Mode } from '../events/effect.ts';
import { Grant } from '../events/verdict.ts';
import { Locator } from '../events/workflow-events.ts';
import { WRITE_KINDS, WriteKind } from '../events/write-kind.ts';
import { counted } from '../text/counted.ts';

/** It is also the name of its file. */
export const WorkflowName = z
  .string()
  .trim()
  .normalize()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.'-]{0,59}$/u, "use up to 60 letters, digits, spaces and the signs _ . ' -");

const ValueName = z
  .string()
  .regex(/^[\p{L}_][\p{L}\p{N}_-]{0,39}$/u, 'start with a letter, and use only letters, digits, _ and -');

export const Parameter = z.strictObject({
  name: ValueName,
  /** What it was in the recorded task. A run that gives no value takes this. */
  default: z.string().optional(),
});
export type Parameter = z.infer<typeof Parameter>;

export const Step = z
  .strictObject({
    /** A browser tool, or `read`. */
    tool: z.string(),
    control: Locator.optional(),
    goal: Locator.optional(),
    /** The tool's arguments, but for its refs. */
    input: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
    /** Where it must take effect. */
    origin: z.string().optional(),
    /** The step made a write and so led to another page. A form that comes back was refused. */
    leavesPage: z.boolean().optional(),
    /** For `read`: the name of the value, which comes from the field `control` or from the one `line` that fits. */
    as: ValueName.optional(),
    line: z.string().optional(),
    /** For `read`: the run goes on without the value. */
    optional: z.boolean().optional(),
  })
  .refine(
    ({ tool, as, line, control }) => tool !== 'read' || (as && (control || line?.includes(`{{${as}}}`))),
    'a read step needs "as", and a "control" or a "line" that holds {{that name}}',
  );
export type Step = z.infer<typeof Step>;

/** A request's shape, and how often a run may send it. */
export const AllowedWrite = z.strictObject({
  action: z.enum(['form', 'request', 'upload', 'download', 'confirm']),
  kind: WriteKind.optional(),
  method: z.string().optional(),
  origin: z.string(),
  /** `*` stands for one segment. */
  path: z.string(),
  /** The names that the query and the body may have. One that chooses the operation comes with its value. */
  fields: z.array(z.string()),
  count: z.number().int().min(1).max(1000),
});
export type AllowedWrite = z.infer<typeof AllowedWrite>;

export const Workflow = z.strictObject({
  format: z.literal(1, 'this version of Chaperone reads workflows of format 1'),
  name: WorkflowName,
  /** The user's words, for people to read. A run takes nothing from them. */
  task: z.string().default(''),
  mode: Mode.default('act'),
  parameters: z.array(Parameter).max(50).default([]),
  /** The attachments that a run needs. */
  files: z.array(z.string()).default([]),
  /** Sites where it signs in by itself, and so starts without the user's kept sign-in. */
  signsIn: z.array(z.string()).default([]),
  steps: z.array(Step).min(1).max(1000),
  /** A run's answer. By default, the values that it read. */
  result: z.string().optional(),
  grants: z
    .array(
      Grant.refine(({ kind }) => /^(site|flow|code)$/.test(kind), 'a write is allowed under "writes", by its shape'),
    )
    .default([]),
  writes: z.array(AllowedWrite).default([]),
  /** Whether the user has given `grants` and `writes`. A file that is imported or exported never has. */
  isGranted: z.boolean().default(false),
});
export type Workflow = z.infer<typeof Workflow>;

export function describeWrite({ action, kind, method, origin, path, count }: AllowedWrite): string {
  const what = { upload: 'upload a file', download: 'download a file', confirm: 'accept a confirmation' }[
    action as string
  ];
  const request = `${method ?? 'POST'} ${origin}${path}`;
  return `${what ? `${what} on ${origin}` : kind ? `${WRITE_KINDS[kind]}: ${request}` : request}, ${count === 1 ? 'once' : counted(count, 'time')}`;
}

const controlText = ({ role, name, row, position }: Locator): string =>
  `${role} "${name}"${row ? ` in the row of "${row.join('", "')}"` : ''}${position ? ` (${position.number} of ${position.of})` : ''}`;

export function describeStep({ tool, control, goal, input = {}, as, line }: Step): string {
  if (tool === 'read') return `read {{${as}}} from ${control ? controlText(control) : `the line "${line}"`}`;
  const given = Object.entries(input).map(([name, value]) =>
    name === 'url' ? value : /^(text|option|name|key|query)$/.test(name) ? JSON.stringify(value) : `${name}=${value}`,
  );
  return [tool, control && controlText(control), goal && `to ${controlText(goal)}`, ...given].filter(Boolean).join(' ');
}

/** The message that runs a workflow, in the composer, a schedule or Telegram. */
export const runCommand = (name: string, values: Record<string, string>): string =>
  [`/run ${name}`, ...Object.entries(values).map(([key, value]) => `${key}=${JSON.stringify(value)}`)].join(' ');

export const isRunCommand = (text: string): boolean => /^\s*\/run(\s|$)/i.test(text);
