import { BadInput, Problem } from '../../../shared/problem.ts';
import { embeddedPdfs, fetchEmbedded } from '../../browser/embedded-pdfs.ts';
import { shorten } from '../../browser/snapshot-lines.ts';
import type { Tab } from '../../browser/tab.ts';
import { boundaryAt } from '../../context/shorten.ts';
import type { NamedFile } from '../files/conversation-files.ts';
import { textOf } from '../files/file-text.ts';
import type { ToolContext, ToolOutput } from '../tool.ts';

const MOST_EMBEDDED = 3;

/** A file's text, redacted, so that it can be cut and searched. */
interface Reading {
  file: Pick<NamedFile, 'name' | 'url'>;
  text: string;
  links: string[];
  isPdf: boolean;
}

/** The file of this name or, without one, the PDF that is open. */
export function fileAt(
  name: string | undefined,
  { files, browser }: ToolContext,
): Omit<NamedFile, 'place'> | undefined {
  return name ? files.find(name) : browser.host.files.shown;
}

export async function readingOf(file: Omit<NamedFile, 'place'>, context: ToolContext, page?: number): Promise<Reading> {
  const { text, pages, links } = await textOf(file.name, file.bytes, context.signal, file.charset);
  if (page && pages && page > pages.length) throw new BadInput(`The PDF ends with page ${pages.length}.`);
  const chosen = (page && pages?.[page - 1]) || text;
  return {
    file,
    links,
    isPdf: pages !== undefined,
    text: context.browser.host.redact(chosen.replace(/\r\n?/g, '\n')),
  };
}

/** Some of a file's text, as its site's if a site gave it. */
function excerpt({ file: { name, url }, links }: Reading, text: string, { browser }: ToolContext): ToolOutput {
  const named = `File: ${browser.host.redact(name)}\n${text}`;
  if (!url) return { texts: [{ source: { kind: 'file', name }, text: named }] };
  return { pages: [{ url, text: named, links }] };
}

/** Splits before a PDF's page or else at the end of a line, where one is near. */
function partsOf(text: string, budget: number): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > budget) {
    const head = rest.slice(0, budget);
    const near = [head.lastIndexOf('\n## Page '), head.lastIndexOf('\n')].find((at) => at > budget / 2);
    parts.push(rest.slice(0, near ?? boundaryAt(rest, budget)));
    rest = rest.slice(near ? near + 1 : boundaryAt(rest, budget));
  }
  return rest ? [...parts, rest] : parts;
}

export function filePart(reading: Reading, context: ToolContext, number = 1, budget = context.pageBudget): ToolOutput {
  const parts = partsOf(reading.text, Math.max(500, budget - 200));
  if (parts.length === 0) return { note: 'The file is empty.' };
  const part = parts[number - 1];
  if (part === undefined)
    throw new BadInput(`The file has ${parts.length === 1 ? 'one part' : `${parts.length} parts`} only.`);
  const next =
    number < parts.length ? ` Call read with file and part=${number + 1} for the next, or grep with file.` : '';
  const note = parts.length > 1 ? `Part ${number} of ${parts.length} of the file.${next}` : undefined;
  return { ...excerpt(reading, part, context), note };
}

export interface Searched {
  lines: string[];
  outputOf(found: string[]): ToolOutput;
}

/** A file's lines for `grep`. Those of a PDF start with their page's number. */
export async function fileLines(name: string | undefined, context: ToolContext): Promise<Searched | undefined> {
  const file = fileAt(name, context);
  if (!file) return undefined;
  const reading = await readingOf(file, context);
  let page = '';
  const lines = reading.text.split('\n').flatMap((line) => {
    const number = reading.isPdf && /^## Page (\d+) of \d+$/.exec(line)?.[1];
    if (number) page = `(p. ${number}) `;
    return number ? [] : page + line;
  });
  return { lines, outputOf: (found) => excerpt(reading, found.join('\n'), context) };
}

/** The start of each PDF that the page embeds, or why it cannot be read. */
export async function embeddedOutputs(tab: Tab, context: ToolContext, budget: number): Promise<ToolOutput[]> {
  const { host } = context.browser;
  const urls = await embeddedPdfs(tab);
  const outputs: ToolOutput[] = [];
  for (const [index, url] of urls.slice(0, 20).entries()) {
    try {
      if (index >= MOST_EMBEDDED) throw new Problem('Navigate to its address, then read.');
      const fetched = await fetchEmbedded(tab, url);
      const file = host.files.open(host.redact(fetched.name), fetched.url, fetched.bytes);
      const share = budget / Math.min(urls.length, MOST_EMBEDDED);
      const reading = await readingOf(file, context);
      const text = partsOf(reading.text, Math.max(500, share))[0] ?? '';
      const more = text === reading.text ? '' : ' Only its start is shown: call read with its name as file.';
      outputs.push({ ...excerpt(reading, text, context), note: `The page embeds a PDF.${more}` });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const text = `Embedded PDF: ${shorten(host.redact(url), url.startsWith('http') ? 2000 : 40)}`;
      const pages = [{ url: tab.url, text, links: url.startsWith('http') ? [url] : [] }];
      outputs.push({ note: `An embedded PDF was not read. ${error.message}`, pages });
    }
  }
  return outputs;
}
