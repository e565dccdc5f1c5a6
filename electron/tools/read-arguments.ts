import type { z } from 'zod';
import type { ToolCall } from '../../shared/events/reply.ts';

const QUOTED = /^(-?\d+(\.\d+)?|true|false)$/;

/** Checks a call's arguments. Small models quote numbers and truth values, and write `null` to leave one out. */
export function readArguments<Input>(schema: z.ZodType<Input>, input: ToolCall['input']): z.ZodSafeParseResult<Input> {
  const asGiven = schema.safeParse(input);
  if (asGiven.success) return asGiven;
  const given = Object.entries(input).filter(([, value]) => value !== null);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed;
  const wrong = new Set(parsed.error.issues.map(({ path }) => path[0]));
  const unquoted = given.map(([name, value]) => {
    if (!wrong.has(name)) return [name, value];
    if (typeof value === 'number') return [name, String(value)];
    if (typeof value !== 'string' || !QUOTED.test(value)) return [name, value];
    return [name, JSON.parse(value.replace(/^(-?)0+(?=\d)/, '$1'))];
  });
  const mended = schema.safeParse(Object.fromEntries(unquoted));
  return mended.success ? mended : parsed;
}
