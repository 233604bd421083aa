import type {Socket} from 'node:dgram';
import {codeOf, MusterError} from '../../common/errors.ts';
import {createUdpSocket, growReceiveBuffer} from '../udp.ts';
import {Backlog} from './backlog.ts';
import type {Pacer} from './pacer.ts';
import type {QueryErrorCode} from './types.ts';

const RECEIVE_BUFFER_BYTES = 4 * 1024 * 1024;
/** Failures that come from where a datagram was going, and not from the state of our socket. */
const ROUTE_ERRORS: unknown[] = [
  'EACCES',
  'EADDRNOTAVAIL',
  'EAFNOSUPPORT',
  'EHOSTDOWN',
  'EHOSTUNREACH',
  'EINVAL',
  'ENETUNREACH',
  'EPERM',
];

interface Receiver {
  receive(datagram: Buffer): void;
  fail(error: MusterError<QueryErrorCode>): void;
}

/**
 * A socket that holds at most one conversation with each server, since only DQP says which request a reply
 * is for. A datagram counts only if it comes from the very address and port that were asked.
 */
export class Lane {
  readonly receivers = new Map<string, Receiver>();
  readonly backlog = new Backlog();
  readonly #type: 'udp4' | 'udp6';
  readonly #pacer: Pacer;
  #socket: Socket | undefined;

  constructor(type: 'udp4' | 'udp6', pacer: Pacer) {
    this.#type = type;
    this.#pacer = pacer;
  }

  /** Makes the socket, which takes too long to count as part of a round trip. */
  open(): void {
    if (this.#socket) return;
    this.#socket = this.#create();
    this.#socket.bind({port: 0, exclusive: true});
  }

  send(datagram: Buffer, port: number, ip: string, onSent: (error: Error | null) => void): void {
    // A failure to bind has already dropped the socket, and told the receivers.
    this.#socket?.send(datagram, port, ip, onSent);
  }

  close(): void {
    this.#socket?.close();
    this.#socket = undefined;
  }

  #create(): Socket {
    const socket = createUdpSocket({type: this.#type}).unref();
    socket.on('listening', () => {
      growReceiveBuffer(socket, RECEIVE_BUFFER_BYTES);
      this.backlog.capacityBytes = socket.getRecvBufferSize();
    });
    socket.on('message', (datagram, {address, port}) => {
      this.#pacer.countRead();
      this.backlog.countRead(datagram.length);
      this.receivers.get(peerKey(address, port))?.receive(datagram);
    });
    socket.on('error', (error) => {
      // The next send starts over with a new socket.
      if (this.#socket === socket) this.close();
      for (const receiver of this.receivers.values()) receiver.fail(socketFailure(error));
    });
    return socket;
  }
}

export function peerKey(ip: string, port: number): string {
  return `${port} ${ip}`;
}

export function socketFailure(cause: Error): MusterError<QueryErrorCode> {
  return ROUTE_ERRORS.includes(codeOf(cause))
    ? new MusterError('unreachable', `This machine cannot send there: ${cause.message}.`, {cause})
    : new MusterError('socket_error', `Our own UDP socket failed: ${cause.message}.`, {cause});
}
