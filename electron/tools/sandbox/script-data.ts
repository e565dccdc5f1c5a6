// What a script has beyond the model's tools: tables as rows, and the workspace's files.
import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { MAX_PAGE_CHARACTERS } from '../../../shared/limits.ts';
import { BadInput } from '../../../shared/problem.ts';
import { textOf } from '../files/file-text.ts';
import { type Tool, tool } from '../tool.ts';

const Cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const Rows = z.union([z.array(z.array(Cell)), z.array(z.record(z.string(), Cell))]);
const Writing = z.object({ path: z.string(), text: z.union([z.string(), Rows], 'expected a text, or a list of rows') });

/** A spreadsheet runs a cell that starts like a formula, and rows come from pages. A number or a lone dash is none. */
const defused = (cell: string): string =>
  /^[=+@\t\r-]./s.test(cell) && !/^[+-][\d\s.,()%-]*$/.test(cell) ? `'${cell}` : cell;

function fileOf({ path, text }: z.infer<typeof Writing>): { path: string; text: string } {
  if (typeof text === 'string') return { path, text };
  if (!/\.[ct]sv$/i.test(path)) throw new BadInput('Rows can be written to a .csv or .tsv file. Give others a text.');
  const columns = [...new Set(text.flatMap((row) => (Array.isArray(row) ? [] : Object.keys(row))))];
  const rows = text.map((row) => (Array.isArray(row) ? row : columns.map((column) => row[column])));
  const options = { delimiter: /\.tsv$/i.test(path) ? '\t' : ',', cast: { string: defused, boolean: String } };
  return { path, text: stringify(columns.length > 0 ? [columns, ...rows] : rows, options) };
}

// Each method runs under the name of the model's own tool, so that a policy for that one holds for scripts too.
const readWhole = tool({
  name: 'read_file',
  description: 'The whole text of a file.',
  input: z.object({ path: z.string().min(1) }),
  inScript: 'data',
  effect: () => ({ kind: 'read' }),
  async run({ path }, { files, signal }) {
    const { name, bytes, charset } = files.find(
      /^(attachment|download|workspace):/.test(path) ? path : `workspace:${path}`,
    );
    return { texts: [{ source: { kind: 'file', name }, text: (await textOf(name, bytes, signal, charset)).text }] };
  },
});

const writing = (write: Tool): Tool =>
  tool<z.infer<typeof Writing>>({
    ...write,
    input: Writing,
    effect: (input, context) => write.effect(fileOf(input), context),
    run: (input, context, judged) => write.run(fileOf(input), context, judged),
  });

/** A script has no window to fit, so it gets all rows at once. */
const readingTables = (read: Tool): Tool => ({
  ...read,
  input: z.object({}),
  run: (_, context, judged) =>
    read.run({ links: false, data_only: true }, { ...context, pageBudget: 2 * MAX_PAGE_CHARACTERS }, judged),
});

/** The tables in what `read` gave. They are parsed from that, so that the rules and redaction hold. */
export function tablesIn(markdown: string): string[][][] {
  const cellsOf = (line: string): string[] =>
    line
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('\\|', '|').replaceAll('<br>', '\n'));
  return [...markdown.matchAll(/^[ >\d.-]*(\|.*\|)\n[ >]*\|(?: --- \|)+$((?:\n[ >]*\|.*)*)/gm)].map(
    ([, head = '', body = '']) => [head, ...body.split('\n').slice(1)].map(cellsOf),
  );
}

export function dataMethods(tools: readonly Tool[]): Record<string, Tool> {
  const [read, write] = ['read', 'write_file'].map((wanted) => tools.find(({ name }) => name === wanted));
  return {
    ...(read && { tables: readingTables(read) }),
    ...(write && { 'files.read': readWhole, 'files.write': writing(write) }),
  };
}
