import { setImmediate as nextTurn } from 'node:timers/promises';
import { type OldOnes, StorageSettings } from '../../../shared/api/storage.ts';
import { messageOf } from '../../../shared/problem.ts';
import { DAY_MS } from '../../../shared/time.ts';
import type { Workbench } from '../../conversation/registry.ts';
import { sqlOf } from '../../store/database.ts';
import { readSection } from '../../store/settings-file.ts';

const HOUR_MS = 3_600_000;
const HIDDEN_AT_ONCE = 100;

export interface Eraser {
  /** The imports that still grow. */
  followed(): string[];
  /** Erases what `hide` has hidden in that owner's name. */
  erase(hide: (owner: string) => Promise<void>): Promise<void>;
}

/** Deletes old conversations: when the user asks, and by the rule in the settings. */
export class OldConversations {
  readonly #workbench: Workbench;
  readonly #eraser: Eraser;
  #lastExpiry = 0;
  #expiring?: Promise<unknown>;

  constructor(workbench: Workbench, eraser: Eraser) {
    this.#workbench = workbench;
    this.#eraser = eraser;
  }

  /** Leaves out those that run or wait in any process, however old, and MCP clients that have made no call. */
  find({ days, kind }: OldOnes, among?: string[]): string[] {
    const sql = sqlOf(this.#workbench.services.store.records.database);
    const before = Date.now() - days * DAY_MS;
    const rows = among
      ? among.flatMap((id) => sql.all`SELECT * FROM conversations WHERE id = ${id} AND updated < ${before}`)
      : sql.all`SELECT id, kind, status FROM conversations WHERE parent IS NULL AND updated < ${before}`;
    const active = sql.all`SELECT coalesce(parent, id) AS id FROM conversations
      WHERE status IN ('running', 'waiting', 'paused')`.map(({ id }) => id);
    const inUse = this.#workbench.allOpened().flatMap(({ isIdle, log }) => (isIdle ? [] : log.id));
    const kept = new Set([...active, ...inUse, ...this.#eraser.followed()]);
    return rows
      .filter((row) => row.kind === (kind ?? row.kind) && row.status !== 'hidden' && !kept.has(row.id))
      .flatMap((row) => (row.kind === 'mcp' && row.status === 'new' ? [] : String(row.id)));
  }

  async delete(old: OldOnes): Promise<number> {
    const workbench = this.#workbench;
    const { store } = workbench.services;
    const ids = this.find(old);
    let count = 0;
    if (ids.length === 0) return count;
    await this.#eraser.erase(async (owner) => {
      for (let at = 0; at < ids.length && !workbench.closed.aborted; at += HIDDEN_AT_ONCE) {
        // One may have been taken up again since it was found.
        const hidden = store.atomically(() => {
          const stillOld = this.find(old, ids.slice(at, at + HIDDEN_AT_ONCE));
          for (const id of stillOld) store.records.hide(id, owner);
          return stillOld;
        });
        count += hidden.length;
        workbench.emit('changed');
        await Promise.all([...hidden.map((id) => workbench.opened(id) && workbench.retire(id)), nextTurn()]);
      }
    });
    return count;
  }

  tick(): void {
    if (this.#expiring || Math.abs(Date.now() - this.#lastExpiry) < HOUR_MS) return;
    this.#lastExpiry = Date.now();
    this.#expiring = this.expire()
      .catch((error) => this.#workbench.closed.aborted || console.error(`chaperone: expiry: ${messageOf(error)}`))
      .finally(() => {
        this.#expiring = undefined;
      });
  }

  async expire(): Promise<void> {
    const { expire } = readSection(this.#workbench.services.home, 'storage', StorageSettings);
    if (expire) await this.delete(expire);
  }
}
