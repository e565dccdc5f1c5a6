import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { BadInput } from './problem.ts';

/** Parses JSON as people edit it, with comments and trailing commas. An error gives the place and never the text. */
export function parseJsonText(text: string, what: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return value;
  const lines = text.slice(0, error.offset).split('\n');
  const cause = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new BadInput(
    `${what} is not JSON: ${cause} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}.`,
  );
}
