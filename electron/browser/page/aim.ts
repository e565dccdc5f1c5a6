import { movingElements } from './animations.ts';
import { areaInView } from './drawings.ts';
import { elementAt, elementOf, focused, isWithin, knownRef, own, parentOf, refOf, shownNames } from './elements.ts';
import { paneOf } from './hidden-input.ts';
import { guessName, tooltipOf } from './names.ts';
import { contentOf, isSecret, passwords } from './passwords.ts';
import type { Point } from './pieces.ts';
import { isChecked, isDisabled, isEditor, isField, labelOf, roleOf } from './roles.ts';

export interface Identity {
  ref: string;
  role: string;
  name: string;
  isFrame: boolean;
  isSelect: boolean;
  isFileInput: boolean;
  isCheckable: boolean;
  isChecked: boolean;
  /** What it holds, if it is a password field. */
  password?: string;
  /** All that the document's password fields hold, to be learned before the name is used. */
  passwords: string[];
}

export type Aim = Point | { obstacle: 'disabled' | 'unseen' | 'moving' } | { obstacle: 'covered'; by: Identity };

/** The words to aim at, in an element that shows more than those. */
const spots = new WeakMap<Element, Range>();

export function aimAtText(element: Element, range: Range): void {
  spots.set(element, range);
}

function identityOf(given: Element): Identity {
  const element = own(given);
  const isButton = element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type);
  const text = isField(element) || isEditor(element) ? '' : contentOf(element);
  return {
    ref: refOf(given),
    role: roleOf(given) ?? 'element',
    name:
      shownNames.get(given) ||
      labelOf(element) ||
      (isButton ? element.value : text.trim()) ||
      (given === element && (tooltipOf(element) ?? guessName(element))) ||
      '',
    isFrame: element.matches('iframe,frame'),
    isSelect: element instanceof HTMLSelectElement,
    isFileInput: element.matches('input[type=file]'),
    isCheckable: element.matches('[type=checkbox],[type=radio],[aria-checked],[aria-pressed]'),
    isChecked: isChecked(element),
    password: isSecret(element) ? contentOf(element) : undefined,
    passwords: passwords(),
  };
}

export function identify(ref: string, isByText = false): Identity {
  const element = elementOf(ref);
  if (!isByText) spots.delete(element);
  return identityOf(element);
}

export function identifyFocused(): Identity {
  return identityOf(focused() ?? document.documentElement);
}

export function identifyAt({ x, y }: Point): Identity {
  const hit = elementAt(x, y) ?? document.documentElement;
  let control: Element | null = hit;
  while (control && !roleOf(control)) control = parentOf(control);
  return identityOf(hit.matches('iframe,frame') ? hit : (control ?? hit));
}

/** Where a frame's own viewport starts in this one, and how much it is scaled. */
export function frameOffset(ref: string): Point & { scale: number } {
  const frame = elementOf(ref) as HTMLElement;
  const { left, top, width } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = width / frame.offsetWidth || 1;
  return {
    x: left + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: top + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

/** Carries a point of a frame into this viewport. */
export function aimThrough(ref: string, inner: Point): Aim {
  const offset = frameOffset(ref);
  const [x, y] = [offset.x + inner.x * offset.scale, offset.y + inner.y * offset.scale];
  const hit = elementAt(x, y);
  if (hit === elementOf(ref)) return { x, y };
  return hit ? { obstacle: 'covered', by: identityOf(hit) } : { obstacle: 'unseen' };
}

/** The middle first, then further and further from it. */
const SHARES = [0.5, 0.3, 0.7, 0.1, 0.9].flatMap((y) => [0.5, 0.25, 0.75, 0.08, 0.92].map((x) => [x, y] as const));

function pointsOn(element: Element): Point[] {
  // The middle of a curve's box is seldom on the curve.
  if (element instanceof SVGGeometryElement && getComputedStyle(element).fill === 'none' && !element.matches('rect')) {
    const along = [0.5, 0.35, 0.65, 0.2, 0.8].map((share) =>
      element.getPointAtLength(share * element.getTotalLength()),
    );
    return along
      .map((point) => point.matrixTransform(element.getScreenCTM() ?? undefined))
      .map(({ x, y }) => ({ x, y }));
  }
  const parts = [spots.get(element) ?? [], own(element), [...own(element).children].slice(0, 4).map(own)].flat();
  const areas =
    element instanceof SVGSVGElement
      ? [areaInView(element)]
      : parts.flatMap((part) => [...part.getClientRects()].slice(0, 3));
  return areas.flatMap((area) => {
    const [left, right] = [Math.max(area.left, 0), Math.min(area.right, innerWidth)];
    const [top, bottom] = [Math.max(area.top, 0), Math.min(area.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) return [];
    return SHARES.map(([x, y]) => ({ x: left + (right - left) * x, y: top + (bottom - top) * y }));
  });
}

/** Whether the pointer would meet another control there, such as a button in a row or a shape in a drawing. */
function meetsInner(hit: Element | null, element: Element): boolean {
  for (let at = hit; at && at !== element; at = parentOf(at)) {
    const isBackground = at.clientWidth > innerWidth || own(at).getBoundingClientRect().width > innerWidth / 2;
    if (roleOf(at) || (knownRef(at) && !isBackground)) return true;
  }
  return false;
}

function aimAt(element: Element, isDrop: boolean): Aim {
  let cover: Element | undefined;
  let shared: Point | undefined;
  const surfaces = [paneOf(element) ?? element, ...(isField(element) ? (element.labels ?? []) : [])];
  for (const surface of surfaces) {
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point.x, point.y);
      // A styled upload button often lies under the real input, which is transparent.
      if (hit instanceof HTMLInputElement && hit.type === 'file' && getComputedStyle(hit).opacity === '0') return point;
      if (!isWithin(hit, surface)) {
        if (hit && !isWithin(surface, hit)) cover ??= hit;
      } else if (hit === element || !meetsInner(hit, surface)) return point;
      else if (surface === element) shared ??= point;
    }
  }
  if (shared) return shared;
  // What is being dragged may lie over its goal.
  const [middle] = isDrop ? pointsOn(element) : [];
  if (middle) return middle;
  return cover ? { obstacle: 'covered', by: identityOf(cover) } : { obstacle: 'unseen' };
}

/** Brings the element into view and finds a point where the pointer would meet it. */
export function aim(ref: string, isDrop: boolean): Aim {
  const element = elementOf(ref);
  if (isDisabled(own(element))) return { obstacle: 'disabled' };
  if (movingElements().some((moving) => isWithin(element, moving))) return { obstacle: 'moving' };
  const found = aimAt(element, isDrop);
  if ('x' in found && window === top) return found;
  const label = isField(element) && !element.checkVisibility() ? element.labels?.[0] : undefined;
  own(label ?? paneOf(element) ?? element).scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  return aimAt(element, isDrop);
}

function scrollerOf(start: Element | null, isVertical: boolean): Element | undefined {
  for (let at = start; at && at !== document.documentElement; at = parentOf(at)) {
    const spare = isVertical ? at.scrollHeight - at.clientHeight : at.scrollWidth - at.clientWidth;
    const overflow = getComputedStyle(at)[isVertical ? 'overflowY' : 'overflowX'];
    if (spare > 1 && /auto|scroll/.test(overflow)) return at;
  }
  return undefined;
}

/** Scrolls the pane around an element; without one the page, or else the pane in its middle. */
export function scroll(ref: string | null, screensX: number, screensY: number): { moved: boolean; percent: number } {
  const isVertical = screensY !== 0;
  const page = document.scrollingElement ?? document.documentElement;
  const pageScrolls = isVertical ? page.scrollHeight > innerHeight + 1 : page.scrollWidth > innerWidth + 1;
  const start = ref ? elementOf(ref) : pageScrolls ? null : elementAt(innerWidth / 2, innerHeight / 2);
  const pane = scrollerOf(start, isVertical) ?? page;
  const position = (): number => Math.abs(isVertical ? pane.scrollTop : pane.scrollLeft);
  const before = position();
  pane.scrollBy({
    left: screensX * pane.clientWidth * 0.9,
    top: screensY * pane.clientHeight * 0.9,
    behavior: 'instant',
  });
  const spare = isVertical ? pane.scrollHeight - pane.clientHeight : pane.scrollWidth - pane.clientWidth;
  return { moved: position() !== before, percent: spare > 0 ? Math.round((100 * position()) / spare) : 100 };
}
