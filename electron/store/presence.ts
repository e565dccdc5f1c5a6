import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { isBusy } from './database.ts';

/** `app` has a window where the user can answer; `command` has none. */
export type Role = 'app' | 'command';

/**
 * Tells which of the processes that share a data folder are alive. Each holds a lock on a file of its own, which the
 * system releases however the process ends. A process id would not do: ids are reused.
 */
export class Presence {
  readonly id: string;
  readonly #folder: string;
  readonly #lock: DatabaseSync;

  constructor(home: string, role: Role) {
    this.id = `${role}-${randomUUID()}`;
    this.#folder = join(home, 'running');
    mkdirSync(this.#folder, { recursive: true });
    this.#lock = new DatabaseSync(join(this.#folder, this.id), { timeout: 10_000 });
    this.#lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  }

  isAlive(id: string): boolean {
    if (id === this.id) return true;
    const path = join(this.#folder, id);
    let probe: DatabaseSync | undefined;
    try {
      probe = new DatabaseSync(path, { readOnly: true });
      probe.exec('PRAGMA user_version');
      return false;
    } catch (error) {
      return isBusy(error) && existsSync(path);
    } finally {
      probe?.close();
    }
  }

  isAppOpen(): boolean {
    return readdirSync(this.#folder).some((id) => id.startsWith('app-') && this.isAlive(id));
  }

  /** Removes the files of processes that were killed. A young file's owner may be about to lock it. */
  sweep(): void {
    for (const id of readdirSync(this.#folder)) {
      const path = join(this.#folder, id);
      const made = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - made > 60_000 && !this.isAlive(id)) rmSync(path, { force: true });
    }
  }

  close(): void {
    this.#lock.close();
    rmSync(join(this.#folder, this.id), { force: true });
  }
}
