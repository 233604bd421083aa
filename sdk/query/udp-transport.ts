import type {Socket} from 'node:dgram';
import {isIPv6} from '../../protocol/address.ts';
import {createUdpSocket, growReceiveBuffer} from '../udp.ts';
import type {Channel, Conversation} from './conversation.ts';
import {socketFailure} from './errors.ts';
import {OverflowDetector} from './overflow-detector.ts';
import {SendQueue} from './send-queue.ts';

const RECEIVE_BUFFER_BYTES = 4 * 1024 * 1024;
/** The most queries to one address and port at a time. Each needs its own socket, and further ones wait. */
const MAX_SOCKETS = 64;

/** Most protocols do not say which request a reply is for, so a socket holds one conversation with each server. */
interface SharedSocket {
  socket: Socket;
  conversations: Map<string, Conversation>;
  overflow: OverflowDetector;
}

/** Carries any number of conversations on a few sockets, and matches replies by their sender. */
export class UdpTransport {
  readonly #queue = new SendQueue();
  readonly #sockets = {udp4: new Set<SharedSocket>(), udp6: new Set<SharedSocket>()};
  /** For each server, the conversations that wait for a socket, each with the function that starts it. */
  readonly #waiting = new Map<string, Map<Conversation, () => void>>();

  open(conversation: Conversation): Channel {
    const {ip, port} = conversation.server;
    const key = `${port} ${ip}`;
    let shared: SharedSocket | undefined;
    const whenReady = (begin: () => void): void => {
      shared ??= this.#socketWithout(key, isIPv6(ip) ? 'udp6' : 'udp4');
      shared?.conversations.set(key, conversation);
      if (shared) return this.#queue.add(begin);
      const waiting = this.#waiting.get(key) ?? new Map<Conversation, () => void>();
      this.#waiting.set(
        key,
        waiting.set(conversation, () => whenReady(begin)),
      );
    };
    return {
      whenReady,
      send: (request) =>
        shared?.socket.send(request, port, ip, (error) => error && conversation.fail(socketFailure(error))),
      afterReading: (action) => this.#queue.afterReading(action),
      mayHaveDroppedReplySince: (timeMs) => shared !== undefined && shared.overflow.fullAtMs >= timeMs,
      close: () => {
        const waiting = this.#waiting.get(key);
        waiting?.delete(conversation);
        const [next, start] = waiting?.entries().next().value ?? [];
        if (shared?.conversations.delete(key) && next && waiting?.delete(next)) start?.();
        if (waiting?.size === 0) this.#waiting.delete(key);
      },
    };
  }

  close(): void {
    this.#waiting.clear();
    for (const sockets of Object.values(this.#sockets)) {
      for (const {socket} of sockets) socket.close();
      sockets.clear();
    }
  }

  #socketWithout(key: string, type: 'udp4' | 'udp6'): SharedSocket | undefined {
    const sockets = this.#sockets[type];
    for (const shared of sockets) if (!shared.conversations.has(key)) return shared;
    if (sockets.size === MAX_SOCKETS) return undefined;

    const socket = createUdpSocket({type}).unref();
    const shared: SharedSocket = {socket, conversations: new Map(), overflow: new OverflowDetector()};
    socket.on('listening', () => {
      growReceiveBuffer(socket, RECEIVE_BUFFER_BYTES);
      shared.overflow.capacityBytes = socket.getRecvBufferSize();
    });
    socket.on('message', (datagram, {address, port}) => {
      this.#queue.countRead();
      shared.overflow.countRead(datagram.length);
      shared.conversations.get(`${port} ${address}`)?.receive(datagram);
    });
    // A failure to bind is reported at once, before the first conversation has joined, hence the delay.
    socket.on('error', (error) =>
      process.nextTick(() => {
        if (sockets.delete(shared)) socket.close();
        for (const conversation of shared.conversations.values()) conversation.fail(socketFailure(error));
      }),
    );
    sockets.add(shared);
    socket.bind({port: 0, exclusive: true});
    return shared;
  }
}
