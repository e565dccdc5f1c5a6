// What a snapshot ought to hold, found without any of the walker's code.
import type { Page } from 'playwright-core';

export interface Expected {
  text: string;
  /** The text on each control that a pointer can reach. */
  controls: string[];
}

export function expectedOf(page: Page): Promise<Expected> {
  return page.evaluate(() => {
    // biome-ignore lint/performance/useDomNodeTextContent: the browser's own idea of the displayed text is the point
    const shown = (element: Element) => (element as HTMLElement).innerText ?? '';
    const all = document.querySelectorAll(
      'a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=tab],[role=menuitem],[role=checkbox]',
    );
    const reachable = [...all].filter((element) => {
      if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
      element.scrollIntoView({ block: 'center', behavior: 'instant' });
      return [...element.getClientRects()].some(
        ({ x, y, width, height }) =>
          width > 1 && height > 1 && element.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
      );
    });
    return {
      text: shown(document.body),
      controls: reachable.map((element) => (element.matches('select') ? '' : shown(element))),
    };
  });
}

/** Scripts without spaces count by the character. */
const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu) ?? [];

export function wordCoverage({ text }: Expected, snapshot: string): number {
  const left = new Map<string, number>();
  for (const word of wordsOf(snapshot)) left.set(word, (left.get(word) ?? 0) + 1);
  const words = wordsOf(text);
  const found = words.filter((word) => (left.set(word, (left.get(word) ?? 0) - 1).get(word) ?? 0) >= 0);
  return words.length > 0 ? found.length / words.length : 1;
}

/** Each control needs a line of its own with a ref and its text. */
export function missingControls({ controls }: Expected, snapshot: string): string[] {
  const essence = (text: string) => wordsOf(text).join('');
  const lines = snapshot
    .split('\n')
    .filter((line) => /\[ref=\w+\]/.test(line))
    .map((line) => essence(line.replace(/\[ref=\w+\]/, '')))
    .sort((a, b) => a.length - b.length);
  return controls
    .toSorted((a, b) => b.length - a.length)
    .filter((control) => {
      const wanted = essence(control);
      const index = lines.findIndex((line) => line.includes(wanted));
      return index < 0 || !lines.splice(index, 1);
    });
}
