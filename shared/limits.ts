// docs/limits.md states these.
import { BadInput } from './problem.ts';

/** The kinds of file that a user gives us, with how large one may be and what to do about a larger one. */
const FILES = {
  attachment: { megabytes: 10, noun: 'an attachment', advice: 'attach a smaller file' },
  pdf: { megabytes: 50, noun: 'reading a PDF', advice: 'ask the user for the pages that matter' },
  text: { megabytes: 10, noun: 'reading text', advice: 'ask the user for the part that matters' },
  named: { megabytes: 100, noun: 'a file to read or upload', advice: 'leave it to the user' },
  history: { megabytes: 500, noun: 'an import', advice: 'split it' },
  rules: { megabytes: 2, noun: 'a rule table', advice: 'shorten its lists and examples' },
  scanned: { megabytes: 10, noun: 'a scanned file', advice: 'split it' },
  drills: { megabytes: 2, noun: 'a drill file', advice: 'split it' },
  workflow: { megabytes: 2, noun: 'a workflow', advice: 'check that it is the right file' },
  rows: { megabytes: 10, noun: "a workflow's table", advice: 'split it' },
  secrets: { megabytes: 1, noun: 'a secrets file', advice: 'give only the secrets that the task needs' },
  settings: { megabytes: 10, noun: 'settings', advice: 'check that it is the right file' },
};
export type FileKind = keyof typeof FILES;

export const MAX_ATTACHMENTS = 5;
export const MAX_TAPPED_BYTES = 64_000_000;
export const MAX_JSON_DEPTH = 200;
export const MAX_ROWS = 1000;
export const MAX_RULES = 2000;
/** With its terms written out. */
export const MAX_PATTERN_CHARACTERS = 200_000;
/** How many possible injections are weighed in one text: `always`, and one more per `charactersEach` of its length. */
export const MAX_WEIGHINGS = { always: 20_000, charactersEach: 50 };
export const MAX_PDF = { pages: 2000, characters: 10_000_000, seconds: 60, memoryMegabytes: 1000 };
export const MAX_PAGE_ELEMENTS = 200_000;
export const MAX_PAGE_CHARACTERS = 10_000_000;

export const maxBytesOf = (kind: FileKind): number => FILES[kind].megabytes * 1e6;

export function sizeFault(kind: FileKind, name: string, bytes: number): string | undefined {
  const { megabytes, noun, advice } = FILES[kind];
  return bytes > maxBytesOf(kind) ? `${name} is over ${megabytes} MB, the limit for ${noun}: ${advice}` : undefined;
}

export function checkSize(kind: FileKind, name: string, bytes: number): void {
  const fault = sizeFault(kind, name, bytes);
  if (fault) throw new BadInput(`${fault}.`);
}

export function checkAttachments(files: readonly { name: string; size: number }[]): void {
  if (files.length > MAX_ATTACHMENTS)
    throw new BadInput(`A message can have ${MAX_ATTACHMENTS} attachments: remove some.`);
  for (const { name, size } of files) checkSize('attachment', name, size);
}
