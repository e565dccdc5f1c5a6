import type { CDPSession, Frame, Page } from 'playwright-core';
import { type DocumentPlace, Gone, PageDocument } from './page-document.ts';

/** Without the letters that read like digits, and `f`, which frames have. */
const LETTERS = 'eghjkmnpqrstuvwxyzabcd';

/** Each document's refs start differently, so that a ref of an earlier page is known to be stale. */
export class Prefixes {
  #pages = 0;
  #frames = 0;

  page(): string {
    return LETTERS.charAt(this.#pages++ % LETTERS.length);
  }

  frame(): string {
    return `f${++this.#frames}e`;
  }
}

/** The documents of one tab: the main one, and those of its frames, in whatever process they run. */
export class Documents {
  #page: Page;
  #place: DocumentPlace;
  #prefixes: Prefixes;
  #main?: Promise<PageDocument>;
  #framed = new Map<string, PageDocument>();
  #remote = new WeakMap<Frame, { session: CDPSession; frameId: string }>();

  constructor(page: Page, place: DocumentPlace, prefixes: Prefixes) {
    this.#page = page;
    this.#place = place;
    this.#prefixes = prefixes;
  }

  /** The tab has a new document. */
  reset(): void {
    this.#main = undefined;
    this.#framed.clear();
  }

  main(): Promise<PageDocument> {
    if (this.#main) return this.#main;
    const entering = PageDocument.enter(this.#place, this.#prefixes.page());
    entering.catch(() => {
      if (this.#main === entering) this.#main = undefined;
    });
    this.#main = entering;
    return entering;
  }

  /** Runs `work` on the main document, and again on the next if a navigation comes between. */
  async inMain<T>(work: (document: PageDocument) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      const main = this.main();
      try {
        return await work(await main);
      } catch (error) {
        if (!(error instanceof Gone) || tries === 4) throw error;
        if (this.#main === main) this.reset();
      }
    }
  }

  /** The document that gave out a ref. A bare number is one of the main document. */
  async holding(ref: string): Promise<{ document: PageDocument; ref: string }> {
    const main = await this.main();
    const prefix = ref.replace(/\d+$/, '');
    if (!prefix) return { document: main, ref: `${main.prefix}${ref}` };
    const document = [main, ...this.#framed.values()].find((known) => known.prefix === prefix);
    if (!document) throw new Gone();
    return { document, ref };
  }

  async inside(parent: PageDocument, ref: string): Promise<PageDocument> {
    const frameId = await parent.frameIdOf(ref);
    const known = this.#framed.get(frameId);
    if (known && (await known.call('adopt', '').catch(() => false))) return known;
    const bounded = <T>(work: Promise<T>): Promise<T> => this.#place.bounded(work, true);
    const place = { frameId, bounded, owner: { document: parent, ref } };
    const prefix = this.#prefixes.frame();
    const document = await PageDocument.enter({ ...place, session: parent.place.session }, prefix).catch(
      async (error) => {
        if (!(error instanceof Gone)) throw error;
        return PageDocument.enter({ ...place, session: await bounded(this.#sessionOf(frameId)) }, prefix);
      },
    );
    this.#framed.set(frameId, document);
    return document;
  }

  /** A frame of another site runs in a process of its own, and needs a session of its own. */
  async #sessionOf(frameId: string): Promise<CDPSession> {
    for (const frame of this.#page.frames().slice(1)) {
      const known = this.#remote.get(frame);
      if (known && known.frameId !== frameId) continue;
      if (known && (await known.session.send('Target.getTargetInfo').catch(() => false))) return known.session;
      const session = await this.#page
        .context()
        .newCDPSession(frame)
        .catch(() => undefined);
      if (!session) continue;
      const { targetInfo } = await session.send('Target.getTargetInfo');
      this.#remote.set(frame, { session, frameId: targetInfo.targetId });
      if (targetInfo.targetId === frameId) return session;
    }
    throw new Gone();
  }
}
