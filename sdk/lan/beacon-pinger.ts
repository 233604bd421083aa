import type {Socket} from 'node:dgram';
import type {Endpoint} from '../../protocol/address.ts';
import {decodePacket, encodePacket, TYPE} from '../../protocol/dqp/packet.ts';
import {BEACON_PORTS} from '../../protocol/lan.ts';
import {socketFailure} from '../query/errors.ts';
import {bindUdpSocket} from '../udp.ts';

/**
 * A datagram for an address that nobody holds stays in its socket's send buffer until ARP gives up, seconds
 * later. A socket with a few hundred of those sends nothing more, so each takes fewer.
 */
const DATAGRAMS_PER_SOCKET = 128;
const PING = encodePacket({type: TYPE.ping, transactionId: 0});

/** Sends DQP's PING to beacon ports, and reports who answers. */
export class BeaconPinger {
  readonly #onAnswer: (beacon: Endpoint) => void;
  readonly #sockets: Promise<Socket>[] = [];
  #room = 0;
  #current: Promise<Socket> | undefined;
  #isClosed = false;

  constructor(onAnswer: (beacon: Endpoint) => void) {
    this.#onAnswer = onAnswer;
  }

  /** Tries the first `portCount` beacon ports of an address, which may be a broadcast address. */
  async ping(ip: string, portCount: number): Promise<void> {
    if (this.#isClosed) return;
    if (!this.#current || this.#room < portCount) {
      this.#sockets.push((this.#current = this.#open()));
      this.#room = DATAGRAMS_PER_SOCKET;
    }
    this.#room -= portCount;
    const socket = await this.#current;
    // With no callback, Node drops a failure to send: a firewall on one network must not end the search.
    for (let index = 0; index < portCount && !this.#isClosed; index++) {
      socket.send(PING, BEACON_PORTS.first + index, ip);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#sockets.splice(0).map(async (socket) => (await socket).close()));
  }

  async #open(): Promise<Socket> {
    const socket = await bindUdpSocket('0.0.0.0', 0).catch((cause: Error) => {
      throw socketFailure(cause);
    });
    socket.setBroadcast(true);
    // A failure to read loses one answer at most.
    socket.on('error', () => undefined);
    return socket.on('message', (datagram, {address, port}) => {
      if (decodePacket(datagram)?.type === TYPE.pong) this.#onAnswer({ip: address, port});
    });
  }
}
