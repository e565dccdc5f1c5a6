import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { BadInput } from '../../shared/problem.ts';
import { MAX_DEPTH } from './loose.ts';

function placeOf(text: string, offset: number): string {
  let [line, start] = [1, 0];
  for (let end = text.indexOf('\n'); end !== -1 && end < offset; end = text.indexOf('\n', end + 1)) {
    [line, start] = [line + 1, end + 1];
  }
  return `line ${line}, column ${offset - start + 1}`;
}

/** The offset after the string that opens at `start`, or -1. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text[end - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return end + 1;
  }
  return -1;
}

/** The first fault in a stretch that is not JSON. It gives the place and never the text, which may hold a secret. */
function faultIn(text: string, start: number, end: number, name: string): BadInput {
  let fault = new BadInput(
    `${name} is cut short: it ends at ${placeOf(text, end)}, within what starts at ${placeOf(text, start)}.`,
  );
  const stretch = text.slice(start, end).trimEnd();
  const onError = (code: ParseError['error'], offset: number, length: number): never => {
    const cause = printParseErrorCode(code)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const isAtEnd = end === text.length && offset + length >= stretch.length && !/[\]}]$/.test(stretch.slice(offset));
    if (!isAtEnd) fault = new BadInput(`${name} is not JSON: ${cause} at ${placeOf(text, start + offset)}.`);
    throw fault;
  };
  try {
    visit(stretch, { onError }, { allowTrailingComma: true });
  } catch {
    // Thrown to stop at the first fault.
  }
  return fault;
}

function valueIn(text: string, start: number, end: number, name: string): unknown {
  try {
    return JSON.parse(text.slice(start, end));
  } catch {
    // People leave comments and trailing commas.
    const errors: ParseError[] = [];
    const value: unknown = parse(text.slice(start, end), errors, { allowTrailingComma: true });
    if (errors.length > 0) throw faultIn(text, start, end, name);
    return value;
  }
}

/** The objects and arrays of a text that holds one, or several in a row as JSON Lines does. */
export function readJsonValues(text: string, name: string): unknown[] {
  const values: unknown[] = [];
  const [inside, between] = [/["[\]{}]|\/[/*]/g, /\/[/*]|```\w*|[^\s,]/g];
  let [depth, start, at] = [0, 0, 0];
  while (at !== -1) {
    const signs = depth === 0 ? between : inside;
    signs.lastIndex = at;
    const found = signs.exec(text);
    if (!found) break;
    const { index, 0: sign } = found;
    at = index + sign.length;
    // What is pasted from a chat comes in a Markdown fence.
    if (sign.startsWith('```')) continue;
    if (sign.length === 2) {
      const closing = text.indexOf(sign === '//' ? '\n' : '*/', at);
      at = closing === -1 ? -1 : closing + (sign === '//' ? 1 : 2);
    } else if (sign === '{' || sign === '[') {
      if (depth++ === 0) start = index;
      if (depth > MAX_DEPTH)
        throw new BadInput(`${name} nests deeper than ${MAX_DEPTH} levels, at ${placeOf(text, index)}.`);
    } else if (depth === 0) {
      throw new BadInput(`${name} is no history: a JSON object or array should start at ${placeOf(text, index)}.`);
    } else if (sign === '"') at = endOfString(text, index);
    else if (--depth === 0) values.push(valueIn(text, start, at, name));
  }
  if (depth > 0) throw faultIn(text, start, text.length, name);
  if (values.length === 0) throw new BadInput(`${name} is empty.`);
  return values;
}
