import { homedir } from 'node:os';
import { join } from 'node:path';
import type { LogFolder } from '../../../shared/api/histories.ts';

/** Where the agents keep their logs. This reads no file. */
export function logFolders(): LogFolder[] {
  const [home, { env }] = [homedir(), process];
  return [
    { format: 'claude-code', folder: join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects') },
    { format: 'codex', folder: join(env.CODEX_HOME || join(home, '.codex'), 'sessions') },
    { format: 'gemini-cli', folder: join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp') },
    { format: 'pi', folder: join(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), 'sessions') },
  ];
}
