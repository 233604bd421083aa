import {once} from 'node:events';
import {createServer} from 'node:http';
import type {AddressInfo, Socket} from 'node:net';
import {type WebSocket, WebSocketServer} from 'ws';
import {type DqpError, type DqpRequest, parseRequest} from '../../protocol/dqp/body.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import {type RequestLimits, limitKey} from './request-limits.ts';
import type {WebSocketOptions} from './options.ts';

const MAX_MESSAGE_BYTES = 4096;
/** ws keeps every fragment of a message, however small, so the bytes on the wire need a bound of their own. */
const MAX_WIRE_BYTES_PER_MESSAGE = 128 * 1024;
/** Replies that a client does not read pile up on our side. */
const MAX_UNSENT_BYTES = 1024 * 1024;

interface DqpService {
  limits: RequestLimits;
  isEnabled(): boolean;
  answer(request: DqpRequest): string;
  report(error: unknown): void;
}

interface WebSocketListener {
  port: number;
  close(): Promise<void>;
}

export async function listenForWebSockets(
  options: WebSocketOptions & {address?: string},
  service: DqpService,
): Promise<WebSocketListener> {
  const {maxConnections = 32, maxConnectionsPerAddress = 8, idleTimeoutMs = 30_000} = options;
  const connections = new Map<Socket, {network: string; idleTimer: NodeJS.Timeout}>();
  const upgrader = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_MESSAGE_BYTES,
  });
  const server = createServer({maxHeaderSize: MAX_MESSAGE_BYTES}, (_request, response) => {
    response.writeHead(426, {Connection: 'close', Upgrade: 'websocket'}).end();
  });
  server.maxConnections = maxConnections;

  server.on('connection', (socket) => {
    const network = limitKey(addressOf(socket));
    const fromThere = [...connections.values()].filter((other) => other.network === network);
    if (fromThere.length >= maxConnectionsPerAddress) return void socket.destroy();
    const idleTimer = setTimeout(() => socket.destroy(), idleTimeoutMs);
    connections.set(socket, {network, idleTimer});
    socket.on('close', () => {
      clearTimeout(idleTimer);
      connections.delete(socket);
    });
  });
  server.on('upgrade', (request, _stream, head) => {
    const {socket} = request;
    upgrader.handleUpgrade(request, socket, head, (client) => {
      client.on('message', () => connections.get(socket)?.idleTimer.refresh());
      serve(client, socket, service);
    });
  });

  await once(server.listen({port: options.port, host: options.address, exclusive: true}), 'listening');
  server.on('error', (error) => service.report(error));
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      for (const socket of connections.keys()) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}

function serve(client: WebSocket, socket: Socket, service: DqpService): void {
  const ip = addressOf(socket);
  let wireBytes = 0;
  socket.on('data', ({length}) => {
    wireBytes += length;
    if (wireBytes > MAX_WIRE_BYTES_PER_MESSAGE) client.terminate();
  });
  // ws has already begun to close the connection, with the fitting code.
  client.on('error', () => undefined);
  client.on('message', (message: Buffer) => {
    wireBytes = 0;
    if (client.bufferedAmount > MAX_UNSENT_BYTES) return client.terminate();
    try {
      client.send(reply(message.toString(), ip, service));
    } catch (error) {
      service.report(error);
      client.terminate();
    }
  });
}

function reply(message: string, ip: string, service: DqpService): string {
  if (!service.isEnabled()) return refusal({code: 'state', error: 'Queries are switched off.'});
  if (!service.limits.allowsWithCookie(ip))
    return refusal({code: 'rate_limited', error: 'Too many queries.'});
  const request = parseRequest(message);
  return request ? service.answer(request) : refusal({code: 'parse', error: 'That is not a JSON object.'});
}

function refusal(error: DqpError): string {
  return JSON.stringify(error);
}

function addressOf({remoteAddress = ''}: Socket): string {
  return normalizeIP(remoteAddress) ?? remoteAddress;
}
