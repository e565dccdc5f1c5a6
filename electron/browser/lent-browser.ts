import type { CDPSession } from 'playwright-core';
import { type Launched, launch } from './launch.ts';

/** One Chromium for sessions that follow each other. Each has a context and a hold of its own, and leaves nothing behind. */
export class LentBrowser {
  #launched?: Launched;

  /** A hold sees every request of the browser, so the last session must have closed. */
  async lend(executable: string, refusingProxy: string): Promise<Launched> {
    if (!this.#launched?.browser.isConnected()) await this.close();
    this.#launched ??= await launch(executable, refusingProxy);
    const launched = this.#launched;
    const { browser } = launched;
    const own = new Set(browser.contexts());
    const attached: CDPSession[] = [];
    return {
      ...launched,
      async attach() {
        const session = await launched.attach();
        attached.push(session);
        return session;
      },
      async close() {
        try {
          // The hold goes last, or a closing page could send past it.
          for (const context of browser.contexts()) if (!own.has(context)) await context.close();
          for (const session of attached.splice(0)) await session.detach();
        } catch {
          await launched.close();
        }
      },
    };
  }

  async close(): Promise<void> {
    const launched = this.#launched;
    this.#launched = undefined;
    await launched?.close();
  }
}
