// Imported files follow no schema closely, so their readers take what is there and keep the rest raw.

import { MAX_JSON_DEPTH } from '../../shared/limits.ts';
import { isFields } from '../../shared/text/json-text.ts';

export type Fields = Record<string, unknown>;

export { isFields };

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

export const listOf = (value: unknown): unknown[] => {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
};

export const firstString = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === 'string');

/** Python's SDKs write every field that an object could have, with null for those that it has not. */
export const firstKey = (fields: Fields): string | undefined => Object.keys(fields).find((key) => fields[key] !== null);

export const firstNumber = (...values: unknown[]): number | undefined =>
  values.find((value): value is number => typeof value === 'number');

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_JSON_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

/** Formats often carry JSON inside a string. Anything else stays as it is. */
export function unquoted(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return isTooDeep(parsed) ? value : parsed;
  } catch {
    return value;
  }
}

/** Some tracers write JSON as a string within a string. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^".*"$/s.test(value)) return unquoted(value);
  return unquoted(listOf(unquoted(`[${value}]`))[0]);
}
