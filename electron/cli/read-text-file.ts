import { readFileSync } from 'node:fs';
import { BadInput, messageOf } from '../../shared/problem.ts';
import { decodeText } from '../../shared/text-encoding.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
};

export function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new BadInput(`Cannot read ${path}: ${cause}.`);
  }
}

export function readTextFile(path: string): string {
  const text = decodeText(readBytes(path));
  if (text === undefined) throw new BadInput(`Cannot read ${path}: it is not a text file.`);
  return text;
}
