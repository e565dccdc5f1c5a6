import type { TaintState } from '../guard/policy/taint-state.ts';
import type { Log } from '../store/log.ts';
import type { Vault } from '../store/vault.ts';

/** Where a conversation's browser is signed in. Without a vault, no sign-in comes in or outlasts the browser. */
export class SignedIn {
  readonly #log: Log;
  readonly #taint: TaintState;
  readonly #vault?: Vault;
  /** Sites whose kept sign-in is neither used nor replaced. */
  readonly #ignored: readonly string[];
  /** Sites that the user signed out of while this browser was open. */
  readonly #forgotten = new Set<string>();

  constructor(log: Log, taint: TaintState, vault?: Vault, ignored: readonly string[] = []) {
    this.#log = log;
    this.#taint = taint;
    this.#vault = vault;
    this.#ignored = ignored;
  }

  sites(): string[] {
    const kept = this.#vault?.names('sign-in').filter((site) => !this.#ignored.includes(site)) ?? [];
    return [...new Set([...kept, ...this.#taint.sealedSites.difference(this.#forgotten)])];
  }

  load(site: string): string | undefined {
    return this.#ignored.includes(site) ? undefined : this.#vault?.get('sign-in', site);
  }

  save(site: string, state: string): void {
    if (!this.#ignored.includes(site)) this.#vault?.set('sign-in', site, state);
  }

  seal(site: string, by: 'agent' | 'user', inSecretField?: boolean): void {
    this.#forgotten.delete(site);
    this.#log.append({ type: 'secret-typed', site, by, ...(inSecretField && { inSecretField }) });
  }

  forget(site: string): void {
    this.#forgotten.add(site);
  }
}
