// The one script in the page's own world, because timers cannot be seen from another. It tells how long to wait and
// nothing else, so a page that tampers with it only gets itself looked at sooner or later.
import { ASK_EVENT, START_EVENT } from './timer-events.ts';

const LONGEST_MS = 1000;
/** A timer that keeps setting another is a poll, and has no end to wait for. */
const LONGEST_CHAIN = 3;

const pending = new Set<unknown>();
let depth = 0;
let round = 0;

window.setTimeout = new Proxy(window.setTimeout, {
  apply(original, self, [handler, delay, ...rest]) {
    if (typeof handler !== 'function') return Reflect.apply(original, self, [handler, delay, ...rest]);
    const [ownDepth, ownRound] = [depth + 1, round];
    function run(this: unknown, ...values: unknown[]): void {
      pending.delete(id);
      depth = ownRound === round ? ownDepth : LONGEST_CHAIN;
      try {
        handler.apply(this, values);
      } finally {
        depth = 0;
      }
    }
    const id: unknown = Reflect.apply(original, self, [run, delay, ...rest]);
    if (ownDepth <= LONGEST_CHAIN && !(delay > LONGEST_MS)) pending.add(id);
    return id;
  },
});

window.clearTimeout = new Proxy(window.clearTimeout, {
  apply(original, self, values) {
    pending.delete(values[0]);
    return Reflect.apply(original, self, values);
  },
});

addEventListener(START_EVENT, () => {
  pending.clear();
  round++;
});
addEventListener(ASK_EVENT, (event) => {
  if (pending.size > 0) event.preventDefault();
});
