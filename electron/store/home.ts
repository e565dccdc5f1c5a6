import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { messageOf, Problem } from '../../shared/problem.ts';

/** The data folder, made for its owner only if it is new. */
export function openHome(): string {
  const home = resolve(process.env.CHAPERONE_HOME || envPaths('chaperone', { suffix: '' }).data);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Problem(`The data folder cannot be made (${messageOf(error)}): set CHAPERONE_HOME to another.`);
  }
  return home;
}
