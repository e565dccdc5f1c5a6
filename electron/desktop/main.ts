import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, dialog, Menu, protocol, session, shell } from 'electron';
import { shellPath } from 'shell-path';
import { desktopName } from '../../package.json';
import { messageOf } from '../../shared/problem.ts';
import { App } from '../api/app.ts';
import { setOwnNode } from '../sandbox/own-node.ts';
import { openHome } from '../store/home.ts';
import { migrateAside, needsMigration } from '../store/migrate-aside.ts';
import { appFile, isAppUrl, SCHEME } from './app-scheme.ts';
import { stayForSchedules } from './background.ts';
import { buildMenu } from './menu.ts';
import { openMigrationWindow, openWindow, reveal } from './window.ts';

/** Past this the app ends anyway. Browsers and sandboxes end with it, since their pipes close. */
const CLOSING_MS = 10_000;

const PERMITTED = ['clipboard-sanitized-write', 'notifications'];

/** The window's session serves the app and reaches no network, whatever becomes of the page's own policy. */
function lockDownSession(): void {
  const { defaultSession } = session;
  protocol.handle(SCHEME, appFile);
  defaultSession.webRequest.onBeforeRequest(({ url }, decide) => decide({ cancel: /^(http|ws)s?:/.test(url) }));
  // Its dictionaries come from the network.
  defaultSession.setSpellCheckerEnabled(false);
  const isPermitted = (permission: string, url: string): boolean => PERMITTED.includes(permission) && isAppUrl(url);
  defaultSession.setPermissionCheckHandler((_contents, permission, origin) => isPermitted(permission, origin));
  defaultSession.setPermissionRequestHandler((_contents, permission, decide, { requestingUrl }) =>
    decide(isPermitted(permission, requestingUrl)),
  );
}

/** Gives the app what a terminal gives the command line: a plain Node, and the user's PATH. */
function findPrograms(): void {
  // electron-builder.yml copies it from the one place to the other.
  const folder = app.isPackaged
    ? join(process.resourcesPath, 'bin')
    : join(app.getAppPath(), 'node_modules', 'node', 'bin');
  setOwnNode(join(folder, process.platform === 'win32' ? 'node.exe' : 'node'));

  // The Dock and a desktop's menu start it without what a shell's profile adds, such as npx and ACP agents.
  if (!app.isPackaged) return;
  void shellPath().then((path = '') => {
    const folders = [path, process.env.PATH ?? ''].flatMap((list) => list.split(delimiter));
    process.env.PATH = [...new Set(folders)].filter(Boolean).join(delimiter);
  });
}

async function start(): Promise<void> {
  lockDownSession();
  findPrograms();
  const migrating = needsMigration(openHome()) ? openMigrationWindow() : undefined;
  if (migrating) await migrateAside(openHome(), migrating.show);
  const workbench = new App();
  workbench.desktop = shell;
  Menu.setApplicationMenu(buildMenu(workbench.services.home));
  const window = openWindow(workbench);
  // Only now: the app ends with its last window.
  migrating?.close();
  stayForSchedules(window, workbench);
  app.on('second-instance', () => reveal(window)).on('activate', () => reveal(window));
  // Without a window nobody could answer a question, so the app ends with it on every system.
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.race([workbench.close(), sleep(CLOSING_MS)])
      .catch((error) => console.error(`chaperone: ${messageOf(error)}`))
      .then(() => app.exit(0));
  });
}

function fail(error: unknown): void {
  dialog.showErrorBox('Chaperone cannot start', messageOf(error));
  app.exit(1);
}

try {
  // The one-instance lock lives in this folder, so there is one app a data folder.
  const userData = join(openHome(), 'desktop');
  mkdirSync(userData, { recursive: true });
  app.setPath('userData', userData);
  // Windows shows notifications only under the id of the installer's shortcut.
  if (process.platform === 'win32')
    app.setAppUserModelId(app.isPackaged ? desktopName.replace(/\.desktop$/, '') : process.execPath);
  // It would drop a --no-sandbox that this process was started under, without which Chromium fails there.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox();
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  // A top-level await here would keep `ready` from ever coming.
  if (app.requestSingleInstanceLock()) app.whenReady().then(start).catch(fail);
  else app.quit();
} catch (error) {
  fail(error);
}
