import { isAnimating } from './animations.ts';
import { noteChange } from './changes.ts';
import { openRoots } from './elements.ts';
import { ASK_BRIEF_EVENT, ASK_EVENT, ASK_LATE_EVENT, START_EVENT } from './timer-events.ts';

/** Scripted slides and fades take up to 600 ms. */
const ANIMATION_MS = 700;
const TICKER_MS = 150;

let hadInput = false;
/** The page changed in every frame until the last wait gave up on it. */
let hasTicker = false;
let startsDownload = false;
let isLeaving = false;

export function watchNavigations(): void {
  window.navigation?.addEventListener('navigate', (event) => {
    if (event.downloadRequest !== null) startsDownload = true;
    // The browser refuses other schemes too, but puts an error page in this one's place.
    else if (!/^(https?|about|blob|data|javascript):/.test(event.destination.url)) event.preventDefault();
    else if (!event.destination.sameDocument) isLeaving = true;
  });
}

/** Call before an input: only what follows from it is waited for. */
export function beginAction(): void {
  hadInput = true;
  startsDownload = false;
  isLeaving = false;
  noteChange();
  dispatchEvent(new Event(START_EVENT));
}

/** Resolves after the next frame was drawn. A frame that is out of sight draws none. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, 100);
    // With the lowest priority, so that what the frame set off, such as observers and a framework's work, comes first.
    requestAnimationFrame(() => scheduler.postTask(resolve, { priority: 'background' }));
  });
}

export const isHovered = (): boolean => document.querySelector('html:hover') !== null;

const isPending = (question: string): boolean => !dispatchEvent(new Event(question, { cancelable: true }));

/** The slower timers that a page sets as it loads are mostly clocks and tips, unless it shows that it is not ready. */
const hasTimers = (): boolean => isPending(ASK_EVENT) && (hadInput || isPending(ASK_BRIEF_EVENT) || isLoading());

export const hasLateTimers = (): boolean => isPending(ASK_LATE_EVENT);

const LOADING_SIGNS = '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value])';
const LOADING_WORDS =
  /^\W*(loading|fetching|please wait|wird geladen|chargement|cargando|загрузка|正在加载|加载中|読み込み中).{0,40}$/im;

/** Whether the page shows that it waits for something: it is empty, says so, or has a spinner. */
export function isLoading(): boolean {
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is displayed is wanted
  const text = document.body?.innerText.trim() ?? '';
  if (LOADING_WORDS.test(text) || (!text && !document.querySelector('input,canvas,img,iframe'))) return true;
  const spinners = document.getAnimations().flatMap(({ effect }) => {
    const target = effect instanceof KeyframeEffect && effect.getComputedTiming().endTime === Infinity && effect.target;
    return target && /spin|load|skeleton|shimmer/i.test(`${target.id} ${target.getAttribute('class')}`) ? target : [];
  });
  return [...spinners, ...document.querySelectorAll(LOADING_SIGNS)].some((sign) =>
    sign.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
  );
}

function until(event: string, target: EventTarget, ms: number): Promise<unknown> {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    target.addEventListener(event, resolve, { once: true });
  });
}

/** Waits for the document, and a while for its pictures and frames. */
async function loaded(): Promise<void> {
  // A blank window that a script writes into counts as loading for ever.
  if (!performance.getEntriesByType('navigation')[0]?.name.startsWith('http')) return;
  if (document.readyState === 'loading') await until('DOMContentLoaded', document, 10_000);
  if (document.readyState !== 'complete' && performance.now() < 15_000) await until('load', window, 2500);
}

/** Waits for a frame in which nothing changed and no short timer or animation is left. */
export async function quiet(
  limitMs: number,
  isFresh: boolean,
): Promise<{ startsDownload: boolean; isClosing: boolean; isLeaving: boolean }> {
  if (isFresh) await loaded();
  const isInert = isFresh && !document.querySelector('script:not([type*=json]),[onload],meta[http-equiv=refresh i]');
  let hasChanged = false;
  const observer = new MutationObserver(() => {
    hasChanged = true;
  });
  for (const root of [document, ...openRoots]) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  }
  const start = performance.now();
  let restlessMs = 0;
  while (!(isInert && !hasTimers()) && performance.now() - start < limitMs) {
    const wasWaiting = hasTimers();
    hasChanged = false;
    const before = performance.now();
    await nextFrame();
    if (wasWaiting || hasTimers() || isAnimating()) continue;
    restlessMs += performance.now() - before;
    if (hasChanged && restlessMs < (hasTicker ? TICKER_MS : ANIMATION_MS)) continue;
    hasTicker = hasChanged;
    break;
  }
  observer.disconnect();
  const result = { startsDownload, isClosing: window.closed, isLeaving };
  startsDownload = false;
  isLeaving = false;
  return result;
}
