/// <reference types="electron-vite/node" />
import { fileURLToPath } from 'node:url';
import { BrowserWindow, dialog, type IpcMainEvent, nativeTheme, screen, shell, type WebContents } from 'electron';
import icon from '../../resources/icons/icon.png?asset';
import { messageOf } from '../../shared/problem.ts';
import { webUrl } from '../../shared/text/site.ts';
import type { App } from '../api/app.ts';
import { type Connection, openConnection } from '../api/connection.ts';
import { migrationPage } from '../server/migration-page.ts';
import type { OnProgress } from '../store/migrate.ts';
import { readWindowState, saveWindowState } from '../store/window-state.ts';
import { APP_URL, isAppUrl } from './app-scheme.ts';
import { CHANNELS } from './channels.ts';
import { contextMenu } from './menu.ts';

const isOurs = ({ senderFrame }: IpcMainEvent): boolean => senderFrame?.parent === null && isAppUrl(senderFrame.url);

/** Carries the API over IPC, for this window's own top frame only. */
function bridge(contents: WebContents, workbench: App, show: () => void): void {
  let connection: Connection | undefined;
  const close = (): void => connection?.close();
  contents.ipc.on(CHANNELS.open, (event) => {
    if (!isOurs(event)) return;
    close();
    connection = openConnection(workbench, (message) => {
      if (!contents.isDestroyed()) contents.send(CHANNELS.message, message);
    });
  });
  contents.ipc.on(CHANNELS.message, (event, message: unknown) => {
    if (isOurs(event) && typeof message === 'string') connection?.receive(message);
  });
  contents.ipc.on(CHANNELS.show, (event) => isOurs(event) && show());
  contents.on('render-process-gone', close).on('destroyed', close);
}

export const ICON = icon;
/** A page that dies again within this time would die for ever. */
const STABLE_MS = 30_000;

export function reveal(window: BrowserWindow): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.show();
}

/** Tasks live in this process, so a page that has crashed only needs loading again. */
function reloadAfterCrash({ webContents }: BrowserWindow): void {
  let last = 0;
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    const isRepeated = Date.now() - last < STABLE_MS;
    last = Date.now();
    if (isRepeated) dialog.showErrorBox(`The window has stopped (${reason})`, 'Choose View → Reload to try again.');
    // Not from within the event, while Chromium is still clearing the old page away.
    else setImmediate(() => webContents.isDestroyed() || webContents.reload());
  });
}

/** The page objects to closing while something is unsaved, and Electron would obey it without a word. */
function askAboutUnsaved(window: BrowserWindow): void {
  window.webContents.on('will-prevent-unload', (event) => {
    reveal(window);
    const choice = dialog.showMessageBoxSync(window, {
      type: 'question',
      message: 'Leave without saving?',
      detail: 'A message is not sent, or changes to settings or rules are not saved.',
      buttons: ['Leave', 'Stay'],
      defaultId: 1,
      cancelId: 1,
    });
    if (choice === 0) event.preventDefault();
  });
}

export function openWindow(workbench: App): BrowserWindow {
  const { home } = workbench.services;
  const displays = screen.getAllDisplays().map(({ workArea }) => workArea);
  const { bounds, isMaximized } = readWindowState(home, displays);
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 960,
    minHeight: 600,
    // The other systems take it from the program's file.
    ...(process.platform === 'linux' && { icon }),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: fileURLToPath(new URL('../preload/preload.cjs', import.meta.url)),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (isMaximized) window.maximize();
  window.on('close', () =>
    saveWindowState(home, { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() }),
  );
  const { webContents } = window;
  webContents.on('will-frame-navigate', (event) => event.preventDefault());
  webContents.setWindowOpenHandler(({ url }) => {
    // A link in an answer, which the user has clicked.
    if (webUrl(url)) shell.openExternal(url).catch((error) => console.error(`chaperone: ${messageOf(error)}`));
    return { action: 'deny' };
  });
  webContents.on('context-menu', (_event, place) => contextMenu(place)?.popup({ window }));
  reloadAfterCrash(window);
  askAboutUnsaved(window);
  bridge(webContents, workbench, () => reveal(window));
  window.loadURL(APP_URL).catch((error) => console.error(`chaperone: ${messageOf(error)}`));
  return window;
}

/** Shows how far the data folder's migration has come. To close it ends the app, and the folder stays as it was. */
export function openMigrationWindow(): { show: OnProgress; close(): void } {
  const window = new BrowserWindow({
    width: 500,
    height: 220,
    resizable: false,
    autoHideMenuBar: true,
    webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
  });
  const page = migrationPage({ doing: 'Preparing', percent: 0 });
  // The window may be closed at any time, and the migration does not depend on it.
  window.loadURL(`data:text/html;charset=utf-8,${encodeURIComponent(page)}`).catch(() => {});
  return {
    show({ doing, percent }) {
      if (window.isDestroyed()) return;
      window.setProgressBar(percent / 100);
      const update = `document.querySelector('progress').value = ${percent};
        document.querySelector('[role=status]').textContent = ${JSON.stringify(`${doing}: ${percent}%`)}`;
      window.webContents.executeJavaScript(update).catch(() => {});
    },
    close: () => window.isDestroyed() || window.destroy(),
  };
}
