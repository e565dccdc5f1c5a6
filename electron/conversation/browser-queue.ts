import { isDeepStrictEqual } from 'node:util';
import type { BrowserUse } from '../../shared/api/browser.ts';
import { statusOf, userHasBrowser } from '../../shared/events/progress.ts';
import { messageOf } from '../../shared/problem.ts';
import { BrowserSettings } from '../../shared/settings/browser-settings.ts';
import { readBrowserSettings } from '../services/browser-settings.ts';
import type { Services } from '../services/services.ts';
import { untilAborted } from '../tools/time-limit.ts';
import type { Conversation } from './conversation.ts';

/** A page may save on a timer, so it runs on for this long after its last input even if the task is over. */
const SAVING_MS = 5000;

const isAtRest = ({ log }: Conversation): boolean => !log.progress.run && !log.progress.pause;

/** Caps the browsers of one process. Tasks wait for their turn; the browsers of finished ones are frozen, then closed. */
export class BrowserQueue {
  readonly #services: Services;
  readonly #onChange: () => void;
  /** The conversations that have a browser or may start one, each with the time since which it has been idle. */
  readonly #holders = new Map<Conversation, number | undefined>();
  readonly #closing = new Set<Conversation>();
  readonly #waiting = new Map<Conversation, () => void>();
  #settings = BrowserSettings.parse({});
  use: BrowserUse = { limit: this.#settings.limit, working: [], waiting: [] };

  constructor(services: Services, onChange: () => void) {
    this.#services = services;
    this.#onChange = onChange;
  }

  /** Resolves when the conversation may use a browser. Its calls come one at a time. */
  async turnOf(conversation: Conversation, signal: AbortSignal): Promise<void> {
    if (this.#holders.has(conversation)) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#waiting.set(conversation, resolve);
    try {
      this.tend();
      await untilAborted(promise, signal);
    } finally {
      this.#waiting.delete(conversation);
    }
  }

  /** The user lets one go ahead, beyond the limit. */
  startNow(id: string): void {
    for (const conversation of this.#waiting.keys()) if (conversation.log.id === id) this.#admit(conversation);
    this.tend();
  }

  /** Frees the place of a conversation whose browser has closed. */
  forget(conversation: Conversation): void {
    this.#holders.delete(conversation);
  }

  /** Runs at each tick. A take-over starts a browser without queueing, so `open` is checked for those. */
  tend(open: readonly Conversation[] = []): void {
    for (const each of open) {
      if (!this.#holders.has(each) && (userHasBrowser(each.log.progress) || each.context.browser.running))
        this.#admit(each);
    }
    if (this.#holders.size + this.#waiting.size > 0) this.#readSettings();
    // A paused task keeps its place in line, but gets no browser until it resumes.
    const ready = this.#line().filter(({ log }) => !log.progress.pause);
    this.#tendResting(this.#holders.size + ready.length - this.#settings.limit - this.#closing.size);
    for (const next of ready) if (this.#holders.size < this.#settings.limit) this.#admit(next);
    this.#report();
  }

  /** The waiting conversations in order. Scheduled ones go last, since no user is waiting for them. */
  #line(): Conversation[] {
    const rank = ({ context }: Conversation): number => (context.options.scheduled ? 1 : 0);
    return [...this.#waiting.keys()].sort((a, b) => rank(a) - rank(b));
  }

  #admit(conversation: Conversation): void {
    this.#holders.set(conversation, undefined);
    this.#waiting.get(conversation)?.();
    this.#waiting.delete(conversation);
  }

  /** Closes as many as are `wanted` by others, the longest unused first. */
  #tendResting(wanted: number): void {
    const now = performance.now();
    for (const [each, since] of this.#holders) this.#holders.set(each, isAtRest(each) ? (since ?? now) : undefined);
    const resting = [...this.#holders].flatMap(([each, since]) => (since === undefined ? [] : { each, since }));
    for (const { each, since } of resting.sort((a, b) => a.since - b.since)) {
      const { browser } = each.context;
      if (this.#closing.has(each) || now - (browser.running?.hold.lastInputAt ?? -Infinity) < SAVING_MS) continue;
      if (wanted-- > 0 || !browser.running || now - since >= this.#settings.keepMinutes * 60_000) this.#close(each);
      else browser.freeze();
    }
  }

  #close(conversation: Conversation): void {
    this.#closing.add(conversation);
    void conversation
      .closeBrowser()
      .catch((error) => console.error(`chaperone: ${messageOf(error)}`))
      .then(() => {
        this.#closing.delete(conversation);
        // A follow-up that came meanwhile keeps the place.
        if (isAtRest(conversation)) this.forget(conversation);
      });
  }

  #readSettings(): void {
    try {
      this.#settings = readBrowserSettings(this.#services.home);
    } catch {
      // A browser's start reports settings that cannot be read. Until they are mended, the last ones hold.
    }
  }

  #report(): void {
    const entryOf = ({ log }: Conversation): BrowserUse['waiting'][0] => {
      const { id, title, kind } =
        [...this.use.working, ...this.use.waiting].find((known) => known.id === log.id) ??
        this.#services.store.summary(log.id);
      return { id, title, kind, status: statusOf(log.progress) };
    };
    const working = [...this.#holders.keys()].filter((each) => !isAtRest(each)).map(entryOf);
    const use = { limit: this.#settings.limit, working, waiting: this.#line().map(entryOf) };
    if (isDeepStrictEqual(use, this.use)) return;
    this.use = use;
    this.#onChange();
  }
}
