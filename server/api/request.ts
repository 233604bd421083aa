import type {IncomingMessage} from 'node:http';
import type {Socket} from 'node:net';
import getRawBody from 'raw-body';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {inRanges, type IPRange, normalizeIP} from '../../protocol/ip.ts';
import {Refusal} from '../../protocol/reply.ts';
import {REFUSALS} from './refusals.ts';

/** Tells whom a request is from: the TCP peer, or the `X-Real-IP` of a trusted one. */
export class ClientAddresses {
  readonly #trustedProxies: IPRange[];
  readonly #peers = new WeakMap<Socket, {ip: string; isTrusted: boolean}>();

  constructor(trustedProxies: IPRange[]) {
    this.#trustedProxies = trustedProxies;
  }

  of({socket, headers}: IncomingMessage): string {
    const peer = this.#peers.get(socket) ?? this.#identifyPeer(socket);
    const claimed = headers['x-real-ip'];
    if (!peer.isTrusted || claimed === undefined) return peer.ip;
    const ip = normalizeIP(String(claimed));
    if (ip === undefined) throw new Refusal('invalid_request', 'X-Real-IP must be one IP address.');
    return ip;
  }

  #identifyPeer(socket: Socket): {ip: string; isTrusted: boolean} {
    const ip = normalizeIP(socket.remoteAddress ?? '');
    if (ip === undefined)
      throw new Refusal('address_not_allowed', 'An address with a zone cannot be listed.');
    const peer = {ip, isTrusted: inRanges(ip, this.#trustedProxies)};
    this.#peers.set(socket, peer);
    return peer;
  }
}

export async function readBody(request: IncomingMessage): Promise<Buffer> {
  try {
    return await getRawBody(request, {limit: MAX_HEARTBEAT_BYTES, length: request.headers['content-length']});
  } catch (error) {
    throw (error as getRawBody.RawBodyError).status === 413 ? REFUSALS.tooLarge : REFUSALS.malformed;
  }
}
