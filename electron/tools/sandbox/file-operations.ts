import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { BadInput, Problem } from '../../../shared/problem.ts';
import { readableText } from '../../../shared/text/text-encoding.ts';
import { startsOf } from '../../browser/phrase.ts';
import { mentionsSecret } from '../../guard/secrets/secrets.ts';
import type { Workspace } from '../../sandbox/workspace.ts';
import { lineMatcher } from '../match-lines.ts';

interface Files {
  workspace: Workspace;
  /** Takes secrets out. It comes before any cut, search or match, which could otherwise spell one out. */
  redact(text: string): string;
  /** How many characters a result may hold. */
  budget: number;
  signal: AbortSignal;
}

/** A file tool, apart from who runs it: the agent's runner, or the built-in worker inside the sandbox. */
interface FileOperation<Input extends { path?: string } = { path?: string }> {
  name: string;
  title?: string;
  description: string;
  input: z.ZodType<Input>;
  /** What it would write, if it writes. */
  data?(input: Input): string;
  /** `note` is our own words, and `text` the workspace's. */
  run(input: Input, files: Files): Promise<{ note?: string; text?: string }>;
}

const fileOperation = <Input extends { path?: string }>(operation: FileOperation<Input>): FileOperation<Input> =>
  operation;

function readText(path: string, { workspace, redact }: Files): string {
  const text = readableText(workspace.read(path), 'That file');
  if (text === undefined) throw new BadInput('That file is not text.');
  return redact(text);
}

/** The first lines that fit, and at least the start of one. */
function linesWithin(lines: string[], budget: number): string[] {
  let left = budget;
  const end = lines.findIndex((line) => {
    left -= line.length + 1;
    return left < 0;
  });
  if (end === 0) return [`${lines[0]?.slice(0, budget).toWellFormed()}…`];
  return end < 0 ? lines : lines.slice(0, end);
}

const SIGNS = { folder: '/', link: '@', file: '', other: '' };

const listFiles = fileOperation({
  name: 'list_files',
  title: 'list files',
  description: 'List a folder of the workspace.',
  input: z.object({ path: z.string().optional(), depth: z.number().int().min(1).optional() }),
  async run({ path = '.', depth = 2 }, { workspace, redact, budget, signal }) {
    const entries = await Array.fromAsync(workspace.walk(path, signal, depth));
    if (entries.length === 0) return { note: 'The folder is empty.' };
    const names = redact(entries.map((entry) => entry.path + SIGNS[entry.kind]).join('\n')).split('\n');
    const shown = linesWithin(names, budget);
    const note = `These are ${shown.length} of ${names.length} entries. List a folder inside for more.`;
    return { note: shown.length < names.length ? note : undefined, text: shown.sort().join('\n') };
  },
});

const readFile = fileOperation({
  name: 'read_file',
  title: 'read a file',
  description: 'Read a text file of the workspace. line: where to start.',
  input: z.object({ path: z.string(), line: z.number().int().min(1).optional() }),
  async run({ path, line = 1 }, files) {
    const text = readText(path, files);
    if (!text) return { note: 'The file is empty.' };
    const lines = text.replace(/\n$/, '').split('\n');
    if (line > lines.length) throw new BadInput(`The file has only ${lines.length} lines.`);
    const shown = linesWithin(lines.slice(line - 1), files.budget);
    const last = line + shown.length - 1;
    const more = last < lines.length ? ` Read on from line ${last + 1}.` : '';
    const note = more || line > 1 ? `Lines ${line} to ${last} of ${lines.length}.${more}` : undefined;
    return { note, text: shown.join('\n') };
  },
});

const MOST_MATCHES = 200;
const REACH = 150;

function linesOf(path: string, files: Files): string[] {
  try {
    return readText(path, files).split('\n');
  } catch (error) {
    // Such as a picture, or a file that is gone.
    if (error instanceof Problem) return [];
    throw error;
  }
}

const searchFiles = fileOperation({
  name: 'search_files',
  title: 'search files',
  description: 'The lines of the workspace’s files that match a regular expression (any case).',
  input: z.object({ pattern: z.string().min(1), path: z.string().optional() }),
  async run({ pattern, path = '.' }, files) {
    const { workspace, redact, budget, signal } = files;
    const find = lineMatcher(pattern, 1);
    const matches: string[] = [];
    const entries = workspace.isFile(path)
      ? [{ path: workspace.nameOf(path), kind: 'file' }]
      : workspace.walk(path, signal);
    for await (const entry of entries) {
      if (entry.kind !== 'file') continue;
      const lines = linesOf(entry.path, files);
      for (const [index, [at]] of find(lines).entries()) {
        if (at === undefined || matches.length > MOST_MATCHES) continue;
        const excerpt = lines[index]?.slice(Math.max(0, at - REACH), at + 2 * REACH).toWellFormed();
        matches.push(`${redact(entry.path)}:${index + 1}: ${excerpt}`);
      }
      if (matches.length > MOST_MATCHES) break;
    }
    if (matches.length === 0) return { note: 'No line matches.' };
    const shown = linesWithin(matches.slice(0, MOST_MATCHES), budget);
    const note = shown.length < matches.length ? 'There are more matches: narrow the pattern or the path.' : undefined;
    return { note, text: shown.join('\n') };
  },
});

/** Written as it stands, a placeholder would destroy the secret that it was read for. */
function refusePlaceholder(text: string): void {
  if (mentionsSecret(text)) throw new BadInput('A secret cannot be written to a file: edit only the text around it.');
}

const writeFile = fileOperation({
  name: 'write_file',
  description: 'Create or replace a file in the workspace.',
  input: z.object({ path: z.string(), text: z.string() }),
  data: ({ text }) => text,
  async run({ path, text }, { workspace }) {
    refusePlaceholder(text);
    workspace.write(path, text);
    return { note: `Wrote ${Buffer.byteLength(text)} bytes.` };
  },
});

const editFile = fileOperation({
  name: 'edit_file',
  description: 'Replace the one place in a file where old stands.',
  input: z.object({ path: z.string(), old: z.string().min(1), new: z.string() }),
  data: (input) => input.new,
  async run({ path, ...given }, { workspace, redact }) {
    refusePlaceholder(given.old + given.new);
    const bytes = workspace.read(path);
    if (!isUtf8(bytes)) throw new BadInput('That file is not UTF-8 text, so an edit could damage it.');
    const text = bytes.toString();
    const isCrlf = text.includes('\r\n') && !/(?<!\r)\n/.test(text);
    const [old = '', next = ''] = [given.old, given.new].map((part) =>
      isCrlf ? part.replace(/\r?\n/g, '\r\n') : part,
    );

    // Counted in the text as the model sees it, so that a match tells nothing about a secret.
    const seen = redact(text);
    const [first, ...others] = startsOf(old, seen);
    if (others.length > 0) throw new BadInput(`The old text stands in ${others.length + 1} places: give more of it.`);
    const isSamePlace = (at: number): boolean =>
      redact(text.slice(0, at)) === seen.slice(0, first) && redact(text.slice(at)) === seen.slice(first);
    const at = first === undefined ? undefined : startsOf(old, text).find(isSamePlace);
    if (at === undefined) throw new BadInput('The old text is not in the file: read it again, and copy it exactly.');
    workspace.write(path, text.slice(0, at) + next + text.slice(at + old.length));
    return { note: 'Edited.' };
  },
});

export const fileOperations: FileOperation[] = [listFiles, readFile, searchFiles, writeFile, editFile];
