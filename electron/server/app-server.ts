import { createServer, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { CONTENT_SECURITY_POLICY } from '../../shared/api/index.ts';
import type { App } from '../api/app.ts';
import { openConnection } from '../api/connection.ts';
import { listenAsOwn } from '../egress/listen.ts';
import { hasToken, isForUs, newToken } from '../egress/loopback-access.ts';
import type { MigrationProgress } from '../store/migrate.ts';
import { migrationPage } from './migration-page.ts';

/** Relative to the built main process. */
export const RENDERER_FOLDER = fileURLToPath(new URL('../renderer', import.meta.url));

export const SECURITY_HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
};

interface Served {
  url: string;
  /** Until it has the app, it shows how far the migration has come, and connections wait. */
  showProgress(progress: MigrationProgress): void;
  serve(workbench: App): void;
  close(): void;
}

const refuse = (response: ServerResponse, status: number, reason: string): void =>
  void response.writeHead(status, { 'content-type': 'text/plain' }).end(reason);

/** Serves the renderer and its API on loopback. */
export async function serveApp(port: number): Promise<Served> {
  const app = Promise.withResolvers<App>();
  let progress: MigrationProgress | undefined = { doing: 'Preparing', percent: 0 };
  const token = newToken();
  const files = sirv(RENDERER_FOLDER, { dev: true, etag: true });
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(SECURITY_HEADERS)));
    if (!isForUs(request)) return refuse(response, 403, 'This server answers only its own pages.');
    // The built scripts and styles hold no data.
    const isAsset = /^\/assets\/[\w.-]+$/.test(request.url ?? '');
    if (!isAsset && !hasToken(request, token)) {
      return refuse(response, 401, 'Open the whole address that `chaperone serve` printed, with its token.');
    }
    if (!progress) return files(request, response);
    response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store', refresh: '1' });
    response.end(migrationPage(progress));
  });

  const sockets = new WebSocketServer({ noServer: true });
  const waiting = new Set<Duplex>();
  server.on('upgrade', async (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (!isForUs(request) || !hasToken(request, token)) {
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      return;
    }
    waiting.add(socket);
    const workbench = await app.promise;
    waiting.delete(socket);
    sockets.handleUpgrade(request, socket, head, (client) => {
      const connection = openConnection(workbench, (message) => client.send(message));
      client.on('message', (message) => connection.receive(String(message)));
      client.on('close', connection.close).on('error', connection.close);
    });
  });

  return {
    url: `http://127.0.0.1:${await listenAsOwn(server, port)}/?token=${token}`,
    showProgress(latest) {
      progress = latest;
    },
    serve(workbench) {
      progress = undefined;
      app.resolve(workbench);
    },
    close() {
      for (const client of sockets.clients) client.terminate();
      for (const socket of waiting) socket.destroy();
      server.close().closeAllConnections();
    },
  };
}
