import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

const Area = z.object({ x: z.number(), y: z.number(), width: z.number().positive(), height: z.number().positive() });
type Area = z.infer<typeof Area>;

const WindowState = z.object({ bounds: Area.partial({ x: true, y: true }), isMaximized: z.boolean() });
type WindowState = z.infer<typeof WindowState>;

/** How much of the title bar must be on a display for a person to take hold of it. */
const GRIP = 50;

const pathOf = (home: string): string => join(home, 'window.json');

/** Where the window last was. Its place is dropped if that display has gone. */
export function readWindowState(home: string, displays: readonly Area[]): WindowState {
  try {
    const { bounds, isMaximized } = WindowState.parse(JSON.parse(readFileSync(pathOf(home), 'utf8')));
    const { x = Number.NaN, y = Number.NaN, width, height } = bounds;
    const isInReach = displays.some(
      (area) =>
        x + width > area.x + GRIP && x < area.x + area.width - GRIP && y >= area.y && y < area.y + area.height - GRIP,
    );
    return { bounds: isInReach ? bounds : { width, height }, isMaximized };
  } catch {
    return { bounds: { width: 1440, height: 900 }, isMaximized: false };
  }
}

export function saveWindowState(home: string, state: WindowState): void {
  try {
    writeFileSync(pathOf(home), JSON.stringify(state));
  } catch {
    // A failure to save must not keep the window from closing.
  }
}
