import {once} from 'node:events';
import {createServer, type Server, STATUS_CODES} from 'node:http';
import type {Duplex} from 'node:stream';
import type Koa from 'koa';
import {codeOf} from '../../common/errors.ts';
import {REFUSAL_STATUS} from '../../protocol/reply.ts';
import type {Settings} from '../settings/definitions.ts';
import {Gathering} from './gathering.ts';
import {REFUSALS} from './refusals.ts';

/** Each connection can hold 16 KiB of headers and 16 KiB of body, so this bounds what slow clients can pin. */
const MAX_CONNECTIONS = 4096;
const CLOSE_GRACE_MS = 2000;

export function createHttpServer(app: Koa, settings: Settings['server']): Server {
  const toMs = (seconds: number): number => Math.round(seconds * 1000);
  const requestTimeout = toMs(settings.httpReadTimeoutSeconds);
  const handle = app.callback();
  const posts = new Gathering();
  const server = createServer(
    {
      headersTimeout: Math.min(toMs(settings.httpReadHeaderTimeoutSeconds), requestTimeout),
      requestTimeout,
      keepAliveTimeout: toMs(settings.httpIdleTimeoutSeconds),
      // Node enforces the first two timeouts only this often, and its default is 30 s.
      connectionsCheckingInterval: 500,
    },
    (request, response) => {
      const answer = (): void => void handle(request, response);
      if (request.method === 'POST') posts.add(answer);
      else answer();
    },
  );
  server.maxConnections = MAX_CONNECTIONS;
  server.setTimeout(toMs(settings.httpWriteTimeoutSeconds));
  server.on('clientError', refuseUnparsed);
  return server;
}

/** Lets the requests that are under way finish, for a moment. */
export async function closeHttpServer(server: Server): Promise<void> {
  const sweeper = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
  await once(server.close(), 'close');
  clearInterval(sweeper);
  clearTimeout(deadline);
}

function refuseUnparsed(error: Error, socket: Duplex): void {
  const refusal = codeOf(error) === 'ERR_HTTP_REQUEST_TIMEOUT' ? REFUSALS.tooSlow : REFUSALS.malformed;
  const status = REFUSAL_STATUS[refusal.code];
  const body = JSON.stringify(refusal);
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
  if (socket.writable) socket.write(`${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  socket.destroy();
}
