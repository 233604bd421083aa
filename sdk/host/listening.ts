import type {Socket} from 'node:dgram';
import {codeOf, messageOf, MusterError} from '../../common/errors.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import {QUERY_PROTOCOL_TABLE} from '../../protocol/query-protocols.ts';
import {bindFirstFree} from '../udp.ts';
import type {RemoteAddress, ReplySocket} from './reply-socket.ts';
import type {Responder} from './responder.ts';

const DEFAULT_PORT = QUERY_PROTOCOL_TABLE.ping.defaultPort;
const DEFAULT_PORT_COUNT = 32;

export async function bindQuerySocket(
  address: string | undefined,
  port: number | undefined,
): Promise<Socket> {
  const bind = (on: string): Promise<Socket> =>
    bindFirstFree(on, port ?? DEFAULT_PORT, port === undefined ? DEFAULT_PORT_COUNT : 1);
  try {
    return await bind(address ?? '::').catch((error: unknown) => {
      const lacksIPv6 = codeOf(error) === 'EAFNOSUPPORT' || codeOf(error) === 'EADDRNOTAVAIL';
      if (address === undefined && lacksIPv6) return bind('0.0.0.0');
      throw error;
    });
  } catch (cause) {
    throw cannotListen('UDP', address, port ?? DEFAULT_PORT, cause);
  }
}

export function cannotListen(
  transport: string,
  address: string | undefined,
  port: number,
  cause: unknown,
): MusterError {
  const place = address ? formatEndpoint(address, port) : `port ${port}`;
  const reason = codeOf(cause) === 'EADDRINUSE' ? 'it is already in use' : messageOf(cause);
  return new MusterError('cannot_listen', `Cannot answer queries on ${transport} ${place}: ${reason}.`, {
    cause,
  });
}

/** Whether the datagram was a query, answered or not. */
export function answerDatagram(
  respond: Responder,
  datagram: Buffer,
  from: RemoteAddress,
  socket: ReplySocket,
): boolean {
  // Only a forged datagram comes from port 0, and Node throws at a reply to it.
  if (from.port === 0) return false;
  const replies = respond(datagram, {ip: normalizeIP(from.address) ?? from.address, port: from.port});
  for (const reply of replies ?? []) socket.send(reply, from.port, from.address);
  return replies !== undefined;
}

/** Holds replies until this turn's datagrams are read. Sending them in a row answers about 30% more queries. */
export function sendingInBatches(socket: Socket, report: (error: unknown) => void): ReplySocket {
  const held: Parameters<ReplySocket['send']>[] = [];
  const flush = (): void => {
    for (const reply of held.splice(0)) {
      try {
        socket.send(...reply);
      } catch (error) {
        if (codeOf(error) !== 'ERR_SOCKET_DGRAM_NOT_RUNNING') report(error);
      }
    }
  };
  return {
    send(...reply) {
      if (held.push(reply) === 1) setImmediate(flush);
    },
  };
}
