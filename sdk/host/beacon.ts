import {randomUUID} from 'node:crypto';
import type {Socket} from 'node:dgram';
import {codeOf} from '../../common/errors.ts';
import {BEACON_PORTS, type LanIdentity, SWEPT_PORT_COUNT} from '../../protocol/lan.ts';
import {isLoopback, isOnOwnNetwork} from '../lan/networks.ts';
import {bindFirstFree, closeUdpSocket} from '../udp.ts';
import {dqpResponder} from '../protocols/dqp/answer.ts';
import {DqpBodies} from '../protocols/dqp/bodies.ts';
import type {Responder, ResponderContext} from './responder.ts';
import {perPublicStatus, type PublicStatus} from './public-status.ts';

const REBIND_INTERVAL_MS = 3000;

interface BeaconContext extends ResponderContext {
  /** The one address on which the server listens, if it is not all of them. */
  address?: string;
  /** Returns undefined while the server answers no protocol. */
  identity(): Omit<LanIdentity, 'instance' | 'address'> | undefined;
  serve(socket: Socket, responder: Responder): void;
  report(error: unknown): void;
}

/** Answers LAN discovery, from a port of its own, since servers on one machine cannot share unicast. */
export class Beacon {
  readonly #context: BeaconContext;
  readonly #responder: Responder;
  #socket: Socket | undefined;
  #timer: NodeJS.Timeout | undefined;
  #binding = Promise.resolve();

  constructor(context: BeaconContext) {
    this.#context = context;
    const instance = randomUUID();
    const withIdentity = perPublicStatus((publicStatus): PublicStatus => {
      const lan = {...context.identity(), instance, address: context.address};
      return {...publicStatus, facts: {...publicStatus.facts, dqpInfo: {...publicStatus.facts.dqpInfo, lan}}};
    });
    const bodies = new DqpBodies(() => withIdentity(context.publicStatus()), {});
    const respond = dqpResponder({...context, dqpBody: () => bodies.answer({sections: ['info']})});
    this.#responder = (datagram, peer) =>
      isOnOwnNetwork(peer.ip) && context.identity() ? respond(datagram, peer) : undefined;
  }

  async start(): Promise<void> {
    this.#timer = setInterval(
      () => void (this.#binding = this.#bindLowestPort()),
      REBIND_INTERVAL_MS,
    ).unref();
    await this.#bindLowestPort();
    if (!this.#socket) this.#context.report(new Error('every port for LAN discovery is taken; still trying'));
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#binding;
    if (this.#socket) await closeUdpSocket(this.#socket);
  }

  /** A sweep tries only the lowest ports, so a beacon on a higher one keeps trying to move to those. */
  async #bindLowestPort(): Promise<void> {
    const {address} = this.#context;
    // Only a socket on all addresses hears broadcasts, but a server on loopback must stay there.
    const listenOn = address && isLoopback(address) ? address : '0.0.0.0';
    const previous = this.#socket;
    try {
      this.#socket = await bindFirstFree(
        listenOn,
        BEACON_PORTS.first,
        previous ? SWEPT_PORT_COUNT : BEACON_PORTS.count,
      );
    } catch (error) {
      if (codeOf(error) !== 'EADDRINUSE') this.#context.report(error);
      return;
    }
    this.#context.serve(this.#socket, this.#responder);
    if (this.#socket.address().port < BEACON_PORTS.first + SWEPT_PORT_COUNT) clearInterval(this.#timer);
    previous?.close();
  }
}
