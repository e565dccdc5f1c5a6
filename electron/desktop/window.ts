import { fileURLToPath } from 'node:url';
import { BrowserWindow, type IpcMainEvent, nativeTheme, screen } from 'electron';
import { readWindowState, saveWindowState } from '../store/window-state.ts';
import { type Connection, openConnection } from '../workbench/connection.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { APP_URL } from './app-scheme.ts';
import { CHANNELS } from './channels.ts';

/** Carries the API over IPC, for this window's own top frame only. */
function bridge({ webContents }: BrowserWindow, workbench: Workbench): void {
  let connection: Connection | undefined;
  const isOurs = ({ senderFrame }: IpcMainEvent): boolean =>
    senderFrame?.parent === null && senderFrame.url.split('#')[0] === APP_URL;
  webContents.ipc.on(CHANNELS.open, (event) => {
    if (!isOurs(event)) return;
    connection?.close();
    connection = openConnection(workbench, (message) => {
      if (!webContents.isDestroyed()) webContents.send(CHANNELS.message, message);
    });
  });
  webContents.ipc.on(CHANNELS.message, (event, message: unknown) => {
    if (isOurs(event) && typeof message === 'string') connection?.receive(message);
  });
  webContents.on('destroyed', () => connection?.close());
}

export function openWindow(workbench: Workbench): BrowserWindow {
  const { home } = workbench.parts;
  const displays = screen.getAllDisplays().map(({ workArea }) => workArea);
  const { bounds, isMaximized } = readWindowState(home, displays);
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 960,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: fileURLToPath(new URL('../preload/preload.cjs', import.meta.url)),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // The spell checker fetches its dictionaries from the network.
      spellcheck: false,
    },
  });
  if (isMaximized) window.maximize();
  window.on('close', () =>
    saveWindowState(home, { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() }),
  );
  window.webContents.on('will-frame-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  bridge(window, workbench);
  void window.loadURL(APP_URL);
  return window;
}
